"""Where a number came from: statements, charts, and the changes to any figure on a sheet."""

from itertools import islice

from markupsafe import Markup

from cli.verbs.words import name_of, path_in_words
from cli.web.pages.chart import Chart, chart
from cli.web.pages.renderer import Page, PageRenderer
from projections.document import Report, Table
from projections.history.values import in_words
from projections.history.why import locate, why
from projections.lens import sheet_json
from projections.statements import StatementJson, main_unit, movements, statement, units_of
from projections.view import View

LATEST = 12
CHARTED = 60
WHY_PAGE = 100
LONGEST_STATEMENT = 5000


def account_panel(pages: PageRenderer, who: str) -> Markup:
    """The chart and the latest lines that end a sheet."""
    view = pages.view
    if not units_of(view, who):
        return Markup()
    report = statement(view, who, last=LATEST)
    drawn = _chart(view, who, main_unit(view, who), CHARTED if pages.to.live else None)
    return pages.render("reading/account", who=who, chart=drawn, **_lines(pages, report))


def statement_page(
    pages: PageRenderer, who: str, last: int, unit: str | None, session: int | None = None
) -> Page:
    view = pages.view
    report = statement(view, who, last=last, unit=unit, session=session)
    lines = report.data["lines"]
    title = f"{view.name(who)}: {report.data['unit']} statement"
    body = pages.render(
        "reading/statement",
        who=who,
        title=title,
        units=units_of(view, who),
        chart=chart(lines, lines[-1]["entry"] if lines and session is not None else view.number),
        last=last if len(lines) == last else None,
        longest=LONGEST_STATEMENT,
        session=session,
        **_lines(pages, report),
    )
    return Page(title, "", body)


def chart_page(pages: PageRenderer, who: str, unit: str | None) -> Page:
    unit = statement(pages.view, who, last=1, unit=unit).data["unit"]
    title = f"{pages.view.name(who)}: {unit} over the whole campaign"
    drawn = _chart(pages.view, who, unit, None)
    return Page(title, "", pages.render("reading/whole_chart", title=title, who=who, unit=unit, chart=drawn))


def why_page(pages: PageRenderer, who: str, path: str, upto: int | None) -> Page:
    """The changes to one figure up to an entry, newest first."""
    view = pages.view
    data = why(view, who, path, WHY_PAGE, upto).data
    label = path_in_words(locate(sheet_json(view, who), path))
    steps = sorted([*data["steps"], *data["struck"]], key=lambda it: -it["entry"])
    body = pages.render(
        "reading/why",
        who=who,
        label=label,
        value=_value(data["value"]),
        rules=data["rules"],
        steps=[(step, _value(step["after"], step["before"])) for step in steps],
        older=pages.to("why", name=who, path=path, upto=data["entries"][0] - 1) if data["earlier"] else "",
        newer="" if upto is None else pages.to("why", name=who, path=path),
    )
    return Page(f"{view.name(who)}: {label}", "", body)


def parts_in_words(balances: dict[str, int]) -> str:
    """What a total is made of, such as "Luck 36 + Earned Karma 382 + Banked 0". Empty if it has one part."""
    if len(balances) < 2:
        return ""
    return " + ".join(f"{name_of(account)} {amount:,}" for account, amount in balances.items())


def _lines(pages: PageRenderer, report: Report[StatementJson]) -> dict[str, object]:
    """The statement's table, newest first, and its totals."""
    data = report.data
    tables = (table._replace(rows=table.rows[::-1]) for table in report.blocks if isinstance(table, Table))
    return {
        "unit": data["unit"],
        "totals": data,
        "parts": parts_in_words(data["accounts"]),
        "lines": pages.set.blocks(tables),
    }


def _value(value: object, before: object = None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        old = before if isinstance(before, dict) else {}
        changed = {name: inner for name, inner in value.items() if inner != old.get(name)}
        return (
            "; ".join(f"{name_of(name)} {_value(inner, old.get(name))}" for name, inner in changed.items())
            or "none"
        )
    return in_words(value)


def _chart(view: View, who: str, unit: str, last: int | None) -> Chart | None:
    return chart(
        list(islice(movements(view, who, unit), last))[::-1], view.cut.last if view.cut else view.number
    )
