"""The campaigns on this computer: finding them, and making new ones. Nothing here overwrites or deletes."""

import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, NamedTuple

from cli.application.demo import play_demo
from cli.application.files.backups import Backup, holds, kept_backups
from cli.application.files.restored import Ending, ending_of
from cli.verbs.games import game_of
from cli.web.home.listing import Listed, listing
from ledger.campaign import Campaign
from ledger.common.founding import Init
from ledger.copies.backup import backup
from ledger.copies.fork import fork
from ledger.copies.from_jsonl import campaign_from_export, is_export
from ledger.entry import LARGEST_ENTRY
from ledger.errors import LedgerError, Malformed, StoreError
from ledger.integrity.damage import intact_part
from ledger.store import is_url
from ledger.store.disk import DATABASE_MARK, SIDE_FILES
from ledger.system import load_system

# Plays a journal into a new campaign at a path. The flag says that it was edited, and may stop short.
PlayJournal = Callable[[BinaryIO, Path, bool], Ending | None]
# The folder, beside a campaign's file, to which it is put away.
PUT_AWAY = "put-away"


class Library(NamedTuple):
    """New campaigns go in `folder`. `elsewhere` gives further folders, or single files, to list."""

    folder: Path
    elsewhere: Callable[[], Iterable[Path]]
    file_named: Callable[[str], str]
    play_journal: PlayJournal

    def paths(self) -> list[Path]:
        return _files(self._places())

    def put_away(self) -> list[Path]:
        # A single file, or the target of a link, is put away in its own folder, and is then not there itself.
        folders = {self.folder, *self.elsewhere(), *(path.resolve().parent for path in self._places())}
        return sorted(_files(path for folder in folders for path in _inside(folder / PUT_AWAY, "[!.]*")))

    def campaigns(self) -> list[Listed]:
        """The one played last comes first."""
        kept = kept_backups()
        found = (listing(path, kept) for path in self.paths())
        return sorted(found, key=lambda listed: listed.changed, reverse=True)

    def lost(self, present: Sequence[Listed]) -> list[Backup]:
        """The latest backup of each campaign whose file is gone, unless one of those `present` holds all of it."""
        ids = {str(listed.path): listed.id for listed in present}
        latest = {kept.path.parent: kept for kept in reversed(kept_backups()) if not is_url(kept.place)}

        def is_gone(kept: Backup) -> bool:
            successor = ids.get(kept.place)
            return not kept.is_of(successor) if successor else not os.path.lexists(kept.place)

        return [
            kept
            for kept in sorted(filter(is_gone, latest.values()), key=lambda kept: kept.campaign)
            if not any(kept.is_of(listed.id) and _holds(listed.path, kept) for listed in present)
        ]

    def file_for(self, name: str) -> Path:
        return self.folder.resolve() / self.file_named(name[:55])

    def create(self, name: str, system: str, preset: str) -> Path:
        if not name.strip():
            raise Malformed("Give the campaign a name.")
        if preset not in load_system(system).presets:  # Anything else would be taken for the path of a file.
            raise Malformed("Choose one of the games that are listed.")
        init = Init.of({"name": name.strip(), "system": system, "rules": preset})
        Campaign.create(path := self._vacant(name), init).close()
        return path

    def demo(self, system: str) -> Path:
        """The one that was played before, if it is still here."""
        name = game_of(load_system(system).name).demo().name
        made = re.compile(rf"demo-{system}(-\d+)?")
        for listed in self.campaigns():
            if listed.name == name and made.fullmatch(listed.path.stem):
                return listed.path
        play_demo(path := self._vacant(f"demo {system}"), system)
        return path

    def bring_in(self, name: str, stream: BinaryIO, edited: bool, away: bool) -> tuple[Path, Ending | None]:
        """A new campaign from a campaign's file or backup, or from a raw record or a journal, which has an ending.

        With `away` it is put away from the start.
        """
        start, ending = stream.read(200), None
        stream.seek(0)
        with TemporaryDirectory(prefix="karmaledger-") as folder:
            draft = Path(folder, "upload.karma")
            try:
                if start.startswith(DATABASE_MARK):
                    _save(stream, draft)
                elif is_export(start):
                    campaign_from_export(iter(partial(stream.readline, 2 * LARGEST_ENTRY), b""), draft)
                    with Campaign.open(draft) as campaign:
                        ending = ending_of(campaign.history())
                else:
                    ending = self.play_journal(stream, draft, edited)
                return self._copy(draft, "", away), ending
            except LedgerError as error:
                error.cause = error.calling_it("It")
                raise error.within(name) from None

    def restore(self, kept: Backup) -> Path:
        """A file that is gone from the folder comes back under its own name, and so with its links."""
        place = Path(kept.place)
        if place.parent != self.folder.resolve() or vacant(place) != place:
            return self._copy(kept.path, f" restored {kept.made.astimezone():%Y-%m-%d}")
        _make_folder(self.folder)
        with Campaign.open(kept.path) as campaign:
            backup(campaign.store, place)
        return place

    def rescue(self, damaged: Path) -> Path:
        """A new campaign of the entries before the damage."""
        with intact_part(damaged) as part:
            history = part.history()
            fork(history, path := self._vacant(f"{history.state.name[:35]} rescued"), None)
        return path

    def _copy(self, source: Path, remark: str, away: bool = False) -> Path:
        with Campaign.open(source) as campaign:
            backup(campaign.store, path := self._vacant(campaign.history().state.name[:35] + remark, away))
        return path

    def _places(self) -> Iterator[Path]:
        for place in (self.folder, *self.elsewhere()):
            yield from _inside(place, "[!.]*.karma") if os.path.isdir(place) else [place]  # noqa: PTH112 (it never raises)

    def _vacant(self, name: str, away: bool = False) -> Path:
        first = self.file_for(name)
        _make_folder(folder := first.parent / PUT_AWAY if away else first.parent)
        return vacant(folder / first.name)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"The folder {folder} cannot be made: {error.strerror}.") from None


def vacant(first: Path, own: Path | None = None) -> Path:
    """That name, or with the lowest number that no file has but `own`."""
    names = (first if number == 1 else first.with_stem(f"{first.stem}-{number}") for number in count(1))
    return next(
        path
        for path in names
        if path == own or not any(os.path.lexists(f"{path}{ending}") for ending in ("", *SIDE_FILES))
    )


def _inside(folder: Path, pattern: str) -> list[Path]:
    with suppress(OSError):  # One folder that is out of reach must not hide the others.
        return [
            path for path in folder.glob(pattern) if not any(ending in path.suffix for ending in SIDE_FILES)
        ]
    return []


def _files(paths: Iterable[Path]) -> list[Path]:
    return list(dict.fromkeys(path.resolve() for path in filter(os.path.isfile, paths)))


def _holds(path: Path, kept: Backup) -> bool:
    with suppress(LedgerError), Campaign.open(path) as campaign:
        return holds(campaign.log, kept)
    return False


def _save(stream: BinaryIO, path: Path) -> None:
    try:
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file)
    except OSError as error:
        raise StoreError(
            f"It could not be copied: {error.strerror}.", "Free some space, and try again."
        ) from None
