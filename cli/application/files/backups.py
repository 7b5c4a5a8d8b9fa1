"""Backups that nobody has to ask for, in the user's data folder: the last few, then fewer with age."""

import hashlib
import json
import logging
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import Lock, Thread
from typing import NamedTuple

from cli.application.files.folders import data_folder
from ledger.advice import Advice, advise, suggest
from ledger.campaign import Campaign
from ledger.common.founding import beginning
from ledger.copies.backup import backup
from ledger.errors import Damaged, LedgerError, StoreError, Unreadable
from ledger.store import Location, is_url, label

LATEST_KEPT = 5
# Each is a kind of period, and in how many of them the last backup is kept. Periods without play do not count.
PERIODS_KEPT = (("%G week %V", 8), ("%Y-%m", 12), ("%Y", 100))
_TIME = "%Y%m%dT%H%M%S.%fZ"
_NAME = re.compile(r"(\d{8}T\d{6}\.\d{6}Z)-(\d+)-([0-9a-f]{12})\.karma")
_ABOUT = "about.json"

_one_at_a_time = Lock()
# The warnings that nobody has been given yet, by place.
_untold: dict[str, str] = {}


class Backup(NamedTuple):
    """`campaign` is the campaign's name, and `place` is where it was when this was made."""

    made: datetime
    entries: int
    digest: str
    path: Path
    campaign: str
    place: str


def place_of(location: Location) -> str:
    """One spelling for each location, without a password."""
    return label(location) if is_url(location) else os.path.realpath(location)


def keep_backup(location: Location) -> Path:
    """Makes a verified backup now, and thins out the older ones. A failure is a `LedgerError`."""
    with _one_at_a_time, Campaign.open(location) as campaign:
        history, place = campaign.history(), place_of(location)
        # Two copies of a campaign, or two campaigns that had one name, must not thin out each other's backups.
        key = hashlib.sha256(json.dumps([history.entry(1).campaign, place]).encode()).hexdigest()[:16]
        folder = data_folder() / "backups" / key
        draft = folder / f"{os.urandom(6).hex()}.draft"
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            about = json.dumps({"campaign": beginning(history).name, "place": place})
            draft.write_text(about, encoding="utf-8")
            draft.replace(folder / _ABOUT)
            entries, _, digest = backup(campaign.store, draft).partition(":")
            path = draft.replace(folder / f"{datetime.now(UTC):{_TIME}}-{entries}-{digest[:12]}.karma")
        except OSError as error:
            raise StoreError(f"Cannot write in {folder}: {error.strerror}.") from None
        for old in surplus(list(_backups_in(folder))):
            if old.path != path:  # The clock may have been set back.
                with suppress(OSError):
                    old.path.unlink()
        return path


def surplus(backups: Sequence[Backup]) -> list[Backup]:
    """Those of one campaign's backups that need not be kept."""
    distinct = sorted({copy.digest: copy for copy in sorted(backups)}.values())
    kept = set(distinct[-LATEST_KEPT:])
    for period, count in PERIODS_KEPT:
        last_of_each = {latest.made.strftime(period): latest for latest in distinct}
        kept.update(list(last_of_each.values())[-count:])
    return [candidate for candidate in backups if candidate not in kept]


def kept_backups(location: Location | None = None) -> list[Backup]:
    """Newest first, of one location or of all. The campaign itself is not read, since it may be damaged."""
    found = [it for about in data_folder().glob(f"backups/*/{_ABOUT}") for it in _backups_in(about.parent)]
    place = None if location is None else place_of(location)
    return sorted((kept for kept in found if place in (None, kept.place)), reverse=True)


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


def back_up_meanwhile(location: Location, patience: float | None) -> None:
    """Begins a backup, and waits at most `patience` seconds for it. The program does not exit before it ends."""
    place, waiting = place_of(location), True

    def work() -> None:
        try:
            keep_backup(location)
        except LedgerError as error:
            _untold[place] = f"The session is recorded, but no backup was made. {error.summary}"
            if not waiting:
                logging.getLogger(__name__).warning(_untold.get(place, error.summary))

    thread = Thread(target=work, name="backup", daemon=False)
    thread.start()
    thread.join(patience)
    waiting = False


def take_warning(location: Location) -> str:
    """Why the last backup failed, unless that has been told already."""
    return _untold.pop(place_of(location), "") if _untold else ""
