"""The annuals: a rack of them, and each one as something to print and keep."""

from collections.abc import Iterator
from zlib import crc32

from markupsafe import Markup

from cli.web.pages.chart import Chart, chart
from cli.web.pages.emblems import HUES
from cli.web.pages.reading.recap import recap_text
from cli.web.pages.renderer import Page, PageRenderer
from projections.annual import words
from projections.annual.choosing import WHOLE, Choice, adventures, chosen, years
from projections.annual.report import AnnualJson, annual
from projections.statements import BalancesAt
from projections.view import View


def annuals_page(pages: PageRenderer) -> Page:
    public = pages.view.for_players()
    racked = list(on_the_rack(public, pages.to.live))
    body = pages.render(
        "reading/annuals",
        years=[choice.year for choice in racked if choice.year],
        whole=WHOLE if Choice() in racked else "",
        adventures=adventures(public),
        sessions=[public.session(session.number) for session in public.sessions] if pages.to.live else [],
    )
    return Page("Annuals", "sessions", body)


def on_the_rack(view: View, live: bool = False) -> Iterator[Choice]:
    """A site has the whole story only where its years would leave a session out."""
    known = years(view)
    yield from (Choice(year=year) for year in known)
    if (live and len(known) > 1) or not all(session.date for session in view.sessions):
        yield Choice()


def annual_page(pages: PageRenderer, choice: Choice) -> Page:
    data, ids = annual(pages.view, choice)
    body = pages.render(
        "reading/annual",
        annual=data,
        ids=ids,
        public=pages.view.whole.for_players(),
        asked=choice._asdict(),
        cover=f"hue-{(choice.year or crc32(data['title'].encode())) % HUES}",
        blurbs=words.blurbs(data),
        billing=words.billing,
        figures=words.figures,
        meetings=words.meetings,
        chart=_chart(data),
        text=recap_text(words.in_brief(data)),
    )
    return Page(f"Annual: {data['title']}", "sessions", body)


def spans(pages: PageRenderer, page: str, choice: Choice, name: str | None = None) -> Markup:
    """Links to the same page for each year. Other spans are reached through their annuals."""
    view, to = pages.view, pages.to
    if not (to.live and view.sessions):
        return Markup()
    known = {int(session.date[:4]) for session in view.sessions if session.date}
    offered = {Choice(): "All time", **{Choice(year=year): str(year) for year in sorted(known, reverse=True)}}
    if choice not in offered:
        offered[choice] = chosen(view, choice).title
    spanned = choice != Choice()
    return pages.render(
        "reading/spans",
        choices=[(label, to(page, name=name, **it._asdict()), it == choice) for it, label in offered.items()],
        spanned=spanned,
        annual=to("annual", **choice._asdict()) if spanned else to("annuals"),
    )


def _chart(data: AnnualJson) -> Chart | None:
    if len(data["points"]) < 2:
        return None
    lines = [
        BalancesAt(entry=place, balances={name: series[place] for name, series in data["earned"].items()})
        for place in range(len(data["points"]))
    ]
    return chart(lines, len(lines) - 1)
