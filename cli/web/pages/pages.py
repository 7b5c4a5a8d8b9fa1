"""The pages, as one reader may see them. They are the same on the server and in a site."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from markupsafe import Markup

from cli.web.pages.chart import Chart, chart
from cli.web.pages.markup import Typesetter
from cli.web.pages.renderer import Page, PageRenderer, untitled
from ledger.common.sessions import SessionStarted
from ledger.entry import Entry
from ledger.model.changes import Change
from ledger.model.state import CHARACTER
from ledger.story.calendar import game_time
from projections.audit import audit
from projections.document import Block, Line
from projections.history.why import why
from projections.lens import lens_of
from projections.narration import told
from projections.rulebook import rulebook
from projections.session_log import entry_in_full
from projections.statements import main_unit, movements, statement, units_of
from projections.stats import stats
from projections.story.recap import recap
from projections.view import View

LATEST = 12
CHARTED = 60
SESSIONS = 12
CHANGES = 500


class Pages(PageRenderer):
    def sheet(self, who: str) -> Page:
        view, own = self.view, self.typesetter(who)
        character = view.state.roster[who].sort == CHARACTER
        heading, blocks = untitled(lens_of(view).page(view, who))
        body = self.render(
            "sheet",
            who=who,
            title=view.name(who),
            role=_subtitle(heading, view.name(who)),
            own=own,
            history=character and self.kit.history,
            cards=own.cards(blocks),
            ladders=list(self.kit.ladders(view, who)) if character else [],
        )
        rest = Markup()
        if units_of(view, who):
            unit = main_unit(view, who)
            _, lines = untitled(statement(view, who, last=LATEST).blocks)
            drawn = self._chart(who, unit, CHARTED if self.to.live else None)
            rest = self.render("account", who=who, unit=unit, chart=drawn, lines=own.blocks(_plain(lines)))
        if character:
            rest += own.cards(self.kit.panels(view, who))
        return Page(view.name(who), "" if character else "pools", body, rest, character, who)

    def statement(self, who: str, last: int | None, unit: str | None, session: int | None = None) -> Page:
        report = statement(self.view, who, last=last, unit=unit, session=session)
        title, blocks = untitled(report.blocks)
        lines = report.data["lines"]
        drawn = chart(lines, lines[-1]["entry"] if lines and session is not None else self.view.number)
        body = self.render(
            "statement",
            who=who,
            title=title,
            unit=report.data["unit"],
            units=units_of(self.view, who),
            chart=drawn,
            lines=self.set.blocks(_plain(blocks)),
            last=last if len(lines) == last else None,
            session=session,
        )
        return Page(title, "", body)

    def chart(self, who: str, unit: str | None) -> Page:
        unit = statement(self.view, who, last=1, unit=unit).data["unit"]
        title = f"{self.view.name(who)}: {unit} over the whole campaign"
        drawn = self._chart(who, str(unit), None)
        return Page(title, "", self.render("whole_chart", title=title, who=who, unit=unit, chart=drawn))

    def history(self, who: str) -> Page:
        blocks = self.kit.history(self.view, who) if self.kit.history else [Line("The log has it all.")]
        return self.report(f"{self.view.name(who)}: history", "", blocks, who, titled=False)

    def why(self, who: str, path: str) -> Page:
        return self.report("Why", "", why(self.view, who, path, CHANGES).blocks, who)

    def entry(self, number: int) -> Page:
        blocks = self.set.cards(entry_in_full(self.view, number).blocks)
        return Page(f"Entry {number}", "log", self.render("entry", number=number, cards=blocks))

    def log(self, entries: Sequence[Entry], filters: dict[str, Any], older: str, newer: str) -> Page:
        """`entries` are newest first. `older` and `newer` are the addresses of the pages either side."""
        body = self.render("log", filters=filters)
        lines = Typesetter(self.to, anchors=True).blocks(
            it for entry in entries for it in told(self.view, entry)
        )
        return Page("Log", "log", body, self.render("entries", told=lines, older=older, newer=newer))

    def evenings(self, upto: int | None = None) -> Iterable[tuple[int, SessionStarted]]:
        """The sessions, newest first, each with the entry that starts it."""
        for entry in self.view.entries(0, upto, tag=f"kind:{SessionStarted.kind}", newest_first=True):
            if entry.session is not None:
                yield entry.number, self.view.session(entry.session)

    def sessions(self, upto: int | None = None) -> Page:
        found = list(islice(self.evenings(upto), SESSIONS + 1 if self.to.live else None))
        older = found.pop()[0] if self.to.live and len(found) > SESSIONS else None
        return Page("Sessions", "sessions", self.render("sessions", evenings=found, older=older, upto=upto))

    def session(self, number: int) -> Page:
        report = recap(self.view, number)
        title = ": ".join(filter(None, (f"Session {number}", report.data["title"])))
        _, (when, *blocks) = untitled(report.blocks)
        first = self.view.history.session_span(number)[0]
        body = self.render(
            "session", title=title, when=when[0], number=number, first=first, cards=self.set.cards(blocks)
        )
        return Page(title, "sessions", body)

    def things(self) -> list[str]:
        sorts = (sort for sort in self.view.system.sorts if sort != CHARACTER)
        return [who for sort in sorts for who in self.view.listed(sort)]

    def pools(self) -> Page:
        found = [(who, *self._thing(who)) for who in self.things()]
        return Page(self.kit.things, "pools", self.render("pools", title=self.kit.things, things=found))

    def audit(self, name: str | None = None) -> Page:
        report = audit(self.view, name)
        failure = [Line(report.failure, "bad")] * bool(report.failure)
        return self.report("Audit", "audit", [*report.blocks, *failure])

    def stats(self, name: str | None = None) -> Page:
        report = stats(self.view, name)
        points, unit, balances = report.data["points"], report.data["unit"], report.data["balances"]
        # The report ends with a heading and a chart in text for each balance. These are drawn instead.
        blocks = list(report.blocks)[: -2 * len(balances) or None]
        charts = {
            name: chart(
                [{"entry": n, "balances": {unit: it}} for n, it in zip(points, series, strict=True)],
                points[-1],
            )
            for name, series in balances.items()
        }
        page = self.report("Dice and statistics", "stats", blocks, titled=False)
        return page._replace(rest=self.render("balances", unit=unit, charts=charts))

    def rules(self) -> Page:
        return self.report("Rules", "rules", rulebook(self.view).blocks, titled=False)

    def moment(self, entry: Entry, changes: Sequence[Change]) -> Markup:
        """The entry at which a replay stands."""
        clock = game_time(self.view.state)
        return self.render("moment", entry=entry, clock=clock, told=self.told([entry], changes))

    def replay(self, now: View, name: str | None) -> Page:
        """This view is the point that the replay has reached, on a timeline that ends `now`."""
        view = self.view
        changes = [it for step in view.replay(view.number - 1, view.number) for it in step.changes]
        who = now.find(name, CHARACTER) if name else None
        cast = [it for it in now.listed() if it == who or not now.state.roster[it].minion]
        body = self.render(
            "replay",
            now=now,
            who=who,
            cast=[it for it in cast if self.to.live or not now.state.roster[it].npc],
            moment=self.moment(view.entry(view.number), changes),
            party=[self.card(it) for it in view.player_characters()],
            sheet=self.sheet_cards(who) if who and who in view.state.roster else [],
        )
        return Page("Replay", "replay", body)

    def _thing(self, who: str) -> tuple[str, Markup]:
        heading, blocks = untitled(lens_of(self.view).page(self.view, who))
        return _subtitle(heading, self.view.name(who)), self.typesetter(who).blocks(blocks)

    def _chart(self, who: str, unit: str, last: int | None) -> Chart | None:
        return chart(list(islice(movements(self.view, who, unit), last))[::-1], self.view.number)


def _subtitle(heading: str, name: str) -> str:
    return heading.removeprefix(name).strip(" ():")


def _plain(blocks: Iterable[Block]) -> list[Block]:
    """A statement without its hints about options, which a page has links for."""
    return [block for block in blocks if not (isinstance(block, Line) and block.tone == "dim")]
