"""What a game system puts on the page. `cli/<system>/forms.py` defines `KIT`.

A form only spells a command line, so the verb's own grammar and rules check whatever is typed into it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from cli.verbs.verb import Verb
from ledger.errors import Malformed
from ledger.grammar import Param
from projections.document import Block, Cell
from projections.view import View


class Field(NamedTuple):
    """`key` is an option's flag or an argument's place. A `rare` field is folded away until it is wanted."""

    label: str
    key: str | int
    hint: str = ""
    number: bool = False
    rare: bool = False
    optional: bool = False

    @property
    def name(self) -> str:
        return f"arg{self.key}" if isinstance(self.key, int) else self.key.lstrip("-")

    def param(self, verb: Verb) -> Param:
        if isinstance(self.key, int):
            return [param for param in verb.params if param.positional][self.key]
        return {param.option: param for param in verb.params if not param.positional}[self.key]

    def required(self, verb: Verb) -> bool:
        return not self.optional and (isinstance(self.key, int) or self.param(verb).required)


class Form(NamedTuple):
    """Without fields it is a single button."""

    title: str
    verb: str
    fields: Sequence[Field] = ()

    @property
    def name(self) -> str:
        return self.verb.replace(" ", "-")

    def words(self, verb: Verb, typed: Mapping[str, str]) -> list[str]:
        """The words after the verb. Nothing typed can become an option."""
        options, arguments = [], []
        for field in self.fields:
            param, text = field.param(verb), typed.get(field.name, "").strip()
            if not text and field.required(verb):
                raise Malformed(f'Fill in "{field.label}".')
            parts = [part.strip() for part in (text.splitlines() if param.many else [text]) if part.strip()]
            if param.positional:
                arguments += parts
            else:
                options += [param.option if param.switch else f"{param.option}={part}" for part in parts]
        return [*options, *["--dry-run"] * ("preview" in typed), "--", *arguments]


class Ladder(NamedTuple):
    """Steps towards a goal. `steps` holds the tone of each, of which `done` have been climbed."""

    name: str
    done: int
    steps: Sequence[str]
    caption: Cell


class Choice(NamedTuple):
    """A button for something that the table is waiting on. `typed` fills in the form of `verb`."""

    title: str
    verb: str
    typed: Mapping[str, str]


class Kit(NamedTuple):
    forms: Sequence[Form]
    # A player's verbs, each with the options allowed. The first argument must be their own character.
    player_verbs: Mapping[str, Sequence[str]]
    # What the named things other than characters are called.
    things: str
    # What a character's page shows beside the sheet and the statement.
    panels: Callable[[View[Any], str], Iterable[Block]] = lambda view, who: ()
    ladders: Callable[[View[Any], str], Iterable[Ladder]] = lambda view, who: ()
    choices: Callable[[View[Any], str], Iterable[Choice]] = lambda view, who: ()
    # What is too long for that page, and has one of its own.
    history: Callable[[View[Any], str], Iterable[Block]] | None = None
    # Why a player may not use one of their verbs just now, if there is a reason.
    objection: Callable[[View[Any], str, str], str] = lambda view, who, verb: ""


WHO = Field("Who", 0)
DICE = Field("Real dice", "--dice", "Blank rolls for you")
NOTE = Field("Note", "--note", rare=True)
SECRET = Field("Secret", "--secret", rare=True)
REMARKS = (NOTE, SECRET)
NEWCOMER = (Field("Name", 0), Field("Player", "--player"))
NPC = Field("NPC", "--npc")
AMOUNT_AND_REASON = (WHO, Field("Amount", 1, number=True), Field("Reason", 2))

COMMON = (
    Form("Story note", "note", (Field("What happened", 0), SECRET)),
    Form(
        "Start session",
        "session start",
        (Field("Title", 0, optional=True), Field("Absent", "--absent", "Names, with commas")),
    ),
    Form("End session", "session end", (NOTE,)),
    Form("Undo", "undo"),
    Form("Redo", "redo"),
)


@cache
def kit_of(system: str) -> Kit:
    kit: Kit = import_module(f"cli.{system}.forms").KIT
    return kit._replace(forms=(*kit.forms, *COMMON))
