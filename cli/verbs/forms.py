"""A verb as a form with plain labels, made from its declaration, and a game's share of the sheet page."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, get_args

from pydantic.fields import FieldInfo

from cli.verbs.verb import WriteVerb
from ledger.grammar import Param
from ledger.spans import FieldName, spans_of
from projections.document import Block, Cell
from projections.view import View

# Options of every write that a form has no use for.
_NOT_ASKED = ("json", "dry_run", "key")
# Help that speaks of flags, verbs to type or placeholders such as N is for a terminal.
_FOR_A_TERMINAL = re.compile(r"--|`|\b(?!NPCs?\b|[A-Z]{2}\b|A\b)[A-Z]+\b")


class Part(NamedTuple):
    """One input for a piece of a value. `written` is the piece as a line has it, with {} for what was given."""

    label: str
    written: str = "{}"
    # Values with their labels. Without any, it is typed.
    choices: Sequence[tuple[str, str]] = ()
    # The label of a last choice, which lets any other value be typed.
    other: str = ""
    number: bool = False
    # Once the rest of its row is filled in, an empty one is refused if `needed`, or stands for `otherwise`.
    needed: bool = False
    otherwise: str = ""


class Parts(NamedTuple):
    """Inputs that spare a form's reader the syntax of a field. `of` is given the character concerned, if known.

    In a field of many values, each row is one, and `another` labels the button that adds a row. Without that
    there is one row, and each of its parts is a value.
    """

    of: Callable[[View[Any], str | None], Sequence[Part]]
    another: str = ""
    hint: str = ""


class Wording(NamedTuple):
    """A field's words, where its name and help will not do. An option is folded away unless it is `usual`.

    The page asks for its `parts`, if it has any. `hint` is then for where it has to be typed whole.
    """

    label: str
    hint: str = ""
    usual: bool = False
    parts: Parts | None = None


class Field(NamedTuple):
    param: Param
    label: str
    hint: str
    usual: bool
    # Whether it takes only digits, as from a keypad.
    number: bool
    parts: Parts | None = None


FIELDS = {
    "name": Wording("Who"),
    "dice": Wording("Real dice", "Faces, with commas between. 00 is 100."),
    "by": Wording("Recorded by"),
    "note": Wording("Note"),
    "npc": Wording("One of the Judge's", "Not in the party, and hidden from players."),
    "pc": Wording("A player's character"),
    "for_session": Wording("Earlier session", "File it under that session's number."),
    "settings": Wording("Settings", "One a line, such as dice=ask."),
    "character add.name": Wording("Name"),
    "character add.player": Wording("Player", usual=True),
    "character add.like": Wording("Same sheet as"),
    "character add.count": Wording("How many", "They are numbered, and their name means them all."),
    "character edit.note": Wording("Why", usual=True),
    "character rename.old": Wording("Who"),
    "character rename.new": Wording("New name"),
    "check.values": Wording("Values on paper", "One a line, such as health=80."),
    "correct.amount": Wording("What it should have been"),
    "correct.name": Wording("Only for"),
    "decline.note": Wording("Why", "Only that player reads it.", usual=True),
    "dice.notation": Wording("Dice", "Such as 2d6+3."),
    "downtime.count": Wording("Weeks"),
    "goal.what": Wording("Saving for"),
    "goal.drop": Wording("Give up the goal"),
    "mark.name": Wording("Name"),
    "note.text": Wording("What happened"),
    "note.secret": Wording("Secret", usual=True),
    "request.asked": Wording("What they ask for", "A command, such as: award Ada 20 teamwork"),
    "reword.text": Wording("New words"),
    "session start.absent": Wording("Absent tonight", usual=True),
    "thread open.due": Wording("Due in", 'Game time, such as "3 days".', usual=True),
    "thread open.promise": Wording("Promised by", usual=True),
    "thread close.title": Wording("Thread"),
    "thread note.title": Wording("Thread"),
    "thread note.text": Wording("What happened"),
    "wait.count": Wording("How many"),
}
TITLES = {
    "character add": "Add a character",
    "character edit": "Edit a sheet",
    "character rename": "Rename",
    "character retire": "Retire",
    "character return": "Bring back",
    "check": "Compare with paper",
    "dice": "Roll any dice",
    "hide": "Hide an entry",
    "mark": "Name this moment",
    "note": "Story note",
    "reveal": "Reveal an entry",
    "revert": "Strike an entry",
    "rules set": "Set a house rule",
    "session edit": "Edit a session",
    "session end": "End session",
    "session start": "Start session",
    "thread close": "Close a thread",
    "thread note": "Add to a thread",
    "thread open": "Open a thread",
    "turn": "Next turn",
    "wait": "Let time pass",
}


def title_of(verb: str, own: Mapping[str, str]) -> str:
    """What a button calls a verb. `own` are the game's titles. Otherwise `pool join` is "Join pool"."""
    return own.get(verb) or TITLES.get(verb) or " ".join(reversed(verb.split())).capitalize()


def choices_of(values: Iterable[object]) -> list[tuple[str, str]]:
    """Each value with its label, which for `throwing-edged` is "Throwing edged"."""
    return [(it, it[:1].upper() + it[1:].replace("-", " ")) for it in map(str, values)]


def fields_of(verb: WriteVerb, own: Mapping[str, Wording]) -> list[Field]:
    """What people may fill in, arguments first. A parameter without help is for imports and journals."""
    asked = [it for it in verb.params if (it.positional or it.help) and it.name not in _NOT_ASKED]
    fields = [_field(verb, it, own) for it in asked]
    # Of the options, the usual ones come first, in the order that the game words them.
    usual = [name.rpartition(".")[2] for name, it in own.items() if it.usual and _is_for(verb, name)]
    places = {name: place for place, name in enumerate(usual)}
    arguments = [it for it in fields if it.param.positional]
    options = (it for it in fields if not it.param.positional)
    return [*arguments, *sorted(options, key=lambda it: places.get(it.param.name, len(places)))]


def worded(sentence: str, labels: Mapping[str, str]) -> str:
    """A refusal's or an advice's words, with each field under its label."""
    return "".join(
        labels.get(span, span) if isinstance(span, FieldName) else span for span in spans_of(sentence)
    )


def plain(text: str) -> str:
    """The sentences of a help text that make sense away from a terminal."""
    return " ".join(it for it in re.split(r"(?<=\.) ", text) if not _FOR_A_TERMINAL.search(it))


def _is_for(verb: WriteVerb, key: str) -> bool:
    return key.rpartition(".")[0] in ("", verb.name)


def _field(verb: WriteVerb, param: Param, own: Mapping[str, Wording]) -> Field:
    names = (f"{verb.name}.{param.name}", param.name)
    wording = next((table[it] for it in names for table in (own, FIELDS) if it in table), None)
    if wording is None or (wording is FIELDS["name"] and not param.refers):
        wording = Wording(param.name.replace("_", " ").capitalize())
    declared = verb.command.model_fields.get(param.name)
    return Field(
        param,
        wording.label,
        wording.hint or plain(param.help),
        wording.usual or param.positional or param.required,
        declared is not None and _types_in(declared.annotation) == {int} and not _may_be_negative(declared),
        wording.parts,
    )


def _may_be_negative(declared: FieldInfo) -> bool:
    return any(getattr(it, "ge", 0) < 0 for it in declared.metadata)


def _types_in(annotation: object) -> set[object]:
    inner = {it for arg in get_args(annotation) for it in _types_in(arg)}
    return {annotation} if annotation in (int, str, bool) else inner


class Ladder(NamedTuple):
    """Steps towards a goal. `steps` holds the tone of each, of which `done` have been climbed."""

    name: str
    done: int
    steps: Sequence[str]
    caption: Cell


class Kit(NamedTuple):
    """What a game adds to the pages that show its sheets."""

    # What the named things other than characters are called.
    things: str
    # What a character's page shows beside the sheet and the statement.
    panels: Callable[[View[Any], str], Iterable[Block]] = lambda view, who: ()
    ladders: Callable[[View[Any], str], Iterable[Ladder]] = lambda view, who: ()
    # What is too long for that page, and has one of its own.
    history: Callable[[View[Any], str], Iterable[Block]] | None = None
