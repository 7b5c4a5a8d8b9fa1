"""Where entries are kept: eventsourcing's recorders, with the caches beside them. No other package imports it."""

from collections.abc import Callable
from importlib import import_module
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from ledger.errors import StoreError
from ledger.store.base import Store
from ledger.store.sqlite import SQLiteStore

Location = str | PathLike[str]


def open_store(location: Location) -> Store:
    kind, place = _find(location)
    store: Store = kind.open(place)
    return store


def check_vacant(location: Location) -> None:
    """Refuses a location where a new campaign cannot be made."""
    kind, place = _find(location)
    kind.check_vacant(place)


def create_store(location: Location, fill: Callable[[Store], object]) -> None:
    """Make a new campaign. It appears whole once `fill` has returned, or not at all, and replaces nothing."""
    kind, place = _find(location)
    kind.create(place, fill)


def is_url(location: Location) -> bool:
    return "://" in fspath(location)


def label(location: Location) -> str:
    """A location as it may be printed."""
    if not is_url(location):
        return fspath(location)
    from ledger.store.address import without_passwords

    return without_passwords(fspath(location))[0]


def _find(location: Location) -> tuple[Any, Any]:
    """The class of store, and the location in its terms."""
    if not is_url(location):
        return SQLiteStore, Path(fspath(location))
    from ledger.store.address import Address

    address = Address.of(fspath(location))
    require_driver()
    from ledger.store.postgres import PostgresStore

    return PostgresStore, address


def require_driver() -> None:
    try:
        import_module("ledger.store.postgres")
    except ImportError:
        raise StoreError(
            "A campaign on PostgreSQL needs a driver that is not installed.",
            "Install karmaledger again with its postgres extra: karmaledger[postgres].",
        ) from None
