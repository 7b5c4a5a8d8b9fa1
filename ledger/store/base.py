"""What the log needs of a store, and the errors that every kind of store has."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from typing import NamedTuple, TypeVar

from eventsourcing.persistence import AggregateRecorder

from ledger.advice import TO_FILL, advise, suggest
from ledger.errors import Conflict, StoreError, Unavailable
from ledger.release import FOLD, FORMAT, RELEASE
from ledger.spans import Location, say

# A store holds one campaign, so its one stream has a fixed name.
STREAM = "campaign"
ENTRY, AMENDMENT = "entry", "amendment"
PAGE = 1000
LOCK_SECONDS = 5
# A read is not tried again, so it waits as long as all the attempts of a write.
READ_SECONDS = 30
# Caches can be written later, so a report waits only briefly for a writer's lock.
CACHE_LOCK_MS = 250
# Caches are used only by the release and the fold that made them.
VERSION = f"{RELEASE}/{FOLD}"

T = TypeVar("T")


def pages(items: Iterable[T], size: int = PAGE) -> Iterator[list[T]]:
    pending = iter(items)
    while page := list(islice(pending, size)):
        yield page


def check_format(label: str, version: int) -> None:
    if version > FORMAT:
        raise StoreError(
            say(
                Location(label), f" has format {version}, which is newer than karmaledger {RELEASE} can read."
            ),
            "Upgrade karmaledger to open it.",
        )


def overtaken() -> Conflict:
    return Conflict("Someone else wrote to the campaign meanwhile.", "Nothing was stored: try again.")


def replaced(label: str) -> StoreError:
    return StoreError(
        say(Location(label), " was replaced while this was under way, so nothing was stored."),
        advise("Look at the campaign that is there now, then try again", suggest("log", last=3)),
    )


def locked(label: str) -> Unavailable:
    return Unavailable(
        say(Location(label), " is locked by another program."), "Let it finish, then try again."
    )


def taken(label: str) -> StoreError:
    return StoreError(
        say(Location(label), " already exists, and is never overwritten."), "Choose another name."
    )


def missing(label: str) -> StoreError:
    return StoreError(
        say("There is no campaign at ", Location(label), "."),
        advise("Check where it is, or start one", suggest("init", name=TO_FILL)),
    )


class Garbled(StoreError):
    """A segment is lost, or is not as it was stored."""

    def __init__(self) -> None:
        super().__init__("A read model is damaged.")


class Row(NamedTuple):
    """One entry as it is stored. The topic is `ENTRY` or `AMENDMENT`."""

    number: int
    topic: str
    raw: bytes


class Snapshot(NamedTuple):
    """The compressed state after an entry, with that entry's hash and the version of the fold that made it."""

    number: int
    hash: str
    fold: str
    state: bytes


class Segment(NamedTuple):
    """The rows that one run of entries gave a read model under one key.

    `upto` ends the run, and `size` counts the rows. The first four bytes of `data` are its checksum.
    """

    model: str
    key: str
    upto: int
    size: int
    data: bytes


class Advance(NamedTuple):
    """A move of the read models' checkpoint from `since` to `upto`. The segments replace all those after `kept`.

    From 0, the read models start afresh.
    """

    since: int
    kept: int
    upto: int
    segments: Iterable[Segment]


class Store(AggregateRecorder):
    """A recorder of one stream, with the caches beside it.

    Failures are `StoreError`s. Ranges leave out `after` and include `upto`.
    """

    label: str

    @abstractmethod
    def last(self) -> int:
        """The highest entry number, or 0."""

    @abstractmethod
    def append(self, rows: Iterable[Row]) -> None:
        """Store all the rows or none. A number that is taken raises `Conflict`."""

    @abstractmethod
    def rows(self, after: int, upto: int, amending: bool = False) -> Iterator[Row]:
        """The rows in the range, in order. If `amending`, only those that strike or restore others."""

    @abstractmethod
    def numbered(self, numbers: Sequence[int]) -> list[Row]:
        """The rows with these numbers, in any order."""

    @abstractmethod
    def snapshots(self, after: int, upto: int, newest_first: bool = False) -> Iterator[Snapshot]:
        """Those in the range. Each is read only when it is asked for."""

    @abstractmethod
    def checkpoint(self) -> int:
        """The entry up to which this release has filled the read models, or 0."""

    @abstractmethod
    def segments(
        self, model: str, key: str, after: int, upto: int, limit: int, newest_first: bool = False
    ) -> list[Segment]:
        """The first segments of one key that may hold rows in the range. The latest may reach beyond it.

        Raises `Garbled` if they are not the ones that were stored.
        """

    @abstractmethod
    def all_segments(self, after: int, upto: int) -> list[Segment]:
        """Every segment of the runs that end in the range."""

    @abstractmethod
    def save_caches(self, snapshots: Iterable[Snapshot], advance: Advance | None) -> None:
        """Store both in one transaction. Raises `Conflict` if the checkpoint has moved meanwhile."""

    @abstractmethod
    def clear_caches(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def check_in_place(self) -> None:
        """Raises if the connection that is being kept leads to something that has since been replaced."""

    def check(self) -> None:
        """Raises `Unreadable` for a fault in the store's own structure."""

    def connected(self) -> AbstractContextManager[None]:
        """Keeps one connection for a run of queries."""
        return nullcontext()
