"""The backups in the user's data folder: the last few, then fewer with age. Age goes by the log, never by a clock."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import Lock
from typing import NamedTuple, Protocol

from cli.application.files.access import save_privately
from cli.application.files.backup_notes import Note, read_note, write_note
from cli.application.files.folders import data_folder
from ledger.advice import Advice, advise, suggest
from ledger.campaign import Campaign
from ledger.copies.backup import VerificationFailed, backup
from ledger.errors import Damaged, LedgerError, StoreError, Unreadable
from ledger.log.entries import Log
from ledger.store import Location, is_url, label

LATEST_KEPT = 5
# The failures whose cause lies in the campaign's own entries.
DAMAGE = (Damaged, Unreadable, VerificationFailed)
_TIME = "%Y%m%dT%H%M%S.%fZ"
_NAME = re.compile(r"(\d{8}T\d{6}\.\d{6}Z)-(\d+)-([0-9a-f]{12})\.karma")
_ABOUT = "about.json"

_one_at_a_time = Lock()


class Backup(NamedTuple):
    """`campaign` is the campaign's name, and `place` is where it is kept. `made` is only shown."""

    made: datetime
    entries: int
    digest: str
    path: Path
    campaign: str
    place: str

    @property
    def key(self) -> str:
        """What a form knows it by. A later backup of the same entries takes its place, and its key."""
        return f"{self.path.parent.name}/{self.entries}-{self.digest}"

    def is_of(self, campaign_id: str) -> bool:
        return self.path.parent == _folder(campaign_id, self.place)


class Keeper(Protocol):
    """Keeps the backups of the campaigns whose places begin with `prefix`, in place of the data folder."""

    prefix: str

    def keep(self, place: str) -> Path: ...

    def kept(self, place: str) -> list[Backup]: ...

    def note(self, place: str) -> Note: ...


keepers: list[Keeper] = []


def _keeper_of(place: str) -> Keeper | None:
    return next((keeper for keeper in keepers if place.startswith(keeper.prefix)), None)


def note_of(location: Location) -> Note:
    keeper = _keeper_of(place := place_of(location))
    return keeper.note(place) if keeper else read_note(place)


def place_of(location: Location) -> str:
    """One spelling for each location, without a password."""
    return label(location) if is_url(location) else os.path.realpath(location)


def holds(log: Log, kept: Backup) -> bool:
    """Whether the log has every entry of the backup. One hash vouches for them all."""
    return (log.hash_at(kept.entries) or "").startswith(kept.digest)


def keep_backup(location: Location) -> Path:
    """Makes a verified backup now, and thins out the older ones. A failure is noted, and is a `LedgerError`."""
    if keeper := _keeper_of(place := place_of(location)):
        return keeper.keep(place)
    with _one_at_a_time:
        try:
            with Campaign.open(location) as campaign:
                new = _copy(campaign, place)
                _thin_out(campaign.log, new)
        except LedgerError as error:
            damaged = isinstance(error, DAMAGE)
            write_note(place, Note(read_note(place).latest, error.calling_it("The file"), damaged))
            raise
        latest = kept_backups(location)[:1]
        write_note(place, Note(next((old for old in latest if _goes_beyond(old, new)), new).digest))
        return new.path


def _copy(campaign: Campaign, place: str) -> Backup:
    name, folder = campaign.history().state.name, _folder(campaign.log.entry(1).campaign, place)
    draft, now = folder / f"{os.urandom(6).hex()}.draft", datetime.now(UTC)
    try:
        save_privately(folder / _ABOUT, {"campaign": name, "place": place})
        entries, _, digest = backup(campaign.store, draft).partition(":")
        path = draft.replace(folder / f"{now:{_TIME}}-{entries}-{digest[:12]}.karma")
    except OSError as error:
        raise StoreError(f"Cannot write in {data_folder()}: {error.strerror}.") from None
    except StoreError as error:
        error.cause = error.calling_it("The folder of backups")
        raise
    return Backup(now, int(entries), digest[:12], path, name, place)


def _thin_out(log: Log, new: Backup) -> None:
    """Only a backup that the new one holds whole can go. Any other may be the last holder of its entries."""
    others = (old for old in _backups_in(new.path.parent) if old.path != new.path)
    with log.store.connected():
        held = [old for old in others if old.entries <= new.entries and holds(log, old)]
        if not holds(log, new):
            return  # The file was replaced meanwhile.
    for old in surplus([*held, new]):
        with suppress(OSError):
            old.path.unlink()


def surplus(backups: Sequence[Backup]) -> list[Backup]:
    """Those that need not be kept, of backups of one log. Of two that are the same, the second is kept."""
    distinct = {copy.entries: copy for copy in backups}
    lengths = sorted(distinct, reverse=True)
    # The log is cut into stretches that double in length as they recede, and each keeps its earliest backup.
    earliest = {}
    for length in lengths[LATEST_KEPT:]:
        stretch = 2 ** (lengths[0] - length).bit_length() // 4
        earliest[stretch, length // stretch] = length
    kept = {distinct[length] for length in (*lengths[:LATEST_KEPT], *earliest.values())}
    return [copy for copy in backups if copy not in kept]


def _goes_beyond(old: Backup, new: Backup) -> bool:
    """Whether the campaign has fallen behind its own backup, as when a sync brings an earlier file."""
    if old.entries > new.entries:
        with suppress(LedgerError), Campaign.open(old.path) as longer:
            return holds(longer.log, new)
    return False


def kept_backups(location: Location | None = None) -> list[Backup]:
    """Of one location or of all. Each one's latest comes first, and then its longest.

    The campaign itself is not read, since it may be damaged.
    """
    place = None if location is None else place_of(location)
    if place and (keeper := _keeper_of(place)):
        return keeper.kept(place)
    found = [
        kept
        for about in backups_folder().glob(f"*/{_ABOUT}")
        for kept in _backups_in(about.parent)
        if place in (None, kept.place)
    ]
    latest = {place: read_note(place).latest for place in {kept.place for kept in found}}
    return sorted(found, key=lambda kept: (kept.digest != latest[kept.place], -kept.entries, kept.digest))


def carry_backups(source: Path, target: Path, except_of: str = "") -> None:
    """Files a moved campaign's backups under its new place. Those of the campaign with the id `except_of` stay."""
    old, new = place_of(source), place_of(target)
    with _one_at_a_time:
        for kept in kept_backups(source):
            # One that cannot be moved is still offered, under the old place.
            with suppress(OSError, LedgerError):
                with Campaign.open(kept.path) as copy:
                    campaign_id = copy.log.entry(1).campaign
                if campaign_id != except_of:
                    folder = _folder(campaign_id, new)
                    save_privately(folder / _ABOUT, {"campaign": kept.campaign, "place": new})
                    kept.path.rename(folder / kept.path.name)
        write_note(new, read_note(old))
        write_note(old, Note())


def backups_folder() -> Path:
    return data_folder() / "backups"


def _folder(campaign_id: str, place: str) -> Path:
    # Two copies of a campaign, or two campaigns that had one name, each have their own.
    key = hashlib.sha256(json.dumps([campaign_id, place]).encode()).hexdigest()[:16]
    return backups_folder() / key


def offer_of_backup(location: Location) -> tuple[Advice, ...]:
    """For the message about a damaged campaign: its latest backup, if it has one."""
    return tuple(
        advise(
            f"A verified backup of {it.made.astimezone():%Y-%m-%d}, up to entry {it.entries}, is kept at {it.path}. "
            "Restore it under a new name, from Backups on the home page",
            suggest("open"),
        )
        for it in kept_backups(location)[:1]
    )


def offer_backup_if_lost(error: StoreError, location: Location) -> None:
    """Adds the offer if the campaign is damaged, or if a crash or a sync has emptied or removed its file."""
    if isinstance(error, Damaged | Unreadable) or not (is_url(location) or _has_content(Path(location))):
        # A prompt raises the same error for each line.
        error.advice += tuple(offer for offer in offer_of_backup(location) if offer not in error.advice)


def _has_content(path: Path) -> bool:
    try:
        return path.stat().st_size > 0
    except (OSError, ValueError):
        return False


def _backups_in(folder: Path) -> Iterator[Backup]:
    try:
        about = json.loads((folder / _ABOUT).read_bytes())
        campaign, place = str(about["campaign"]), str(about["place"])
    except (OSError, ValueError, LookupError, TypeError):
        campaign, place = "Unknown campaign", ""
    for path in folder.glob("*.karma"):
        if named := _NAME.fullmatch(path.name):
            with suppress(ValueError):
                made = datetime.strptime(named[1], _TIME).replace(tzinfo=UTC)
                yield Backup(made, int(named[2]), named[3], path, campaign, place)
