"""How Foundry saves actors, whatever the game."""

from typing import Any

from ledger.importers.files.cells import plain
from ledger.importers.files.documents import dig, members
from ledger.importers.files.source import Source


def sheet_of(actor: Any) -> Any:
    """Foundry 10 renamed `data` to `system`."""
    return dig(actor, "system") or dig(actor, "data") or {}


def actors_in(source: Source) -> list[Any]:
    """One actor, a list, a map by id, or a database in which a later line replaces or deletes an earlier."""
    latest: dict[object, Any] = {}
    for document in source.documents:
        bundle = dig(document, "actors")
        single = not bundle and (sheet_of(document) or dig(document, "_id"))
        for record in [document] if single else members(bundle or document):
            # Within one list, an actor that was copied and renamed may have kept its id.
            name = plain(dig(record, "name")) if len(source.documents) == 1 else ""
            latest[plain(dig(record, "_id")) or object(), name] = record
    return [record for record in latest.values() if sheet_of(record) and not dig(record, "$$deleted")]
