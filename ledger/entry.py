"""An entry: one command with its dice and events, as hash-chained JSON. docs/format.md describes it."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple, Protocol, TypeVar

from pydantic import ValidationError
from pydantic_core import from_json, to_json

from ledger.errors import Damaged, LedgerError, StoreError
from ledger.event import Event, Frozen
from ledger.model.accounts import Transfer
from ledger.model.dice import Die
from ledger.names import Names, ids_among
from ledger.release import FORMAT, RELEASE

AMENDING = ("undo", "redo", "revert")
SKIPPED = "command_skipped"
MATCHED = "command_matched"
REQUEST = "request"
# The tag of an entry that holds any event but a transfer. The others only move amounts between accounts.
OTHER_EVENTS = "events:other"
# Begins the `origin` of an entry that a merge brought in.
MERGED = "merged:"
_NOT_CARRIED_OUT = frozenset((SKIPPED, MATCHED))
_KIND = attrgetter("kind")
LARGEST_ENTRY = 8_000_000
_HASH_KEY = b',"hash":"'
_TAIL = len(_HASH_KEY) + 64 + len(b'"}')
_TEXTS = ("by", "note", "key", "origin", "salt")
_NO_NAMES: Mapping[str, str] = {}
# The JSON types of the required fields of each stored record, then of its optional ones.
_LAYOUTS: dict[str, tuple[dict[str, type], dict[str, type]]] = {
    "entry": (
        dict.fromkeys(("release", "campaign", "time", "day", "prev", "hash"), str)
        | {"format": int, "number": int, "command": dict, "events": list},
        dict.fromkeys(_TEXTS, str)
        | {"session": int, "batch": int, "secret": bool, "names": dict, "dice": list},
    ),
    "die": ({"sides": int, "face": int, "purpose": str, "source": str}, {"who": str, "secret": bool}),
}


C_co = TypeVar("C_co", bound=Frozen, covariant=True)


class CommandRegistry(Protocol[C_co]):
    """Command classes by verb, as a game system holds them."""

    @property
    def commands(self) -> Mapping[str, type[C_co]]: ...


class Entry(NamedTuple):
    """One stored command. `raw` holds its exact bytes, and `prev` the hash of the entry before it."""

    campaign: str
    number: int
    time: str
    day: str
    command: dict[str, Any]
    events: tuple[Event, ...]
    prev: str = ""
    dice: tuple[Die, ...] = ()
    names: Mapping[str, str] = {}
    session: int | None = None
    by: str = ""
    note: str = ""
    key: str = ""
    batch: int | None = None
    origin: str = ""
    secret: bool = False
    salt: str = ""
    format: int = FORMAT
    release: str = RELEASE
    hash: str = ""
    raw: bytes = b""

    @property
    def verb(self) -> str:
        verb: str = self.command["verb"]
        return verb

    @property
    def amends(self) -> bool:
        """Whether it strikes or restores other entries."""
        return self.command["verb"] in AMENDING

    @property
    def skipped(self) -> bool:
        """Whether a fork or a merge kept the command without carrying it out."""
        return not _NOT_CARRIED_OUT.isdisjoint(map(_KIND, self.events))

    @property
    def merged_from(self) -> str:
        """If a merge brought it in, the seal that it had in the copy where it was first written."""
        return self.origin.partition(" ")[0].removeprefix(MERGED) if self.origin.startswith(MERGED) else ""

    @property
    def imported_row(self) -> str:
        """If an import wrote it, in this copy or another, the identity of its row."""
        return self.origin.partition(" ")[2] if self.origin.startswith(MERGED) else self.origin

    @property
    def private_to(self) -> str:
        """The one hero whose player may read it, if it is kept from the others."""
        return self.events[0].private_to() if self.events else ""

    @property
    def seal(self) -> str:
        return f"{self.number}:{self.hash}"

    @property
    def names_then(self) -> Names:
        """The names of those involved, as they were when it was written."""
        return Names(self.names)

    def parsed_command(self, system: CommandRegistry[C_co]) -> C_co:
        """The stored command as an instance of its class."""
        fields = self.command.copy()
        try:
            return system.commands[fields.pop("verb")](**fields)
        except (KeyError, LedgerError):
            raise too_new(self.number, f'a command "{self.verb}" in a form') from None

    def ids_in(self, fields: Iterable[str]) -> list[str]:
        """The ids that these fields of the command hold."""
        return list(dict.fromkeys(ids_among(map(self.command.get, fields))))

    def tags(self) -> set[str]:
        """The terms under which the index lists it."""
        tags = {f"day:{self.day}"}
        for who in self.names:
            tags.add(f"who:{who}")
            if self.secret:
                tags.add(f"secret:{who}")
        for event in self.events:
            tags.update(event.tags())
            if not isinstance(event, Transfer):
                tags.add(OTHER_EVENTS)
                if event.plain_sight:
                    tags.update(f"seen:{who}" for who in event.involves())
        if not self.secret:
            for who in ids_among(self.command.values()):
                tags.add(f"named:{who}")
        if self.session is not None:
            tags.add(f"session:{self.session}")
        if self.key:
            tags.add(f"key:{self.key}")
        if self.origin and self.imported_row:
            tags.add(f"origin:{self.imported_row}")
        return tags

    def sealed(self) -> "Entry":
        """The entry with its stored bytes and their hash."""
        body: dict[str, Any] = {
            "format": self.format,
            "release": self.release,
            "campaign": self.campaign,
            "number": self.number,
            "time": self.time,
            "day": self.day,
        }
        for name in ("session", "batch", "secret", *_TEXTS, "names"):
            if (value := getattr(self, name)) or (name == "session" and value == 0):
                body[name] = value
        body["command"] = self.command
        if self.dice:
            body["dice"] = [
                {name: value for name, value in die._asdict().items() if value} for die in self.dice
            ]
        body["events"] = [
            {"kind": event.kind, **event.model_dump(exclude_defaults=True)} for event in self.events
        ]
        body["prev"] = self.prev
        hashed = to_json(body)[:-1]
        digest = hashlib.sha256(hashed).hexdigest()
        return self._replace(hash=digest, raw=hashed + _HASH_KEY + digest.encode() + b'"}')


# Filling this in is several times faster than passing keywords that were read from JSON.
_BLANK: dict[str, Any] = dict.fromkeys(Entry._fields) | Entry._field_defaults


def too_new(number: int, what: str) -> StoreError:
    return StoreError(
        f"Entry {number} has {what} that karmaledger {RELEASE} does not know.",
        "A newer release wrote it: upgrade karmaledger to open this campaign.",
    )


def stored_hash(raw: bytes) -> str:
    return raw[-66:-2].decode(errors="replace")


def envelope(raw: bytes, number: int) -> dict[str, Any]:
    """An entry's fields, once its bytes are known to be those that were hashed."""
    digest = hashlib.sha256(raw[:-_TAIL]).hexdigest()
    if raw[-_TAIL:] != _HASH_KEY + digest.encode() + b'"}':
        raise _unreadable(
            raw, number, Damaged(number, "was changed after it was written: its hash does not match")
        )
    try:
        fields: dict[str, Any] = from_json(raw)
        _check_record(fields)
    except _UnknownField as unknown:
        raise _unreadable(raw, number, too_new(number, f'a field "{unknown}"')) from None
    except ValueError:
        raise _unreadable(raw, number, Damaged(number, "is not an entry")) from None
    if fields["number"] != number:
        raise Damaged(number, f"is out of place: entry {fields['number']} stands where it should be")
    if not isinstance(fields["command"].get("verb"), str):
        raise Damaged(number, "has no command")
    return fields


def decode(raw: bytes, number: int, event_types: Mapping[str, type[Event]]) -> Entry:
    """The entry in `raw`, which must be entry `number` and hold only events of the given kinds."""
    fields = _BLANK | envelope(raw, number)
    events = []
    for stored in fields["events"]:
        kind = stored.pop("kind", None)
        try:
            events.append(event_types[kind].__pydantic_validator__.validate_python(stored))
        except (KeyError, TypeError, ValidationError):
            raise too_new(number, f'an event "{kind}" of a kind or form') from None
    fields["events"] = tuple(events)
    if fields["dice"] != ():
        fields["dice"] = tuple([Die(**die) for die in fields["dice"]])
    fields["raw"] = raw
    return tuple.__new__(Entry, fields.values())


def _unreadable(raw: bytes, number: int, otherwise: StoreError) -> StoreError:
    """A later format may be hashed or laid out differently, and that is not damage."""
    try:
        version = json.loads(raw)["format"]
    except (ValueError, TypeError, KeyError, RecursionError):
        return otherwise
    return (
        too_new(number, f"format {version}, one")
        if isinstance(version, int) and version > FORMAT
        else otherwise
    )


class _UnknownField(Exception):
    pass


def _check_record(fields: dict[str, Any]) -> None:
    """Raises `ValueError` or `_UnknownField`. Parsing through a pydantic schema instead takes twice as long."""
    _check_layout("entry", *fields, *map(type, fields.values()))
    if fields["format"] != FORMAT:
        raise ValueError("another format")
    for name in fields.get("names", _NO_NAMES).values():
        if type(name) is not str:
            raise ValueError("a name is not text")
    for event in fields["events"]:
        if type(event) is not dict:
            raise ValueError("an event is not an object")
    for die in fields.get("dice", ()):
        if type(die) is not dict:
            raise ValueError("a die is not an object")
        _check_layout("die", *die, *map(type, die.values()))


@lru_cache(maxsize=256)  # A log has only a few layouts, so each is checked once.
def _check_layout(record: str, *keys_then_types: object) -> None:
    required, optional = _LAYOUTS[record]
    half = len(keys_then_types) // 2
    found = dict(zip(keys_then_types[:half], keys_then_types[half:], strict=True))
    expected = required | optional
    for name in found:
        if name not in expected:
            raise _UnknownField(name)
    if not (required.keys() <= found.keys() and found.items() <= expected.items()):
        raise ValueError("a field is missing, or of the wrong type")
