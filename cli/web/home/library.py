"""The campaigns on this computer: finding them, and making new ones. Nothing here overwrites or deletes."""

import re
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache, partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, NamedTuple

from cli.application.demo import play_demo
from cli.application.files.backups import Backup
from cli.verbs.games import game_of
from ledger.campaign import Campaign
from ledger.common.founding import Init
from ledger.copies.backup import backup
from ledger.copies.fork import fork
from ledger.copies.from_jsonl import campaign_from_export, is_export
from ledger.entry import LARGEST_ENTRY
from ledger.errors import LedgerError, Malformed, StoreError
from ledger.integrity.damage import intact_part
from ledger.store.disk import DATABASE_MARK
from ledger.system import load_system
from projections.view import View

# Plays a journal into a new campaign at a path.
PlayJournal = Callable[[BinaryIO, Path], None]


class Listed(NamedTuple):
    """A campaign file. One that cannot be read has a `fault`, and no `view`."""

    path: Path
    changed: datetime
    view: View | None = None
    id: str = ""
    fault: str = ""

    @property
    def can_be_rescued(self) -> bool:
        return _has_intact_part(self.path, self.changed)

    @property
    def name(self) -> str:
        return self.view.state.name if self.view else self.path.stem


class Library(NamedTuple):
    """New campaigns go in `folder`. `elsewhere` gives further folders, or single files, to list."""

    folder: Path
    elsewhere: Callable[[], Iterable[Path]]
    file_named: Callable[[str], str]
    play_journal: PlayJournal

    def paths(self) -> list[Path]:
        found: list[Path] = []
        for place in (self.folder, *self.elsewhere()):
            with suppress(OSError):  # One folder that is out of reach must not hide the others.
                found += [place] if place.is_file() else filter(Path.is_file, place.glob("[!.]*.karma"))
        return list(dict.fromkeys(path.resolve() for path in found))

    def campaigns(self) -> list[Listed]:
        """The one played last comes first."""
        return sorted(map(_listed, self.paths()), key=lambda it: it.changed, reverse=True)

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

    def bring_in(self, name: str, stream: BinaryIO) -> Path:
        """A new campaign from a campaign's file or backup, a raw record or a journal."""
        start = stream.read(200)
        stream.seek(0)
        with TemporaryDirectory(prefix="karmaledger-") as folder:
            draft = Path(folder, "upload.karma")
            try:
                if start.startswith(DATABASE_MARK):
                    _save(stream, draft)
                elif is_export(start):
                    campaign_from_export(iter(partial(stream.readline, 2 * LARGEST_ENTRY), b""), draft)
                else:
                    self.play_journal(stream, draft)
                return self._copy(draft, "")
            except LedgerError as error:
                error.cause = error.calling_it("It")
                raise error.within(name) from None

    def restore(self, kept: Backup) -> Path:
        return self._copy(kept.path, f" restored {kept.made.astimezone():%Y-%m-%d}")

    def rescue(self, damaged: Path) -> Path:
        """A new campaign of the entries before the damage."""
        with intact_part(damaged) as part:
            history = part.history()
            fork(history, path := self._vacant(f"{history.state.name[:35]} rescued"), None)
        return path

    def _copy(self, source: Path, remark: str) -> Path:
        with Campaign.open(source) as campaign:
            backup(campaign.store, path := self._vacant(campaign.history().state.name[:35] + remark))
        return path

    def _vacant(self, name: str) -> Path:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(f"The folder {self.folder} cannot be made: {error.strerror}.") from None
        first = self.folder / self.file_named(name)
        names = (first if number == 1 else first.with_stem(f"{first.stem}-{number}") for number in count(1))
        return next(path for path in names if not (path.exists() or Path(f"{path}-wal").exists()))


def _save(stream: BinaryIO, path: Path) -> None:
    try:
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file)
    except OSError as error:
        raise StoreError(
            f"It could not be copied: {error.strerror}.", "Free some space, and try again."
        ) from None


@lru_cache(64)
def _has_intact_part(path: Path, changed: datetime) -> bool:
    """This reads the whole file, so the answer is kept until the file has `changed`."""
    try:
        with intact_part(path):
            return True
    except LedgerError:
        return False


def _listed(path: Path) -> Listed:
    changed = datetime.now(UTC)
    try:
        changed = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        with Campaign.open(path) as campaign, campaign.store.connected():
            return Listed(path, changed, View.of(campaign), campaign.log.entry(1).campaign)
    except LedgerError as error:
        return Listed(path, changed, fault=error.calling_it("The file"))
    except OSError as error:
        return Listed(path, changed, fault=f"The file cannot be read: {error.strerror}.")
