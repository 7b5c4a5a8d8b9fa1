"""`import` of a `jsonl` export, which makes a campaign rather than adding to one."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from cli.application.files.session_backups import back_up_if_ended
from cli.terminal.shell import Shell, campaigns_here
from cli.tools.campaigns.init import file_named
from ledger.campaign import Campaign
from ledger.copies.from_jsonl import campaign_from_export
from ledger.entry import LARGEST_ENTRY
from ledger.errors import Refusal
from ledger.store import label
from projections.document import Line, Report, Verbatim


def import_whole_campaign(shell: Shell, file: str, start: bytes, rest: BinaryIO, dry_run: bool) -> Report:
    """`start` is what has been read of the first line."""
    if not shell.given and campaigns_here():
        raise Refusal(
            "An export is a whole campaign, and this folder has one already.\n"
            "Name a new file for it: put -f NEW.karma before `import`."
        )
    location = shell.given or file_named(Path(file).stem)
    if dry_run:
        with TemporaryDirectory() as folder:
            seal = campaign_from_export(_lines(start, rest), Path(folder, "trial.karma"))
    else:
        seal = campaign_from_export(_lines(start, rest), location)
        with Campaign.open(location) as campaign:
            shell.warn(back_up_if_ended(campaign, 0))
    entries = int(seal.partition(":")[0])
    done = "A dry run: it would restore" if dry_run else "Restored"
    return Report(
        {"file": label(location), "entries": entries, "seal": seal, "dry_run": dry_run},
        [Line(f"{done} {entries:,} entries to {label(location)}."), Verbatim(f"Seal: {seal}")],
    )


def _lines(start: bytes, rest: BinaryIO) -> Iterator[bytes]:
    yield start if start.endswith(b"\n") else start + rest.readline(2 * LARGEST_ENTRY)
    while line := rest.readline(2 * LARGEST_ENTRY):
        yield line
