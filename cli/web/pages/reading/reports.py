"""The audit, the dice statistics and the rules in force."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from cli.verbs.words import capitalized, setting_in_words, value_in_words
from cli.web.pages.chart import chart
from cli.web.pages.reading.accounts import parts_in_words
from cli.web.pages.renderer import Page, PageRenderer
from ledger.advice import suggest
from ledger.model.settings import spelled
from projections.audit.report import (
    MOST_FAULTS_SHOWN,
    AuditJson,
    approvals_page,
    audited,
    books_page,
    explanation,
)
from projections.document import Block, Heading, Table, Verbatim
from projections.rulebook import rulebook
from projections.statements import balances
from projections.stats import stats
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


def audit_page(pages: PageRenderer, name: str | None = None) -> Page:
    """The findings come first, newest first, and the books after them."""
    view = pages.view
    data, findings = audited(view, name)
    found = [
        (
            FINDING_TITLES.get(finding.kind) or setting_in_words(finding.kind),
            finding.entries,
            pages.set.blocks(explanation(finding)),
        )
        for finding in findings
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


def stats_page(pages: PageRenderer, name: str | None = None) -> Page:
    view = pages.view
    report = stats(view, name)
    points, unit, series = report.data["points"], report.data["unit"], report.data["balances"]
    # The report ends with a heading and a chart in text for each balance. These are drawn instead.
    blocks = [it for it in report.blocks if not isinstance(it, Verbatim)][: -len(series) or None]
    parts = _parts_by_name(view, unit)
    charts = [
        (
            holder,
            chart(
                [{"entry": n, "balances": {unit: it}} for n, it in zip(points, totals, strict=True)],
                points[-1],
            ),
            parts.get(holder, ""),
        )
        for holder, totals in series.items()
    ]
    who = view.find(name) if name else None
    page = pages.report(f"{view.name(who)}: dice" if who else "Dice", "stats", blocks, who)
    return page._replace(rest=pages.render("reading/balances", unit=unit, charts=charts))


def rules_page(pages: PageRenderer) -> Page:
    data = rulebook(pages.view).data
    rules, offered = data["rules"], data["offered"]

    def rule(key: str, value: str) -> Rule:
        return Rule(setting_in_words(key.partition(".")[2] or key), data["meanings"][key], value)

    families: dict[str, list[Rule]] = defaultdict(list)
    for key, value in rules.items():
        families[setting_in_words(key.partition(".")[0])].append(rule(key, value_in_words(value)))
    settings = tuple(f"{key}={spelled(value)}" for key, value in offered.items())
    body = pages.render(
        "reading/rules",
        families=dict(sorted(families.items())),
        newer=[
            rule(key, f"{value_in_words(rules.get(key, 'none'))} → {value_in_words(it)}")
            for key, it in offered.items()
        ],
        adopt=pages.offer(suggest("rules set", settings=settings).labelled("Adopt them")) if offered else "",
    )
    return Page("Rules", "rules", body)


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
