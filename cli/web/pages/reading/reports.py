"""The audit, the dice statistics and the rules in force."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from cli.verbs.reports.accounts import Stats
from cli.verbs.words import setting_in_words, value_in_words
from cli.web.pages.chart import chart
from cli.web.pages.reading.accounts import parts_in_words
from cli.web.pages.reading.annual import spans
from cli.web.pages.renderer import Page, PageRenderer
from ledger.names import capitalized
from projections.annual.choosing import chosen
from projections.audit.report import (
    MOST_FAULTS_SHOWN,
    AuditJson,
    approvals_page,
    audited,
    books_page,
    explanation,
)
from projections.document import Block, Heading, Table, Verbatim
from projections.lens import Finding
from projections.rulebook import RulebookJson, adopting, rulebook
from projections.statements import BalancesAt, balances
from projections.view import View

FINDING_TITLES = {
    "broken-check": "No longer agrees with the paper sheet",
    "decided-differently": "Would be decided differently now",
    "double-award": "Perhaps awarded twice",
    "mid-session-rule": "A rule changed during a session",
    "overruled-rule": "A rule was overruled",
    "pool-laundering": "Karma passed through a pool",
    "reroll": "A roll was undone and made again",
    "sheet-edit": "A sheet was edited by hand",
}


class Rule(NamedTuple):
    name: str
    meaning: str
    value: str
    # Its value in a new campaign, if the rule is newer than this one.
    offered: str = ""


def audit_page(pages: PageRenderer, name: str | None = None) -> Page:
    """The findings come first, newest first, and the books after them."""
    view = pages.view
    data, findings = audited(view, name)
    found = [
        (_title(finding), finding.entries, pages.set.blocks(explanation(finding))) for finding in findings
    ]
    body = pages.render(
        "reading/audit",
        audit=data,
        faults=data["faults"][:MOST_FAULTS_SHOWN],
        findings=found[::-1],
        omitted=sum(data["omitted"].values()),
        books=pages.set.cards(_books(view, data)),
        who=view.find(name) if name else None,
    )
    return Page("Audit", "audit", body)


def stats_page(pages: PageRenderer, asked: Stats) -> Page:
    view = pages.view
    report = asked.read(view)
    points, unit, series = report.data["points"], report.data["unit"], report.data["balances"]
    # The report ends with a heading and a chart in text for each balance. These are drawn instead.
    blocks = [block for block in report.blocks if not isinstance(block, Verbatim)][: -len(series) or None]
    parts = _parts_by_name(chosen(view, asked.choice()).period.after if asked.is_span else view, unit)
    # A span's entries come in the order of events, which need not be that of their numbers.
    places = range(len(points)) if "span" in report.data else points
    charts = []
    for holder, totals in series.items():
        lines = [
            BalancesAt(entry=entry, balances={unit: total})
            for entry, total in zip(places, totals, strict=True)
        ]
        drawn = chart(lines, places[-1])
        charts.append(
            (holder, drawn and drawn._replace(first=points[0], last=points[-1]), parts.get(holder, ""))
        )
    who = (view.whole if asked.is_span else view).find(asked.name) if asked.name else None
    page = pages.report(f"{view.name(who)}: dice" if who else "Dice", "stats", blocks, who)
    body = spans(pages, "stats", asked.choice(), name=who) + page.body
    return page._replace(body=body, rest=pages.render("reading/balances", unit=unit, charts=charts))


def rules_page(pages: PageRenderer) -> Page:
    data = rulebook(pages.view).data
    families: dict[str, list[Rule]] = defaultdict(list)
    for key, value in data["rules"].items():
        family, _, rest = key.partition(".")
        rule = Rule(setting_in_words(rest or key), data["meanings"][key], value_in_words(value))
        families[setting_in_words(family)].append(rule)
    adopt = pages.offer(adopting(data["offered"]).labelled("Adopt them"))
    body = pages.render(
        "reading/rules",
        families=dict(sorted(families.items())),
        changed=data["changed"],
        newer=newer(data),
        adopt=adopt,
    )
    return Page("Rules", "rules", body)


def newer(data: RulebookJson) -> list[Rule]:
    """The rules that are newer than the campaign."""
    here, meanings = data["rules"], data["meanings"]
    return [
        Rule(
            setting_in_words(key), meanings[key], value_in_words(here.get(key, "none")), value_in_words(value)
        )
        for key, value in data["offered"].items()
    ]


def _title(finding: Finding) -> str:
    return FINDING_TITLES.get(finding.kind) or setting_in_words(finding.kind)


def _books(view: View, data: AuditJson) -> Iterator[Block]:
    """A card for each table. A closing balance that adds several accounts has them beside it."""
    for unit in data["totals"]:
        holders, *rest = books_page(data, unit)
        assert isinstance(holders, Table)
        parts = _parts_by_name(view, unit)
        rows = [[*row, parts.get(row[0], "") if isinstance(row[0], str) else ""] for row in holders.rows]
        yield Heading(capitalized(unit))
        yield Table(["Who", *holders.headers[1:], "Made up of"], rows, holders.numeric)
        for block in rest:
            if isinstance(block, Table):
                yield Heading(block.title)
            yield block
    yield from approvals_page(data)


def _parts_by_name(view: View, unit: str) -> dict[str, str]:
    holders = (who for who in view.listed() if not view.state.roster[who].minion)
    return {view.name(who): parts_in_words(balances(view, who, unit)) for who in holders}
