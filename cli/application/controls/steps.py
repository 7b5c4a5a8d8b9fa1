"""What a tap leads to, as plain values. A front end only draws them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cli.application.controls.buttons import Key
from cli.application.controls.presses import Press
from cli.verbs.controls import Reading
from cli.verbs.forms import FormField
from cli.verbs.verb import WriteVerb
from ledger.advice import Advice
from ledger.entry import Entry
from ledger.errors import LedgerError
from projections.document import Block


class KeyGroup(NamedTuple):
    """With a `keypad`, which is the label of a number, each key takes that number for its first blank."""

    title: str
    keys: Sequence[Key]
    keypad: str = ""


class Pick(NamedTuple):
    """One way to set an option. `who` has the ids of the characters whom it names."""

    press: Press
    label: str
    price: int | None = None
    picked: bool = False
    who: Sequence[str] = ()


class PickGroup(NamedTuple):
    """One of its picks can be made, or any number if it is of `several`. A `rare` one is folded away."""

    title: str
    picks: Sequence[Pick]
    several: bool = False
    rare: bool = False


class MenuStep(NamedTuple):
    """What stands picked, and the `dice`, are to be sent with whichever key is pressed next.

    `press` is the menu's own, and `trail` says what was chosen before it, as in the other steps.
    """

    title: str
    trail: Sequence[str]
    press: Press
    groups: Sequence[KeyGroup]
    options: Sequence[PickGroup]
    # The faces that were entered so far, or None if it takes no real dice.
    dice: str | None
    # Whether its options are declared before a die.
    rolls: bool
    # The menu's notes, and why whole groups of its keys cannot be offered now.
    hindrances: Sequence[str] = ()

    @property
    def picked(self) -> list[Pick]:
        return [pick for option in self.options for pick in option.picks if pick.picked]


class FormStep(NamedTuple):
    """Send `press` with the fields. Those that are `needed` were its blanks. One that `asks` makes a request."""

    title: str
    trail: Sequence[str]
    press: Press
    verb: WriteVerb
    fields: Sequence[FormField]
    needed: Sequence[str]
    asks: bool


class QuestionStep(NamedTuple):
    """`quotes` say what is at stake."""

    title: str
    trail: Sequence[str]
    quotes: Sequence[str]
    keys: Sequence[Key]


class DieStep(NamedTuple):
    """Send `press` with the die's face."""

    title: str
    trail: Sequence[str]
    press: Press
    quotes: Sequence[str]
    sides: int


class KeyedAdvice(NamedTuple):
    """Advice in plain words, with a key for each suggestion that this reader can follow."""

    advice: Advice
    text: str
    keys: Sequence[Key]


class GridStep(NamedTuple):
    """A session's end. Send `press`, and `along` with it those of the awards and drafts that are wanted."""

    title: str
    trail: Sequence[str]
    press: Press
    # The ways to keep what is about to lapse. They go first, since a defeat could leave too little to bank.
    lapsing: Sequence[KeyedAdvice]
    # By hero.
    awards: Mapping[str, Sequence[Key]]
    drafts: Sequence[KeyedAdvice]
    # The key that ends a fight which is still on.
    fight: Sequence[Key]


class ResultStep(NamedTuple):
    """What was stored as `entry`, or without one a preview or a report. `keys` are likely to be wanted next.

    `blocks` leave out what waits for an answer. Of that, `reminders` has what concerns this entry.
    """

    blocks: Sequence[Block]
    entry: Entry | None = None
    readings: Sequence[Reading] = ()
    keys: Sequence[Key] = ()
    reminders: Sequence[KeyedAdvice] = ()
    # Whether the tap had been stored before, so that nothing new was.
    repeated: bool = False


class RefusalStep(NamedTuple):
    """Nothing was stored. `cause` names fields by their labels."""

    error: LedgerError
    cause: str
    ways_out: Sequence[KeyedAdvice]
    # What the same menu or form has stored already.
    earlier: Entry | None = None


Step = MenuStep | FormStep | QuestionStep | DieStep | GridStep | ResultStep | RefusalStep
