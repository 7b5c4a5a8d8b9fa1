"""An entry as players see it.

It hides causes, dice, the seed, NPCs' sheets, secret names and features, whoever is unknown, and the words of what
is struck. It does not hide entry numbers, or changes to the numbers on players' sheets.
"""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from msgspec import structs
from pydantic import BaseModel

from ledger.command import Command, params
from ledger.common.amending.secrecy import EntryHidden
from ledger.common.amending.strikes import Amended
from ledger.common.characters import CharacterRenamed
from ledger.common.clock import TimePassed
from ledger.common.sessions import SessionEdited
from ledger.entry import REQUEST, Entry
from ledger.event import Event, Personal
from ledger.features import DROPS
from ledger.names import ID, SOMEONE, created_in
from ledger.story.threads import ThreadClosed, ThreadEvent, ThreadNoted
from ledger.story.wording import Reworded, latest_wording, wording_of
from projections.redaction.features import unknown_features
from projections.redaction.game import secrecy_of
from projections.redaction.knowledge import NOBODY, Knowledge

SECRET = "secret"
# The fields of events that hold names and words as they were typed.
_WORDS = frozenset(("text", "title", "words", "what", "detail", "name", "new", "key"))


def redact(entry: Entry, known: Knowledge) -> Entry:
    return _redacted(entry, known, known.is_struck(entry.number))


def known_title(thread: int, known: Knowledge) -> str:
    """A thread's title as it was last worded for this reader."""
    return latest_wording(known.rewordings(thread)) or wording_of(known.today.entry(thread))[1]


def _redacted(entry: Entry, known: Knowledge, struck: bool) -> Entry:
    system, number = known.history.system, entry.number
    game = secrecy_of(system.name)
    entry, audience = game.as_seen(entry, known), known.audience(entry)
    secret = not audience.includes(known.hero)
    sequels = () if secret else game.sequels(entry, known)
    secret = secret or 0 < len(sequels) == len(entry.events)
    mentioned = known.mentions(entry)
    actual = {**mentioned, **entry.names}
    public = {who: known.name(who, name, number) for who, name in actual.items() if known.knows(who, number)}
    unknown = actual.keys() - public.keys()
    unheard = unknown_features(entry, known, told=not (secret or struck))
    # A struck entry may be a secret that was typed in public, so if it has words it is shown as a secret is.
    causeless = secret or (struck and (bool(unheard) or any(map(_has_words, entry.events))))
    events = []
    for place, event in enumerate(entry.events):
        shown = event.without_cause() if causeless or event.secret or place in sequels else event
        shown = shown and (shown.without_features(unheard[place]) if place in unheard else shown)
        shown = shown and (shown.without_reason() if struck else shown)
        shown = shown and shown.without_sheets(known.hides)
        if shown and not (unknown and isinstance(shown, Personal) and shown.who in unknown):
            events.append(shown)
    if len(events) < len(entry.events):
        events = _with_time_joined(events)
    dice = [die for die in entry.dice if not (causeless or die.secret or (die.who and known.hides(die.who)))]
    command, names, note = entry.command, entry.names, entry.note
    if public != actual:
        reworded = _rewording(actual, public, known)
        events, command = reworded(events), reworded(command)
        dice = [structs.replace(die, purpose=reworded(die.purpose)) for die in dice]
        names = {who: public[who] for who in names if who in public}
    events = [_in_known_words(event, entry, known) for event in events]
    if "title" in command and (noted := [event for event in events if isinstance(event, ThreadEvent)]):
        command = {**command, "title": noted[0].title}
    if unheard:
        named = _involved(events)
        names = {who: name for who, name in names.items() if who in named or who in mentioned}
    if sheetless := set(filter(known.hides, entry.names)):
        # That someone was touched unseen and in passing, as by the clock, must not change how the command shows.
        passing = actual.keys() if entry.events_of(TimePassed) else unknown
        unseen = {*passing, *_involved([entry.events[place] for place in unheard])} - mentioned.keys()
        bystanders = {who for who in unseen & sheetless if created_in(who) != number}
        if bystanders - unknown:
            bystanders -= _involved(events) - unknown
            names = {who: name for who, name in names.items() if who not in bystanders}
        sheetless -= bystanders
    # The command that takes a secret off a sheet names it.
    drops_a_secret = unheard and any(_drops(entry.events[place], mentioned) for place in unheard)
    if causeless or drops_a_secret or entry.skipped or sheetless:
        named = _involved(events)
        names = {who: name for who, name in names.items() if who in named}
        command = {"verb": SECRET if secret and not entry.amends else entry.verb}
        note = note if named and not (secret or struck) else ""
    else:
        if struck:
            command, note = _without_free_text(command, system.commands[entry.verb]), ""
        if note and any(_tells_nothing(known.today.entry(target), known) for target in _targets(entry)):
            note = ""
        if (declared := system.commands.get(entry.verb)) and (private := declared.secret_fields):
            note = "" if any(map(command.get, declared.hiding_the_note)) else note
            command = {name: value for name, value in command.items() if name not in private}
    # Built field by field, so that one which nobody has thought about is left out.
    return Entry(
        campaign=entry.campaign,
        number=number,
        time=entry.time,
        day=entry.day,
        command=command,
        events=tuple(events),
        prev=entry.prev,
        dice=tuple(dice),
        names=names,
        session=entry.session,
        by="" if secret else entry.by,
        note=note,
        batch=entry.batch,
        # It tells a slip from a request that the player sent.
        origin=entry.imported_row if entry.verb == REQUEST and not secret else "",
        secret=secret,
        # Who else was told is not theirs to know.
        whisper=(known.hero,) if known.hero and audience.secret and not secret else (),
        format=entry.format,
        release=entry.release,
        hash=entry.hash,
    )


def _with_time_joined(events: list[Event]) -> list[Event]:
    """A wait pauses for whatever falls due. A pause for which players see no cause would tell of one."""
    joined: list[Event] = []
    for event in events:
        if joined and isinstance(event, TimePassed) and isinstance(last := joined[-1], TimePassed):
            joined[-1] = event.model_copy(update={"seconds": last.seconds + event.seconds})
        else:
            joined.append(event)
    return joined


def _targets(entry: Entry) -> Iterator[int]:
    """The entries that this one strikes, restores or hides. Its note is about them."""
    for event in entry.events:
        if isinstance(event, Amended):
            yield from event.numbers
        elif isinstance(event, EntryHidden):
            yield event.entry


def _tells_nothing(entry: Entry, known: Knowledge) -> bool:
    if entry.amends:
        return any(_tells_nothing(known.today.entry(target), known) for target in _targets(entry))
    shown = _redacted(entry, known, struck=False)
    return shown.secret or not shown.events


def _involved(events: list[Event]) -> set[str]:
    return {who for event in events for who in event.involves()}


def _has_words(event: Event) -> bool:
    """Whether it holds what someone typed, other than a reason or the name of something on a sheet."""
    return any(
        words for field, words in event if field in _WORDS and not (field == "name" and event.features())
    )


def _without_free_text(stored: dict[str, Any], command: type[Command]) -> dict[str, Any]:
    free = {param.name for param in params(command) if not (param.refers or param.choices)}
    return {name: "" if name in free and isinstance(value, str) else value for name, value in stored.items()}


def _drops(event: Event, whose: Container[str]) -> bool:
    return any(feature.act == DROPS for feature in event.features()) and event.involves()[0] in whose


def _in_known_words(event: Event, entry: Entry, known: Knowledge) -> Event:
    """An event may repeat a name that was secret, or a title that has been reworded."""
    if isinstance(event, CharacterRenamed):
        return event.model_copy(update={"old": known.name(event.who, event.old, entry.number - 1)})
    if isinstance(event, ThreadNoted | ThreadClosed) and event.thread in known.today.state.reworded:
        return event.model_copy(update={"title": known_title(event.thread, known)})
    if isinstance(event, SessionEdited) and entry.events_of(Reworded):
        return event.model_copy(update={"title": known.session_title(event.number)})
    return event


def _rewording(
    actual: Mapping[str, str], public: Mapping[str, str], known: Knowledge
) -> Callable[[Any], Any]:
    """Replaces secret names, which rules write into reasons, and the ids of the unknown, anywhere in a value."""
    unknown = [who for who in actual if who not in public]
    words = dict.fromkeys(filter(None, map(known.group_of, unknown)), SOMEONE) | dict.fromkeys(
        unknown, NOBODY
    )
    # A public name stands for itself, so that a secret name within it is left alone.
    words |= {name: public.get(who, SOMEONE) for who, name in actual.items()}
    spellings = "|".join(re.escape(word) for word in sorted(words, key=len, reverse=True))
    pattern = re.compile(rf"(?<!\w)(?:{ID.pattern}|{spellings})(?!\w)")

    def reworded(value: Any) -> Any:
        if isinstance(value, str):
            # Reworded text has a type of its own, which must last.
            return type(value)(pattern.sub(lambda found: words.get(found[0], found[0]), value))
        if isinstance(value, BaseModel):
            return value.model_copy(update={name: reworded(inner) for name, inner in value})
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{it.name: reworded(getattr(value, it.name)) for it in fields(value)})
        if isinstance(value, dict):
            return {name: reworded(inner) for name, inner in value.items()}
        return type(value)(map(reworded, value)) if type(value) in (tuple, list) else value

    return reworded
