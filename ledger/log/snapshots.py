"""A state as text. In a snapshot, the rows of the retired follow the rest, on a line of their own."""

import json
from copy import copy
from typing import NamedTuple

import msgspec

from ledger.model.archive import Archive, ArchivedTable, archivable_fields, archived, loaded
from ledger.model.state import State


class Packed(NamedTuple):
    """`archives` is empty if nobody has retired."""

    live: bytes
    archives: bytes

    @property
    def text(self) -> bytes:
        return self.live + b"\n" + self.archives if self.archives else self.live


def pack(state: State) -> Packed:
    """Moves the retired into the state's archives, which changes nothing that a reader of the state can see."""
    # The end of a session clears `absent` without reading the archive, so the absent stay out of it.
    playing = {who for who, it in loaded(state.roster).items() if it.absent or not it.is_offstage}

    def has_left(who: str) -> bool:
        return who not in playing and who in state.roster

    if isinstance(state.roster, dict) and len(playing) == len(state.roster):
        return Packed(_live_part(state), b"")  # Nobody has retired.
    archives = {}
    for name in archivable_fields(type(state)):
        if name == "ids":
            table = archived(type(state), name, state.ids, lambda _, who: has_left(who))
        else:
            rows = getattr(state, name)
            table = archived(type(state), name, rows, lambda key, _: has_left(key.partition(":")[0]))
        setattr(state, name, table)
        if isinstance(table, ArchivedTable):
            archives[name] = table.archive
    return Packed(_live_part(state), json.dumps(archives).encode() if archives else b"")


def unpack(state_type: type[State], text: bytes) -> State:
    """Raises `ValueError`, `TypeError`, `AttributeError` or `RecursionError` for a text that `pack` did not make."""
    live, _, archives = text.partition(b"\n")
    state = msgspec.json.decode(live, type=state_type)
    # The rules are typed `Any`, so decoding has not checked them.
    msgspec.convert(state.rules, dict[str, int | bool | str | list[str]])
    for name, (keys, pages, rows) in json.loads(archives or b"{}").items():
        if name not in archivable_fields(state_type):
            raise ValueError(f"{name} has no archive")
        archive = Archive(str(keys), {int(page): str(it) for page, it in pages.items()}, int(rows))
        setattr(state, name, ArchivedTable(state_type, name, getattr(state, name), archive))
    return state


def newly_retired(state: State) -> int:
    """How many more characters are retired, or have no stats, than when the state was last packed."""
    roster = state.roster
    if not isinstance(roster, ArchivedTable):
        return sum(it.is_offstage and not it.absent for it in roster.values())
    playing = sum(it.absent or not it.is_offstage for it in roster.rows.values())
    return len(roster) - playing - roster.archive.rows


def archive_size(state: State) -> int:
    """About how many bytes the retired take in a snapshot."""
    if not isinstance(state.roster, ArchivedTable):
        return 0
    tables = (getattr(state, name) for name in archivable_fields(type(state)))
    return sum(it.archive.size for it in tables if isinstance(it, ArchivedTable))


def _live_part(state: State) -> bytes:
    plain = copy(state)
    for name in archivable_fields(type(state)):
        setattr(plain, name, loaded(getattr(state, name)))
    return msgspec.json.encode(plain)
