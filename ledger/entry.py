"""An entry: one command with its dice and events, as hash-chained JSON. docs/format.md describes it."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple, Protocol, TypeVar

from pydantic import ValidationError
from pydantic_core import SchemaValidator, to_json
from pydantic_core import core_schema as schema

from ledger.errors import Damaged, LedgerError, StoreError
from ledger.event import Event, Frozen
from ledger.model.dice import Die
from ledger.names import ID, Names
from ledger.release import FORMAT, RELEASE

AMENDING = ("undo", "redo", "revert")
SKIPPED = "command_skipped"
MATCHED = "command_matched"
REQUEST = "request"
# Begins the `origin` of an entry that a merge brought in.
MERGED = "merged:"
LARGEST_ENTRY = 8_000_000
_HASH_KEY = b',"hash":"'
_TAIL = len(_HASH_KEY) + 64 + len(b'"}')
_TEXTS = ("by", "note", "key", "origin", "salt")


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
        return any(event.kind in (SKIPPED, MATCHED) for event in self.events)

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
        fields = {name: value for name, value in self.command.items() if name != "verb"}
        try:
            return system.commands[self.verb].model_validate(fields)
        except (KeyError, LedgerError):
            raise too_new(self.number, f'a command "{self.verb}" in a form') from None

    def ids_in(self, fields: Iterable[str]) -> list[str]:
        """The ids that these fields of the command hold."""
        return list(dict.fromkeys(_ids_in([self.command.get(name) for name in fields])))

    def tags(self) -> set[str]:
        """The terms under which the index lists it."""
        tags = {f"day:{self.day}"}
        for who in self.names:
            tags.add(f"who:{who}")
            if self.secret:
                tags.add(f"secret:{who}")
        for event in self.events:
            tags.update(event.tags())
            if event.plain_sight:
                tags.update(f"seen:{who}" for who in event.involves())
        if not self.secret:
            tags.update(f"named:{who}" for who in self.ids_in(self.command))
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
_BLANK = dict.fromkeys(Entry._fields) | Entry._field_defaults


def _ids_in(value: object) -> Iterator[str]:
    if isinstance(value, list):
        for inner in value:
            yield from _ids_in(inner)
    elif isinstance(value, str) and "@" in value:
        yield from filter(ID.fullmatch, value.rsplit("=", 1))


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
        fields: dict[str, Any] = _envelope().validate_json(raw)
    except ValidationError as error:
        unknown = [fault["loc"][-1] for fault in error.errors() if fault["type"] == "extra_forbidden"]
        fault = too_new(number, f'a field "{unknown[0]}"') if unknown else Damaged(number, "is not an entry")
        raise _unreadable(raw, number, fault) from None
    if fields["number"] != number:
        raise Damaged(number, f"is out of place: entry {fields['number']} stands where it should be")
    if not isinstance(fields["command"].get("verb"), str):
        raise Damaged(number, "has no command")
    return fields


def decode(raw: bytes, number: int, event_types: Mapping[str, type[Event]]) -> Entry:
    """The entry in `raw`, which must be entry `number` and hold only events of the given kinds."""
    fields = envelope(raw, number)
    events = []
    for stored in fields["events"]:
        kind = stored.pop("kind", None)
        try:
            events.append(event_types[kind].__pydantic_validator__.validate_python(stored))
        except (KeyError, TypeError, ValidationError):
            raise too_new(number, f'an event "{kind}" of a kind or form') from None
    fields["events"] = tuple(events)
    if "dice" in fields:
        fields["dice"] = tuple(Die(**die) for die in fields["dice"])
    fields["raw"] = raw
    return Entry._make((_BLANK | fields).values())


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


@cache
def _envelope() -> SchemaValidator:
    # Written as a core schema because generating it from a class would add to every command's start.
    def record(required: dict[str, Any], optional: dict[str, Any]) -> schema.CoreSchema:
        fields = {name: schema.typed_dict_field(kind) for name, kind in required.items()}
        fields |= {name: schema.typed_dict_field(kind, required=False) for name, kind in optional.items()}
        return schema.typed_dict_schema(fields, extra_behavior="forbid")

    text, whole, flag = schema.str_schema(), schema.int_schema(strict=True), schema.bool_schema(strict=True)
    die = record(
        {"sides": whole, "face": whole, "purpose": text, "source": text}, {"who": text, "secret": flag}
    )
    required = dict.fromkeys(("release", "campaign", "time", "day", "prev", "hash"), text) | {
        "format": schema.literal_schema([FORMAT]),
        "number": whole,
        "command": schema.dict_schema(),
        "events": schema.list_schema(schema.dict_schema()),
    }
    optional = dict.fromkeys(_TEXTS, text) | {
        "session": whole,
        "batch": whole,
        "secret": flag,
        "names": schema.dict_schema(text, text),
        "dice": schema.list_schema(die),
    }
    return SchemaValidator(record(required, optional), {"cache_strings": "keys"})
