"""The reports that account for numbers."""

from typing import TYPE_CHECKING, Annotated

from cli.verbs.reports import AnyNameArg, FromOpt, LastOpt, LookingBack, OptionalAnyNameArg, SessionOpt
from cli.verbs.verb import Query
from ledger.grammar import arg, opt
from ledger.later import later
from projections import Report, View
from projections.statements import StatementJson, statement

if TYPE_CHECKING:
    from projections.stats.report import StatsJson

UNIT = opt(
    "What to count, such as one of the table's counters.", "UNIT", name="unit", flag="--of", refers="unit"
)


class Statement(Query):
    """List every gain, loss and payment, with running balances."""

    verb = "statement"
    example = "statement Ada --last 20"

    name: AnyNameArg
    start: FromOpt = None
    session: SessionOpt = None
    last: LastOpt = None
    unit: Annotated[str | None, UNIT] = None

    def read(self, view: View) -> Report[StatementJson]:
        return statement(
            view, self.name, start=self.start, session=self.session, last=self.last, unit=self.unit
        )


class Stats(Query, LookingBack):
    """Weigh the dice against the odds, and chart gains and spending.

    Dice that the ledger rolled and dice entered by hand are tested for fairness apart.
    """

    verb = "stats"
    example = "stats Ada"

    name: OptionalAnyNameArg = None

    def read(self, view: View) -> "Report[StatsJson]":
        if self.is_span or view.whole is not view:
            from projections.annual.stats import stats_in

            return stats_in(view, self.choice(), self.name)
        from projections.stats import stats

        return stats(view, self.name)


class Audit(Query):
    """Reconcile the books, and list what the Judge may want to weigh.

    Every command is decided again from its recorded dice. Findings, such as a roll that was undone and made
    again, exit 0. Books that do not balance exit 1.
    """

    verb = "audit"
    section = "History"
    example = "audit Ada"
    projection = later("projections.audit:audit")

    name: OptionalAnyNameArg = None


class Diff(Query):
    """Show what changed on the sheets between two points, or since one.

    A POINT is an entry number, session:N, a date or a mark. A session or a date means its end.
    """

    verb = "diff"
    section = "History"
    example = "diff session:1 session:2"
    projection = later("projections.history.diff:diff")

    start: Annotated[str, arg("POINT", refers="point")]
    end: Annotated[str | None, arg("POINT", refers="point")] = None


class Why(Query):
    """Trace a number on a sheet to the entries and rules that made it.

    PATH is a key of `show --json`, with dots between its parts. A part of one will do, such as `agility`.
    """

    verb = "why"
    section = "History"
    example = "why Ada karma.earned"
    projection = later("projections.history.why:why")

    name: AnyNameArg
    path: Annotated[str, arg("PATH", refers="path")]
    last: LastOpt = None
