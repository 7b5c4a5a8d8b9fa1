"""`import` of a `jsonl` export, which makes a campaign rather than adding to one."""

from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from cli.application.files.restored import ending_of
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
    with TemporaryDirectory() if dry_run else nullcontext() as trial:
        target = Path(trial, "trial.karma") if trial else location
        seal = campaign_from_export(_lines(start, rest), target)
        with Campaign.open(target) as campaign:
            ending = ending_of(campaign.history())
            if not dry_run:
                shell.warn(back_up_if_ended(campaign, 0))
    done = "A dry run: it would restore" if dry_run else "Restored"
    data = {"file": label(location), "entries": ending.entries, "seal": seal, "dry_run": dry_run}
    return Report(
        data | {"session": ending.session, "day": ending.day},
        [Line(ending.restored_to(label(location), done)), Verbatim(f"Seal: {seal}")],
    )


def _lines(start: bytes, rest: BinaryIO) -> Iterator[bytes]:
    yield start if start.endswith(b"\n") else start + rest.readline(2 * LARGEST_ENTRY)
    while line := rest.readline(2 * LARGEST_ENTRY):
        yield line
