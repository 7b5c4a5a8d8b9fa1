"""The reports that go through entries."""

from typing import Annotated, cast

from cli.verbs.reports import FromOpt, LastOpt, SessionOpt, ToOpt
from cli.verbs.verb import Query, Viewing
from ledger.grammar import EntryNumber, arg, opt
from ledger.later import later
from projections import Report, View
from projections.log import LogFilters, replay, streamed_log
from projections.periods import Period, period


class Filtering(Viewing):
    """The options that choose among entries."""

    character: Annotated[
        str | None, opt("Only entries that involve this character.", "NAME", refers="any")
    ] = None
    session: SessionOpt = None
    kind: Annotated[
        str | None, opt("Only this verb or kind of event, such as roll or karma.", "KIND", refers="kind")
    ] = None
    search: Annotated[
        str | None, opt("Only entries that hold all these words. #75 finds entry 75.", "TEXT")
    ] = None
    last: LastOpt = None
    struck: Annotated[bool, opt("Include struck entries.", flag="--all")] = False

    def filters(self) -> LogFilters:
        return cast(LogFilters, self.fields_given(LogFilters.__optional_keys__))


class Log(Query, Filtering):
    """List what has happened, entry by entry."""

    verb = "log"
    example = "log --character Ada --last 10"

    def read(self, view: View) -> Report:
        return streamed_log(view, **self.filters())


class ShowEntry(Query):
    """Show one entry in full: its command, dice, events and hash."""

    verb = "entry"
    example = "entry 12"
    projection = later("projections.log:entry_in_full")

    number: Annotated[EntryNumber, arg("N")]


class Replay(Query):
    """Retell the campaign from its entries, with the numbers that each changed."""

    verb = "replay"
    section = "History"
    example = "replay --session 2"

    start: FromOpt = None
    end: ToOpt = None
    session: SessionOpt = None

    def read(self, view: View) -> Report:
        return replay(self.span(view))

    def span(self, view: View) -> Period:
        return period(view, self.start, self.end, self.session, hindsight=False)
