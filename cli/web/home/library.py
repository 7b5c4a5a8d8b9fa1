"""The campaigns that one visitor may manage, and the ways to make another, wherever they are kept."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from cli.application import Actor, Application, Refused
from cli.application.demo import play_demo
from cli.application.files.backups import Backup
from cli.application.files.restored import Ending, ending_of
from cli.verbs.games import game_of
from cli.web.home.listing import Listed
from cli.web.judge.messages import when
from ledger.campaign import Campaign
from ledger.common.founding import Init, RenameCampaign
from ledger.copies.backup import backup
from ledger.copies.fork import fork
from ledger.copies.from_jsonl import campaign_from_export, is_export
from ledger.entry import LARGEST_ENTRY, Entry
from ledger.errors import LedgerError, Malformed, Refusal, StoreError
from ledger.integrity.damage import intact_part
from ledger.log.history import History
from ledger.store import Location
from ledger.store.disk import DATABASE_MARK
from ledger.system import load_system

# Plays a journal into a new campaign at a path. The flag says that it was edited, and may stop short.
PlayJournal = Callable[[BinaryIO, Path, bool], Ending | None]
# Makes a campaign at a vacant location, whole or not at all.
Make = Callable[[Location], object]


class Library(ABC):
    """A campaign is named by a key, and a key that is not this visitor's names nothing."""

    play_journal: PlayJournal
    # Whose it is. Each one's forms take turns.
    visitor = ""
    # The template that frames the home page's pages, and words what depends on where they run.
    setting: str
    largest_upload: int
    can_add = True

    @abstractmethod
    def campaigns(self) -> list[Listed]:
        """Those that are not put away. The one played last comes first."""

    @abstractmethod
    def put_away(self) -> list[Listed]: ...

    @abstractmethod
    def find(self, key: str) -> Listed:
        """It may be put away."""

    @abstractmethod
    def address(self, listed: Listed) -> str:
        """Of the Judge's first page. It is empty if there is none."""

    @abstractmethod
    def add(self, name: str, make: Make, remark: str = "", away: bool = False) -> Listed:
        """A new campaign, which `make` is given a place for. The `remark` goes into its label."""

    @abstractmethod
    def backups(self, listed: Listed | None = None) -> list[Backup]:
        """Of one campaign or of all. Each one's latest comes first."""

    @abstractmethod
    def opened(self, kept: Backup) -> AbstractContextManager[Path]:
        """A backup as a file, to be read meanwhile."""

    @abstractmethod
    def label_of(self, kept: Backup) -> str:
        """That of the campaign from which a backup was made."""

    @abstractmethod
    def set_away(self, listed: Listed, away: bool) -> None: ...

    @abstractmethod
    def replace(self, old: Listed, new: Listed) -> None:
        """`new` takes the players of `old`, if it is a copy of it. `old` is put away, if it was not."""

    @abstractmethod
    def heirs(self, present: Sequence[Listed]) -> dict[str, Listed]:
        """By the key of each that was replaced, the one of those `present` that has its players now."""

    def heir_of(self, listed: Listed) -> Listed | None:
        """None too for one that is not fit to have its players back."""
        return None if listed.fault else self.heirs([*self.campaigns(), *self.put_away()]).get(listed.key)

    @abstractmethod
    def front(self, present: Sequence[Listed]) -> dict[str, Any]:
        """What the `setting` needs besides, for the first page."""

    def check_room(self, size: int) -> None:  # noqa: B027
        """Refuses, before any work is done, another campaign of this many bytes."""

    def named(self, listed: Listed) -> str:
        """What a sentence calls it."""
        return listed.label

    def when(self, moment: datetime) -> str:
        return when(moment)

    @contextmanager
    def reading(self, source: Listed | Backup) -> Iterator[Campaign]:
        opened = self.opened(source) if isinstance(source, Backup) else nullcontext(source.location)
        with opened as location, Campaign.open(location) as campaign:
            yield campaign

    def create(self, name: str, system: str, preset: str) -> Listed:
        if preset not in load_system(system).presets:  # Anything else would be taken for the path of a file.
            raise Malformed("Choose one of the games that are listed.")
        init = Init.of({"name": given_name(name), "system": system, "rules": preset})
        return self.add(name, lambda location: Campaign.create(location, init).close())

    def demo(self, system: str) -> Listed:
        """The one that was played before, if it is still here."""
        name = game_of(load_system(system).name).demo().name
        for listed in self.campaigns():
            if listed.name == name and self.is_demo(listed, system):
                return listed
        return self.add("", lambda location: play_demo(location, system), f"demo {system}")

    @abstractmethod
    def is_demo(self, listed: Listed, system: str) -> bool: ...

    def bring_in(self, name: str, stream: BinaryIO, edited: bool, away: bool) -> tuple[Listed, Ending | None]:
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
                return self._add_file(draft, "", away), ending
            except LedgerError as error:
                error.cause = error.calling_it("It")
                raise error.within(name) from None

    def restore(self, kept: Backup) -> Listed:
        with self.opened(kept) as path:
            return self._add_file(path, f"restored {kept.made.astimezone():%Y-%m-%d}")

    def rescue(self, damaged: Listed) -> Listed:
        """A new campaign of the entries before the damage."""
        with intact_part(damaged.location) as part:
            history = part.history()
            return self.add(history.state.name, partial(fork, history), "rescued")

    def copy(self, listed: Listed, name: str) -> Listed:
        """A campaign of its own, with the same past."""
        name = RenameCampaign.of({"name": given_name(name)}).name

        def make(location: Location) -> None:
            with Campaign.open(listed.location) as campaign:
                fork(campaign.history(), location)
            _call(location, name)

        return self.add(name, make)

    def play_on(self, parent: History, name: str, entries: Iterable[Entry]) -> str:
        """A copy in which `entries` take the place of the past. Returns its address."""

        def make(location: Location) -> None:
            fork(parent, location, entries)
            _call(location, name)

        return self.address(self.add(name, make))

    def rename(self, listed: Listed, name: str) -> str:
        """Returns what to say."""
        _call(listed.location, name := given_name(name))
        return f"It is called {name}."

    def _add_file(self, source: Path, remark: str, away: bool = False) -> Listed:
        with Campaign.open(source) as campaign:
            return self.add(campaign.history().state.name, partial(backup, campaign.store), remark, away)


def given_name(typed: str) -> str:
    if not (name := typed.strip()):
        raise Malformed("Give the campaign a name.")
    return name


def no_longer_here() -> Refusal:
    return Refusal("That campaign is no longer here.")


def changed_meanwhile() -> Refusal:
    return Refusal("More has been recorded since you looked, so nothing was replaced.", "Look again.")


def _call(location: Location, name: str) -> None:
    with Campaign.open(location) as campaign:
        if name != campaign.history().state.name:
            outcome = Application(campaign, Actor.the_judge()).write(RenameCampaign, {"name": name})
            if isinstance(outcome, Refused):
                raise outcome.error


def _save(stream: BinaryIO, path: Path) -> None:
    try:
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file)
    except OSError as error:
        raise StoreError(
            f"It could not be copied: {error.strerror}.", "Free some space, and try again."
        ) from None
