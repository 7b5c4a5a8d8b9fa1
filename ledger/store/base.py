"""What the log needs of a store, and the errors that every kind of store has."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from ledger.advice import TO_FILL, advise, suggest
from ledger.errors import Conflict, StoreError, Unavailable
from ledger.release import FORMAT, RELEASE

# A store holds one campaign, so its one stream has a fixed name.
STREAM = "campaign"
ENTRY, AMENDMENT = "entry", "amendment"
PAGE = 1000
PRIME = 2**31 - 1
LOCK_SECONDS = 5
# Caches can be written later, so a report waits only briefly for a writer's lock.
CACHE_LOCK_MS = 250

T = TypeVar("T")
Tag = tuple[str, int]


def pages(items: Iterable[T]) -> Iterator[list[T]]:
    pending = iter(items)
    while page := list(islice(pending, PAGE)):
        yield page


def weight(number: int) -> int:
    """Scatters entry numbers, so that different sets of them are most unlikely to have one sum."""
    return number * number % PRIME * number % PRIME + PRIME


def check_format(label: str, version: int) -> None:
    if version > FORMAT:
        raise StoreError(
            f"{label} has format {version}, which is newer than karmaledger {RELEASE} can read.",
            "Upgrade karmaledger to open it.",
        )


def overtaken() -> Conflict:
    return Conflict("Someone else wrote to the campaign meanwhile.", "Nothing was stored: try again.")


def replaced(label: str) -> StoreError:
    return StoreError(
        f"{label} was replaced while this was under way, so nothing was stored.",
        advise("Look at the campaign that is there now, then try again", suggest("log", last=3)),
    )


def locked(label: str) -> Unavailable:
    return Unavailable(f"{label} is locked by another program.", "Let it finish, then try again.")


def taken(label: str) -> StoreError:
    return StoreError(f"{label} already exists, and is never overwritten.", "Choose another name.")


def missing(label: str) -> StoreError:
    return StoreError(
        f"There is no campaign at {label}.",
        advise("Check where it is, or start one", suggest("init", name=TO_FILL)),
    )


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


class Store(ABC):
    """Failures are `StoreError`s. Ranges leave out `after` and include `upto`."""

    label: str

    @abstractmethod
    def last(self) -> int:
        """The highest entry number, or 0."""

    @abstractmethod
    def append(self, rows: Iterable[Row]) -> None:
        """Store all the rows or none. A number that is taken raises `Conflict`."""

    @abstractmethod
    def select(self, after: int, upto: int, limit: int | None = None) -> list[Row]:
        """The first rows in the range, in order."""

    @abstractmethod
    def numbered(self, numbers: Sequence[int]) -> list[Row]:
        """The rows with these numbers, in any order."""

    @abstractmethod
    def amendments(self, after: int, upto: int, limit: int) -> list[Row]:
        """The first rows in the range that strike or restore others."""

    @abstractmethod
    def snapshot(self, upto: int) -> Snapshot | None:
        """The latest snapshot at or before an entry."""

    @abstractmethod
    def snapshots(self, after: int, upto: int, limit: int) -> list[Snapshot]:
        """The first snapshots in the range, in order."""

    @abstractmethod
    def tagged(self, tag: str, after: int, upto: int, limit: int, newest_first: bool = False) -> list[int]:
        """Entry numbers from the index."""

    @abstractmethod
    def last_tagged(self, lowest: str, highest: str, upto: int) -> int:
        """The highest entry number under any tag from `lowest` to `highest`, or 0."""

    @abstractmethod
    def tags(self, upto: int) -> Iterator[Tag]:
        """Every row of the index for the entries up to one."""

    @abstractmethod
    def save_caches(self, snapshots: Iterable[Snapshot], tags: Iterable[Tag], extends: Tag | None) -> None:
        """Add to the caches in one transaction, provided that the index still holds the row `extends`.

        With no row to extend, the index starts afresh.
        """

    @abstractmethod
    def clear_caches(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def add(self, row: Row) -> None:
        """Store the entry that was just decided. A number that is taken raises `Conflict`."""
        self.append([row])

    def scan(self, after: int, upto: int, limit: int) -> Sequence[Sequence[Any]]:
        """As `select`, for a long read. Each row is a bare number, topic and bytes."""
        return self.select(after, upto, limit)

    def tagged_rows(
        self, tag: str, after: int, upto: int, limit: int, newest_first: bool
    ) -> Sequence[Sequence[Any]]:
        """The rows of the entries that `tagged` gives, as `scan` has them. One that is missing has no topic."""
        numbers = self.tagged(tag, after, upto, limit, newest_first)
        rows = {row.number: row for row in self.numbered(numbers)} if numbers else {}
        return [rows.get(number, (number, None, None)) for number in numbers]

    def used(self, tags: Sequence[str], upto: int) -> set[str]:
        """Those of the tags that the index has for any entry up to one."""
        return {tag for tag in tags if self.tagged(tag, 0, upto, 1)}

    def tag_weights(self, after: int, upto: int) -> Iterator[tuple[str, int]]:
        """The index with the `weight` of each number. A tag's rows may be summed into one."""
        return ((tag, weight(number)) for tag, number in self.tags(upto) if number > after)

    def check_in_place(self) -> None:  # noqa: B027 (optional)
        """Raises if the connection that is being kept leads to something that has since been replaced."""

    def check(self) -> None:  # noqa: B027 (optional)
        """Raises `Unreadable` for a fault in the store's own structure."""

    @contextmanager
    def connected(self) -> Iterator[None]:
        """Keeps one connection for a run of queries."""
        yield

    def rows(self, after: int, upto: int) -> Iterator[Row]:
        """Every row in the range, read a page at a time."""
        while page := self.select(after, upto, PAGE):
            yield from page
            after = page[-1].number
