"""What a game gives the common reports, and the types that it gives it in."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from enum import Enum
from typing import Any, ClassVar, Generic, NamedTuple, cast

from typing_extensions import TypeVar

from ledger.advice import Advice, Question, Suggestion
from ledger.common.career import with_career
from ledger.entry import Entry
from ledger.later import load
from ledger.log.working_state import WorkingState
from ledger.model.counters import balances
from ledger.model.settings import Rules
from ledger.model.state import State
from ledger.names import capitalized
from ledger.spans import say
from projections.document import Block, Cell, figure
from projections.view import View

S = TypeVar("S", bound=State, default=State)


class Moment(NamedTuple):
    """A line of a recap, and the heading that it goes under. `who` holds the ids of those in it, its subject first."""

    heading: str
    entry: int
    text: str
    who: tuple[str, ...] = ()
    # Of a fight: those of them who were against the heroes.
    foes: tuple[str, ...] = ()


class Adventure(NamedTuple):
    """A part of the story that the table has named, with its first entry and its last so far."""

    name: str
    first: int
    last: int


# What lasts of a hero's sheet, in words: by heading, then by name. A trait without a rating has an empty text.
Portrait = Mapping[str, Mapping[str, str]]


class Urgency(Enum):
    """How hard something that waits presses, which decides where it is shown."""

    # Play waits for it. It is offered, and said after every reply.
    HOLDS = "holds"
    # Play goes on, but it cannot wait long. It is offered and said in the same way.
    URGENT = "urgent"
    # It is offered, and said after a reply that concerns its character.
    OWED = "owed"
    # It is only offered.
    OPEN = "open"
    # The Judge's, to settle at leisure. The latest few are listed apart from the rest.
    DRAFT = "draft"


class Pending(NamedTuple):
    """Something that waits to be settled. Each suggestion has a label, and a price if it costs."""

    who: str
    advice: Advice
    # Its words at the start of the status line.
    alarm: Cell | None = None
    # How the prompt asks about it, when an entry has just left it.
    question: Question | None = None
    # False if it gets no buttons for now, as when something else has to be settled first.
    offered: bool = True
    # The entries that name it in a command, if any do.
    entries: tuple[int, ...] = ()


# Lists the pending things of one sort, from the state of a view.
Finder = Callable[[View[Any]], Iterable[Pending]]


class Finding(NamedTuple):
    """Something for the Judge to weigh. `who` holds the ids of those concerned, or none if it is everyone."""

    kind: str
    entries: tuple[int, ...]
    who: Collection[str]
    text: str
    advice: tuple[Advice, ...] = ()


class Detector(Generic[S]):
    """Looks for findings as the audit reads the log, in memory that must not grow with the log.

    It is given entries as the reader may see them, so a finding cannot tell players a secret.
    """

    def __init__(self, view: View[S], working: WorkingState) -> None:
        self.view = view
        self._working = working

    @property
    def state(self) -> S:
        """The unredacted state just after the entry."""
        return cast(S, self._working.state)

    def standing(self, entry: Entry) -> Iterable[Finding]:
        """Called for an entry that is in force."""
        return ()

    def struck(self, entry: Entry) -> None:
        """Called for an entry that was undone or reverted, at its own place in the log."""

    def amendment(self, entry: Entry) -> None:
        """Called for an undo, redo or revert."""


class Lens(Generic[S]):
    """A game's share in every common report. `projections/<system>/lens.py` defines one as `LENS`.

    Only `page` and `glance` must be defined. `who` is the id of a named thing that the view may see.
    Under `view.players` a lens leaves out what is secret, and names other things only through `view.name`.
    Every command loads the lens, so a member that serves one report is declared with `later`.
    """

    # Keys of a sheet that only hold a roll in progress. `diff` leaves them out.
    transient_keys: tuple[str, ...] = ()
    # How every draft is dropped, in a game that drafts anything.
    dismiss_all: Suggestion | None = None
    # Causes of transfers that a recap counts as neither gain nor loss.
    unearned_causes: tuple[str, ...] = ()
    # Causes whose reasons the rules word in full, as in "victory over Gaff", so a statement need not name them.
    self_evident_causes: tuple[str, ...] = ()
    # The keys of a sheet that the redaction never alters, with spaces between them.
    # For these, players' `why` reads the stored changes. So it does for `worded_keys`, but for no other.
    unredacted_keys = ""
    # The keys that hold features, with their kinds. A secret alters their words for players, but not their numbers.
    worded_keys: ClassVar[Mapping[str, str]] = {}
    # Keys within those that players never see, even of what was written in public.
    judges_keys: ClassVar[tuple[str, ...]] = ()
    # Each sort of thing that can wait in this game. `projections.pending` takes them to every front end.
    pending: ClassVar[Mapping[Finder, Urgency]] = {}
    # What the audit looks for in this game. One that extends a common detector replaces it.
    detectors: Sequence[type[Detector[Any]]] = ()

    def page(self, view: View[S], who: str) -> Iterable[Block]:
        """The sheet as people read it."""
        raise NotImplementedError

    def glance(self, view: View[S], who: str) -> dict[str, Cell]:
        """A character's few columns in `status` and on the front page."""
        raise NotImplementedError

    def masked_keys(self, view: View[S], who: str) -> Collection[str]:
        """The keys of a sheet that this player never sees, although they see the sheet."""
        return ()

    def real_names(self, view: View[S]) -> Mapping[str, str]:
        """By hero, those that this reader knows. It is asked at every write, so it must not go through the cast."""
        return {}

    def table(self, view: View[S]) -> Mapping[str, Any]:
        """Keys that the game adds to the JSON of `status`."""
        return {}

    def table_page(self, view: View[S]) -> Iterable[Block]:
        """What `status` shows below the characters."""
        return ()

    def consequences(self, view: View[S], entry: Entry) -> Iterable[str]:
        """What an entry means that its events do not say. It is told wherever the entry is."""
        return ()

    def explanations(self, view: View[S], entry: Entry) -> Iterable[str]:
        """How an entry's amounts were reached. It is told only in `why`, and where the entry is shown in full."""
        return ()

    def lapsing(self, view: View[S]) -> Sequence[Advice] | None:
        """For each hero, the ways to keep what the session's end would take. None where earnings never lapse."""
        return None

    def newly_lapsing(self, view: View[S], rules: Rules) -> Mapping[str, int]:
        """What the next session's end would take from each hero under these rules, if nothing lapses yet."""
        return {}

    def hints(self, view: View[S], entry: Entry) -> Iterable[Advice]:
        """What is said once, in the reply to an entry. Nothing waits on it."""
        # A reason is free text, so whoever spends is told, whatever it says.
        if (
            entry.verb == "spend"
            and entry.command.get("counter", "") == view.system.purse(view.state).counter
        ):
            undo = "ask the Judge to undo it" if view.players else "undo it"
            yield Advice(
                f"This changed no sheet. If it was for a raise, {undo} and advance the trait instead"
            )

    def order(self, view: View[S]) -> Sequence[list[str]]:
        """Those who are up to act in a turn, first to last. Those of one list act together."""
        return ()

    def has_acted(self, view: View[S], who: str) -> bool:
        """Whether a hero is known to have made their move in this turn."""
        return False

    def opponents(self, view: View[S]) -> Iterable[Sequence[Cell]]:
        """What the heroes face, such as the turn and their foes, as groups of words. The status line ends with them."""
        return ()

    def figures(self, view: View[S], who: str) -> Sequence[Cell]:
        """A hero's part of the status line. By default it is the glance, less its blanks and zeros."""
        return [
            cell._replace(text=say(f"{header} ", cell.text)) if cell.figure else cell
            for header, cell in glance(view, who).items()
            if not cell.is_nothing
        ]

    def highlights(self, view: View[S], entries: Sequence[Entry]) -> Iterable[Moment]:
        """What a recap tells of a session's entries, besides the story and the awards."""
        return ()

    def fights(self, view: View[S], entries: Sequence[Entry]) -> Iterable[Moment]:
        """The fights in a run of entries, such as a session's, each at its first entry, for `recap` and `dossier`."""
        return ()

    def milestones(self, view: View[S], entries: Sequence[Entry]) -> Iterable[Moment]:
        """What an annual tells of many sessions' entries: only what is still remembered a year later."""
        return ()

    def portrait(self, view: View[S], who: str) -> Portrait:
        """A hero without the wounds and effects of the moment, for an annual's then and now."""
        return {}

    def adventures(self, view: View[S]) -> Sequence[Adventure]:
        """In order, if the game has any."""
        return ()

    def hurt(self, view: View[S], who: str) -> str:
        """How a character is hurt, or nothing if they are well, for `briefing`."""
        return ""

    def is_up(self, view: View[S], who: str) -> bool:
        """Whether an NPC is on their feet, as one must be whom `briefing` calls at large."""
        return not view.system.is_dead(view.state, who)

    def last_side(self, view: View[S], who: str) -> bool | None:
        """Whether someone last fought on the heroes' side. None if they have taken no side."""
        return None

    def contacts(self, view: View[S], who: str) -> Iterable[str]:
        """Whom a hero's sheet says that they know."""
        return ()

    def near_mastery(self, view: View[S], who: str) -> Iterable[str]:
        """What a hero has nearly learned by practice, for `briefing`."""
        return ()

    def workings(self, view: View[S], who: str, keys: tuple[str, ...]) -> Iterable[str]:
        """The rules behind the value at these keys of a sheet, for `why`."""
        return ()


def lens_of(view: View[S]) -> Lens[S]:
    """The lens of the game that the campaign plays."""
    return cast("Lens[S]", load(f"projections.{view.system.name}.lens:LENS"))


def counter_cells(view: View, who: str) -> dict[str, Cell]:
    """A hero's counters, by their labels."""
    held = balances(view.state, who).items()
    return {counter_label(name): figure(number, f"counters.{name}") for name, number in held}


def counter_label(name: str) -> str:
    return capitalized(name.replace("-", " "))


def glance(view: View, who: str) -> dict[str, Cell]:
    """The game's columns, and then the table's counters."""
    cells = lens_of(view).glance(view, who)
    for label, cell in counter_cells(view, who).items():
        cells[f"{label} (counter)" if label in cells else label] = cell
    return cells


def sheet_json(view: View, who: str) -> Mapping[str, Any]:
    """The sheet of any named thing, in whichever game."""
    return with_career(view.system, view.state, who, view.sheet(who))
