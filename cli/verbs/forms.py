"""What a game system puts on the page."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from cli.verbs.verb import Verb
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


class Ladder(NamedTuple):
    """Steps towards a goal. `steps` holds the tone of each, of which `done` have been climbed."""

    name: str
    done: int
    steps: Sequence[str]
    caption: Cell


class Kit(NamedTuple):
    forms: Sequence[Form]
    # What the named things other than characters are called.
    things: str
    # What a character's page shows beside the sheet and the statement.
    panels: Callable[[View[Any], str], Iterable[Block]] = lambda view, who: ()
    ladders: Callable[[View[Any], str], Iterable[Ladder]] = lambda view, who: ()
    # What is too long for that page, and has one of its own.
    history: Callable[[View[Any], str], Iterable[Block]] | None = None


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
