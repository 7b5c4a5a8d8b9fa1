"""An entry: one command with its dice and events, as hash-chained JSON. docs/format.md describes it."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import attrgetter
from typing import Any, NamedTuple, Protocol, TypeVar

import msgspec
from msgspec.structs import asdict, astuple
from pydantic import ValidationError
from pydantic_core import from_json, to_json

from ledger.audience import EVERYONE, JUDGE_ALONE, Audience, whisper_to
from ledger.errors import Damaged, LedgerError, StoreError
from ledger.event import Event, Frozen
from ledger.model.accounts import Transfer
from ledger.model.dice import Die
from ledger.names import Names, created_in, ids_among
from ledger.release import FORMAT, RELEASE

AMENDING = ("undo", "redo", "revert")
SKIPPED = "command_skipped"
MATCHED = "command_matched"
REQUEST = "request"
ACKNOWLEDGE = "acknowledge"
# A player's side of the asking is no step of play: undo and redo pass over it, and it needs no session.
UNPLAYED = (REQUEST, ACKNOWLEDGE)
# These are between the Judge and the hero in their `name`, and need no flag to say so.
ASKING = (*UNPLAYED, "decline")
# The tag of an entry that `holds_secrets`.
SECRETS = "secrets"
# Begins the `origin` of an entry that a merge brought in.
MERGED = "merged:"
# It begins the identity of the note in which a merge keeps an answer.
ANSWER = "answer:"
_NOT_CARRIED_OUT = frozenset((SKIPPED, MATCHED))
_KIND, _SECRET = attrgetter("kind"), attrgetter("secret")
LARGEST_ENTRY = 8_000_000
# pydantic's parser refuses JSON that is nested deeper than this. msgspec has no such limit.
_DEEPEST = 200
# An entry that is shorter has too few brackets for nesting to exhaust the stack.
_LONG_ENTRY = 900
# The length of the last field, which holds the hash of all the bytes before it.
_TAIL = len(',"hash":""}') + 64
_TEXTS = ("by", "note", "key", "origin", "salt")


E = TypeVar("E", bound=Event)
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
    whisper: tuple[str, ...] = ()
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
    def is_answer(self) -> bool:
        """Whether it keeps the Judge's answer to a merge's question, which is no part of the story."""
        return self.merged_from.startswith(ANSWER)

    @property
    def imported_as(self) -> str:
        """The identity of its row. If a person changed what was read, `+` and a digest of that reading follow."""
        return self.origin.partition(" ")[2] if self.origin.startswith(MERGED) else self.origin

    @property
    def imported_row(self) -> str:
        """If an import wrote it, in this copy or another, the identity of its row."""
        return self.origin and self.imported_as.partition("+")[0]

    @property
    def audience(self) -> Audience:
        """Whom it was written for. `History.audience` also knows of `hide` and `reveal`."""
        if self.whisper:
            return Audience(True, self.whisper)
        return JUDGE_ALONE if self.secret else self.widest_audience

    @property
    def widest_audience(self) -> Audience:
        """Whom it is for when it is no secret."""
        asker = self.command["verb"] in ASKING and self.command.get("name")
        return whisper_to(asker) if asker else EVERYONE

    @property
    def holds_secrets(self) -> bool:
        """Whether it was written with anything that is not for everyone."""
        return self.audience.secret or any(map(_SECRET, self.events + self.dice))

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

    def events_of(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    def ids_in(self, fields: Iterable[str]) -> list[str]:
        """The ids that these fields of the command hold."""
        return list(dict.fromkeys(ids_among(filter(None, map(self.command.get, fields)))))

    def tags(self) -> set[str]:
        """The terms under which the index lists it."""
        tags = {SECRETS} if self.holds_secrets else set()
        for who in self.names:
            tags.add(f"who:{who}")
        for event in self.events:
            tags.update(event.tags())
            if self.secret:
                tags.update(event.secret_tags())
            if self.secret and isinstance(event, Transfer):
                tags.update(f"secret books:{who}" for who in event.involves())
            for feature in event.features():
                # An id says which entry made the sheet, so its first features need no tags.
                if created_in(who := event.involves()[0]) != self.number:
                    tags.update(feature.tags(who))
            if event.plain_sight:
                tags.update(f"seen:{who}" for who in event.involves())
        if self.whisper or not self.secret:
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
        for name in ("session", "batch", "secret", "whisper", *_TEXTS, "names"):
            if (value := getattr(self, name)) or (name == "session" and value == 0):
                body[name] = value
        body["command"] = self.command
        if self.dice:
            body["dice"] = [{name: held for name, held in asdict(die).items() if held} for die in self.dice]
        body["events"] = [
            {"kind": event.kind, **event.model_dump(exclude_defaults=True)} for event in self.events
        ]
        body["prev"] = self.prev
        hashed = to_json(body)[:-1]
        raw = hashed + _tail_for(hashed)
        return self._replace(hash=stored_hash(raw), raw=raw)


def events_in(entries: Iterable[Entry], kind: type[E]) -> Iterator[tuple[Entry, E]]:
    """The events of one class, each with its entry."""
    return ((entry, event) for entry in entries for event in entry.events if isinstance(event, kind))


class Envelope(msgspec.Struct, kw_only=True, forbid_unknown_fields=True, gc=False):
    """An entry as it is stored, with its events still as JSON. The fields are those of `Entry`, in its order.

    Every read of the log goes through this, and pydantic takes three times as long over the same checks.
    """

    campaign: str
    number: int
    time: str
    day: str
    command: dict[str, Any]
    events: tuple[dict[str, Any], ...]
    prev: str
    dice: tuple[Die, ...] = ()
    names: dict[str, str] = {}
    session: int | None = None
    by: str = ""
    note: str = ""
    key: str = ""
    batch: int | None = None
    origin: str = ""
    secret: bool = False
    whisper: tuple[str, ...] = ()
    salt: str = ""
    format: int
    release: str
    hash: str


_parse = msgspec.json.Decoder(Envelope).decode
# msgspec tells this fault from the others only by its words.
_UNKNOWN_FIELD = re.compile("Object contains unknown field `(.*?)`", re.DOTALL)
# Given a kind, what makes such an event from its stored fields. It raises `KeyError` for an unknown kind.
EventParsers = Callable[[str], Callable[[dict[str, Any]], Event]]


def too_new(number: int, what: str) -> StoreError:
    return StoreError(
        f"Entry {number} has {what} that karmaledger {RELEASE} does not know.",
        "A newer release wrote it: upgrade karmaledger to open this campaign.",
    )


def _tail_for(hashed: bytes) -> bytes:
    return f',"hash":"{hashlib.sha256(hashed).hexdigest()}"}}'.encode()


def stored_hash(raw: bytes) -> str:
    return raw[-66:-2].decode(errors="replace")


def envelope(raw: bytes, number: int) -> Envelope:
    """An entry's fields, once its bytes are known to be those that were hashed."""
    if not raw.endswith(_tail_for(raw[:-_TAIL])):
        raise _unreadable(
            raw, number, Damaged(number, "was changed after it was written: its hash does not match")
        )
    try:
        if len(raw) > _LONG_ENTRY and raw.count(b"[") + raw.count(b"{") > _DEEPEST:
            from_json(raw)  # Only to check the depth.
        stored = _parse(raw)
        if stored.format != FORMAT:
            raise ValueError("another format")
    except (ValueError, RecursionError) as error:
        if unknown := _UNKNOWN_FIELD.match(str(error)):
            raise _unreadable(raw, number, too_new(number, f'a field "{unknown[1]}"')) from None
        raise _unreadable(raw, number, Damaged(number, "is not an entry")) from None
    if stored.number != number:
        raise Damaged(number, f"is out of place: entry {stored.number} stands where it should be")
    if not isinstance(stored.command.get("verb"), str):
        raise Damaged(number, "has no command")
    return stored


def decode(raw: bytes, number: int, parser_of: EventParsers) -> Entry:
    """The entry in `raw`, which must be entry `number` and hold only events of known kinds."""
    stored: Any = envelope(raw, number)
    events = []
    for fields in stored.events:
        kind = fields.pop("kind", None)
        try:
            events.append(parser_of(kind)(fields))
        except (KeyError, TypeError, ValidationError):
            raise too_new(number, f'an event "{kind}" of a kind or form') from None
    stored.events = tuple(events)
    return tuple.__new__(Entry, (*astuple(stored), raw))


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
