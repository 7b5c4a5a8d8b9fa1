"""The reports of the campaign's memory."""

from typing import TYPE_CHECKING, Annotated, Literal

from cli.verbs.reports import LookingBack, SessionOpt
from cli.verbs.verb import Query
from ledger.grammar import NameArg, Positive, opt
from ledger.later import later
from projections import Report, View
from projections.document import Lazy, Verbatim

if TYPE_CHECKING:
    from projections.story.standings import StandingsJson

BETWEEN_MESSAGES = "\n\n----- next message -----\n\n"


class Recap(Query, LookingBack):
    """Tell the evening in brief, or a longer time as an annual, without secrets.

    The discord format has no tables and mentions nobody, and comes in pieces of at most 2,000 characters.
    """

    verb = "recap"
    example = "recap --session 3 --format discord"
    exclusive = tuple((*group, "session") for group in LookingBack.exclusive)

    session: SessionOpt = None
    brief: Annotated[bool, opt("Cut an annual down to a few lines.")] = False
    form: Annotated[Literal["text", "markdown", "discord"], opt("Text, unless given.", flag="--format")] = (
        "text"
    )

    def read(self, view: View) -> Report:
        from projections.exports.chat import discord, markdown

        evening = self._told(view)
        if self.form == "text":
            return evening
        pieces = discord(evening.blocks) if self.form == "discord" else [markdown(evening.blocks)]
        return Report({**evening.data, "pieces": pieces}, [Verbatim(BETWEEN_MESSAGES.join(pieces))])

    def _told(self, view: View) -> Report:
        if not self.is_span:
            from projections.story.recap import recap

            return recap(view, self.session)
        from projections.annual import report, words

        data = report.annual(view, self.choice()).data
        return Report(data, Lazy(words.in_brief if self.brief else words.in_full, data))


class Threads(Query):
    """List the loose ends and the promises, with their notes."""

    verb = "threads"
    section = "Story"
    example = "threads --all"
    projection = later("projections.story.threads:threads")

    closed: Annotated[bool, opt("Include closed threads.", flag="--all")] = False


class Dossier(Query):
    """Tell a character's story: first and last seen, fights, notes and threads."""

    verb = "dossier"
    section = "Story"
    example = "dossier Ada"
    projection = later("projections.story.dossier:dossier")

    name: NameArg
    last: Annotated[Positive | None, opt("Tell of their last N sessions. Default: 10.", "N")] = None


class Briefing(Query):
    """Say where the story stands: the last session, the hurt, threads, foes and requests.

    It is for the Judge, and holds secrets. `session start` prints it at a terminal.
    """

    verb = "briefing"
    section = "Story"
    projection = later("projections.story.briefing:briefing")


class Standings(Query, LookingBack):
    """Compare what the heroes have earned, and say who is furthest behind."""

    verb = "standings"
    section = "Story"
    example = "standings --from session:3"

    def read(self, view: View) -> "Report[StandingsJson]":
        if self.is_span:
            from projections.annual.standings import standings_in

            return standings_in(view, self.choice())
        from projections.story.standings import standings

        return standings(view)


class Requests(Query):
    """List the players' requests that wait, and the latest answers."""

    verb = "requests"
    section = "Requests"
    projection = later("projections.story.requests:requests")


class Pending(Query):
    """List what waits to be settled: open rolls, checks, requests and drafted awards."""

    verb = "pending"
    section = "Story"
    projection = later("projections.pending:pending_report")

    every: Annotated[bool, opt("Also read the older drafts from the log.", flag="--all")] = False
