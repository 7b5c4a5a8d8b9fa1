"""What becomes of a request. Only `Stored` has changed the campaign."""

from typing import NamedTuple

from ledger.advice import Named, Question
from ledger.entry import Entry
from ledger.errors import LedgerError, Refusal
from ledger.model.dice import Wanted
from projections.document import Report


class Stored(NamedTuple):
    """`entry` and `reply` are as the actor may see them."""

    entry: Entry
    reply: Report
    # The key had been used, so this is the first answer again and nothing new was stored.
    repeated: bool = False
    # Those who must now decide something before play goes on. `Application.question_for` says what.
    undecided: tuple[Named, ...] = ()


class Previewed(NamedTuple):
    """A dry run."""

    reply: Report


class Refused(NamedTuple):
    """The error holds only advice that the actor can follow."""

    error: LedgerError


class Asked(NamedTuple):
    """Send the request again, `changed` by an answer or `declined`. `quotes` say what is at stake."""

    question: Question
    quotes: tuple[str, ...] = ()


class DieNeeded(NamedTuple):
    """Send the request again with one more face. `label` says whose die it is, and what for."""

    wanted: Wanted
    label: str
    quotes: tuple[str, ...] = ()


Outcome = Stored | Previewed | Refused | Asked | DieNeeded


class Stale(Refusal):
    """The command would no longer do what it would have done when it was offered."""

    def __init__(self) -> None:
        super().__init__(
            "Something has changed since that button was shown.", "Nothing was recorded. Look again."
        )


class Overruled(Refusal):
    """The true state refuses what the players' state allows. The cause is a secret, so none is given."""

    def __init__(self) -> None:
        super().__init__("That cannot be done right now.", "Nothing was spent. Ask the Judge.")
