"""Finding campaigns' files and vacant names, and reading what the home page says of a file."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from cli.application.files.backup_notes import read_note
from cli.application.files.backups import Backup, holds
from cli.application.files.session_backups import is_under_way, lack_of_backup
from cli.web.home.listing import Listed, Summary
from ledger.campaign import Campaign
from ledger.errors import LedgerError
from ledger.store.disk import SIDE_FILES
from ledger.store.sqlite_pages import holds_first_entry
from projections.view import View

# The folder, beside a campaign's file, to which it is put away.
PUT_AWAY = "put-away"


def vacant(first: Path, own: Path | None = None) -> Path:
    """That name, or with the lowest number that no file has but `own`."""
    names = (first if number == 1 else first.with_stem(f"{first.stem}-{number}") for number in count(1))
    return next(
        path
        for path in names
        if path == own or not any(os.path.lexists(f"{path}{ending}") for ending in ("", *SIDE_FILES))
    )


def inside(folder: Path, pattern: str) -> list[Path]:
    with suppress(OSError):  # One folder that is out of reach must not hide the others.
        return [
            path for path in folder.glob(pattern) if not any(ending in path.suffix for ending in SIDE_FILES)
        ]
    return []


def files_among(paths: Iterable[Path]) -> list[Path]:
    return list(dict.fromkeys(path.resolve() for path in filter(os.path.isfile, paths)))


def listing(path: Path, backups: Sequence[Backup] = ()) -> Listed:
    """`backups` are in the order of `kept_backups`, and may include those of other campaigns."""
    kept = [backup for backup in backups if backup.place == str(path)]
    latest = next(iter(kept), None)
    name = latest.campaign if latest else path.stem
    unread = Listed(path.as_uri(), str(path), name, path.name, datetime.now(UTC), backup=latest)
    try:
        unread = unread._replace(changed=datetime.fromtimestamp(path.stat().st_mtime, UTC))
        with Campaign.open(path) as campaign, campaign.store.connected():
            return _read(unread, campaign, kept)
    except LedgerError as error:
        fault = error.calling_it("The file")
    except OSError as error:
        fault = f"The file cannot be read: {error.strerror}."
    return unread._replace(fault=fault, can_be_rescued=holds_first_entry(path))


def _read(unread: Listed, campaign: Campaign, kept: list[Backup]) -> Listed:
    view, note = View.of(campaign), read_note(unread.location)
    summary = Summary.of(view)
    listed = unread._replace(summary=summary, name=summary.name).noting(note.failure, note.damaged)
    if note.damaged:
        return listed
    held = [backup for backup in kept if holds(campaign.log, backup)]
    last_good = max(held, key=lambda backup: backup.entries, default=None)
    lack = "" if is_under_way(unread.path) else lack_of_backup(view.history, kept)
    return listed._replace(backup=last_good, lack=lack)
