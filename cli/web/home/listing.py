"""What the home page says of one campaign's file. None of it takes longer for a long campaign."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from cli.application.files.backup_notes import read_note
from cli.application.files.backups import Backup, holds
from cli.application.files.session_backups import is_under_way, lack_of_backup
from ledger.campaign import Campaign
from ledger.errors import LedgerError
from ledger.store.sqlite_pages import holds_first_entry
from projections.view import View


class Listed(NamedTuple):
    """One that cannot be read has no `view`."""

    path: Path
    changed: datetime
    # Its last good backup.
    backup: Backup | None
    view: View | None = None
    id: str = ""
    seal: str = ""
    # Why it cannot be read, or the damage that its last backup met.
    fault: str = ""
    # Why its last backup failed, if not for damage.
    failure: str = ""
    # Which session no backup holds, as when it was played on another computer.
    lack: str = ""

    @property
    def trouble(self) -> str:
        return self.fault or self.failure or self.lack

    @property
    def can_be_rescued(self) -> bool:
        return bool(self.fault and (self.view or holds_first_entry(self.path)))

    @property
    def name(self) -> str:
        if self.view:
            return self.view.state.name
        return self.backup.campaign if self.backup else self.path.stem

    def is_copy_of(self, other: "Listed") -> bool:
        """A rescue has an id of its own, and a damaged file has none, so the name counts too."""
        return self.path != other.path and (self.name == other.name or "" != self.id == other.id)


def listing(path: Path, backups: Sequence[Backup] = ()) -> Listed:
    """`backups` are in the order of `kept_backups`, and may include those of other campaigns."""
    kept = [backup for backup in backups if backup.place == str(path)]
    unread = Listed(path, datetime.now(UTC), next(iter(kept), None))
    try:
        unread = unread._replace(changed=datetime.fromtimestamp(path.stat().st_mtime, UTC))
        with Campaign.open(path) as campaign, campaign.store.connected():
            return _read(unread, campaign, kept)
    except LedgerError as error:
        return unread._replace(fault=error.calling_it("The file"))
    except OSError as error:
        return unread._replace(fault=f"The file cannot be read: {error.strerror}.")


def _read(unread: Listed, campaign: Campaign, kept: list[Backup]) -> Listed:
    view, note = View.of(campaign), read_note(str(unread.path))
    listed = unread._replace(view=view, id=campaign.log.entry(1).campaign, seal=view.history.seal)
    if note.damaged:
        return listed._replace(fault=f"It is damaged, so its backups have stopped. {note.failure}")
    held = [backup for backup in kept if holds(campaign.log, backup)]
    last_good = max(held, key=lambda backup: backup.entries, default=None)
    failure = note.failure and f"The last backup failed. {note.failure}"
    lack = "" if is_under_way(unread.path) else lack_of_backup(view.history, kept)
    return listed._replace(backup=last_good, failure=failure, lack=lack)
