"""Where entries are kept: eventsourcing's recorders, with the caches beside them."""

from collections.abc import Callable
from os import PathLike, fspath
from pathlib import Path

from ledger.store.base import Store
from ledger.store.sqlite import SQLiteStore

Location = str | PathLike[str]


def open_store(location: Location) -> Store:
    return SQLiteStore.open(Path(fspath(location)))


def check_vacant(location: Location) -> None:
    SQLiteStore.check_vacant(Path(fspath(location)))


def create_store(location: Location, fill: Callable[[Store], object]) -> None:
    """Make a new campaign. It appears whole once `fill` has returned, or not at all, and replaces nothing."""
    SQLiteStore.create(Path(fspath(location)), fill)


def label(location: Location) -> str:
    """A location as it may be printed."""
    return fspath(location)
