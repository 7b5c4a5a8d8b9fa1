"""How Foundry saves actors, whatever the game."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from ledger.errors import Refusal
from ledger.importers.files.cells import plain
from ledger.importers.files.documents import dig, members
from ledger.importers.files.keys import described, left_over
from ledger.importers.files.source import Source
from ledger.importers.report import Finding

# The keys of every actor that say nothing about the character, or that every reader uses.
_BOOKKEEPING = ("_id", "_key", "_stats", "name", "type", "img", "token", "prototypeToken", "folder", "sort",
                "permission", "ownership", "flags", "items")  # fmt: skip

# Since version 11 a world's actors are a LevelDB folder. These are in its files, or in a zip's list of them.
_DATABASE_MARKS = re.compile(
    rb"![a-z.]*(?:actors|items)!\w{16}|leveldb\.Bytewise|MANIFEST-\d{6}|\x57\xfb\x80\x8b\x24\x75\x47\xdb\Z"
)
_DATABASE_TEXT = re.compile(
    rb"MANIFEST-\d+\s*\Z|[\d/]{10}-[\d:.]{12,} \w+ (?:Recovering|Delete|Creating|Level-0)"
)
_EMPTY_IN_DATABASE = re.compile(r"LOCK|LOG(?:\.old)?|\d{6}\.log|actors")


def database_refusal() -> Refusal:
    return Refusal(
        "It is Foundry's own database, or a part of it, which only Foundry can read.",
        "In Foundry's list of Actors, right-click each one, choose Export Data, and import those JSON files.",
    )


def is_of_database(source: Source) -> bool:
    """Whether it is a file from the folder in which Foundry keeps actors, or that folder zipped."""
    if not (data := source.data):
        return bool(_EMPTY_IN_DATABASE.fullmatch(source.name))
    if source.name == "world.json":
        return b'"coreVersion"' in data
    return bool(_DATABASE_TEXT.match(data) or (b"\0" in data and _DATABASE_MARKS.search(data)))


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


def unread_keys(actor: Any, used: Iterable[str], used_on_sheet: Iterable[str]) -> list[Finding]:
    """What an actor holds beyond the paths given. Its items are for the game's reader to account for."""
    sheet = "system" if dig(actor, "system") else "data"
    return list(left_over(actor, (*_BOOKKEEPING, *used, *(f"{sheet}.{path}" for path in used_on_sheet))))


def unread_items(actor: Any, used_types: Collection[str] = ()) -> list[Finding]:
    """The names of the items of each other type."""
    names: dict[str, list[Any]] = {}
    for item in members(dig(actor, "items")):
        if (kind := plain(dig(item, "type")).lower()) not in used_types:
            names.setdefault(kind, []).append(item)
    return [Finding(f"{kind} items".strip(), described(items)) for kind, items in names.items()]
