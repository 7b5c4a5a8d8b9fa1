"""A game's controls, as data. The page draws them as buttons, and so could a chat.

A control is a labelled `Suggestion`. Where it holds `TO_FILL`, or lacks a required field, the front end asks for
the rest: with `Controls.to_fill`, or else with a keypad, a list of names or a form, by the field's declaration.
Controls are declared for the Judge. The front end leaves out whatever its reader may not do or ask for.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple

from typing_extensions import TypeVar

from cli.verbs.parts import Parts
from cli.verbs.present import Present
from ledger.advice import Suggestion, suggest
from ledger.entry import Entry
from ledger.event import Event
from ledger.model.state import State
from projections.document import Block, Cell
from projections.view import View

S = TypeVar("S", bound=State, default=State)

# The name of the menu that a character's card opens.
CHARACTER_MENU = "character"


class Opens(NamedTuple):
    """Leads to `Controls.menu`, or without `who` to `Controls.table_menu`."""

    name: str
    who: str = ""
    label: str = ""


class Button(NamedTuple):
    """`detail` is small print under the label. With `form`, the verb's whole form opens before anything is sent."""

    does: Suggestion | Opens
    detail: str = ""
    form: bool = False


class Group(NamedTuple):
    """With a `keypad`, which is the label of a number, each button takes that number for its first blank."""

    title: str
    buttons: Sequence[Button]
    keypad: str = ""


class Option(NamedTuple):
    """Labelled changes to the next button that is pressed, which then lapse.

    A `retry` is for any button, and a tap whose verb lacks its fields is refused. A suggestion with a verb is
    for that verb's buttons alone. Of `several`, any number may be picked, and their tuples are joined.
    `picked` are the changes that start so. A `rare` option is folded away.
    """

    title: str
    changes: Sequence[Suggestion]
    several: bool = False
    picked: Sequence[Suggestion] = ()
    rare: bool = False


class Menu(NamedTuple):
    """If it `rolls`, real dice can be entered first, and its options stand for what is declared before a die.

    `notes` say what the rules will do with a choice, or why one is missing.
    """

    title: str
    groups: Sequence[Group]
    options: Sequence[Option] = ()
    rolls: bool = False
    notes: Sequence[str] = ()


class Place(NamedTuple):
    """Someone in a fight. `notes` are what their card adds to its usual figures."""

    who: str
    notes: Sequence[Cell] = ()
    down: bool = False


class Lineup(NamedTuple):
    """A fight: its titled runs of fighters, in the order that they act."""

    title: str
    runs: Sequence[tuple[str, Sequence[Place]]]
    buttons: Sequence[Button] = ()


class Band(NamedTuple):
    """The totals from `low` to `high` give this result. `tone` is white, green, yellow, red, good or bad."""

    label: str
    low: int
    high: int
    tone: str


class Reading(NamedTuple):
    """A roll on its scale. `die` is what fell, and `total` what it came to.

    `working` says how. It is drawn in place of the lines that tell its `event`.
    """

    event: Event
    title: str
    die: int
    total: int
    verdict: str
    bands: Sequence[Band] = ()
    working: str = ""


class Ladder(NamedTuple):
    """Steps towards a goal. `steps` holds the tone of each, of which `done` have been climbed."""

    name: str
    done: int
    steps: Sequence[str]
    caption: Cell


class Controls(Generic[S]):
    """`cli/<system>/controls` defines one. With these defaults, every verb still has its form."""

    # The columns of a card (`Lens.glance`) that open a menu of their own, with that menu's name.
    gauges: ClassVar[Mapping[str, str]] = {}
    # The inputs for a field with syntax, under the name that its `Param` gives them.
    parts: ClassVar[Mapping[str, Parts]] = {}
    # By verb, the values on which the form of an edit opens.
    present: ClassVar[Mapping[str, Present]] = {}
    # How a form explains real dice.
    faces: ClassVar[str] = "Faces, with commas between. 00 is 100."
    # The verbs that make a check which is due. Their buttons come with a keypad for a real die.
    checks: ClassVar[tuple[str, ...]] = ()
    # What the page calls the named things other than characters.
    things: ClassVar[str] = "Others"
    # What is too long for a character's page, and has one of its own.
    history: Callable[[View[S], str], Iterable[Block]] | None = None

    def menu(self, view: View[S], name: str, who: str) -> Menu | None:
        """`CHARACTER_MENU`, or one that an `Opens` or a gauge names. `who` is in play and visible."""
        return None

    def table_menu(self, view: View[S], name: str) -> Menu | None:
        """One that an `Opens` names for nobody. It is the Judge's alone."""
        return None

    def to_fill(self, view: View[S], verb: str, field: str, given: Mapping[str, Any]) -> Menu | None:
        """Ways to fill a blank, as `retry`s or whole suggestions. `given` has the other fields, with ids."""
        return None

    def unused(self, view: View[S], verb: str, given: Mapping[str, Any]) -> Sequence[str]:
        """The fields that would only be refused beside those that are given, which a form leaves out."""
        return ()

    def hints(self, view: View[S], verb: str, given: Mapping[str, Any]) -> Mapping[str, str]:
        """By field, what this table's rules make of it. A form shows such a field, with this as its hint."""
        return {}

    def of_table(self, view: View[S]) -> Iterable[Button]:
        """What concerns no one character, such as a reward for the party."""
        return ()

    def next_turn(self, view: View[S]) -> Suggestion | None:
        """The button that is always at hand, beside Undo."""
        return suggest("turn").labelled("Next turn")

    def lineup(self, view: View[S]) -> Lineup | None:
        """The fight, if there is one."""
        return None

    def notes(self, view: View[S], who: str) -> Sequence[Cell]:
        """What the card of someone who is in no fight adds to its usual figures."""
        return ()

    def readings(self, view: View[S], entry: Entry) -> Iterable[Reading]:
        """The rolls of an entry that `view` has shown."""
        return ()

    def next_steps(self, view: View[S], entry: Entry) -> Iterable[Button]:
        """What is likely to be wanted after an entry, beyond the reminders in its reply."""
        return ()

    def session_awards(self, view: View[S], who: str) -> Sequence[Button]:
        """A hero's share of the grid that ends a session. A button with a blank takes a number; others are ticked."""
        return ()

    def between_sessions(self, view: View[S], who: str) -> Iterable[Group]:
        """What a hero's player might buy or ask for from home, affordable or not. Each button is a whole command."""
        return ()

    def panels(self, view: View[S], who: str) -> Iterable[Block]:
        """What a character's page shows beside the sheet and the statement."""
        return ()

    def ladders(self, view: View[S], who: str) -> Iterable[Ladder]:
        """What that page draws as steps."""
        return ()
