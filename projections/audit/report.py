"""The audit: one pass over the log."""

from collections.abc import Iterator
from typing import Any

from ledger.common.corrections import AmountCorrected
from ledger.log.working_state import WorkingState
from ledger.names import counted
from projections.audit import awards
from projections.audit.findings import Findings
from projections.audit.reconciliation import COLUMNS, Reconciliation
from projections.audit.rehearing import Rehearing
from projections.audit.rerolls import Rerolls
from projections.audit.rulings import Rulings
from projections.document import Block, Cell, Heading, Line, Report, Table, figure
from projections.lens import Detector, lens_of
from projections.view import View

EQUATION = (*COLUMNS, "closing")
HEADERS = [it.capitalize() for it in EQUATION]


def audit(view: View, name: str | None = None) -> Report:
    """Findings are for the Judge to weigh. Only books that do not balance are a failure."""
    who = view.find(name) if name is not None else None
    books, rehearing, findings = Reconciliation(view, who), Rehearing(view), Findings(who)
    _examine(view, books, rehearing, findings)
    faults = [*rehearing.faults, *books.faults()]
    data = {
        "name": who and view.name(who),
        "entries": view.number,
        "balanced": not faults,
        "faults": faults,
        "accounts": list(books.accounts()),
        "totals": {unit: book.as_json() for unit, book in books.totals.items()},
        "findings": [
            {
                "kind": it.kind,
                "entries": list(it.entries),
                "names": [*map(view.name, it.who)],
                "text": it.text,
            }
            for it in findings.in_order()
        ],
        "omitted": dict(findings.omitted),
    }
    advice = "Run `verify` to find the damage. If only a cache is wrong, `verify --rebuild` mends it."
    failure = "\n".join(["The books do not balance.", *faults[:10], advice]) if faults else ""
    return Report(data, _page(data), failure)


def _detectors(view: View, working: WorkingState) -> list[Detector]:
    own = lens_of(view).detectors()
    common = (Rerolls, awards.DoubleAwards, Rulings)
    kept = [it for it in common if not any(issubclass(other, it) for other in own)]
    return [detector(view, working) for detector in (*kept, *own)]


def _examine(view: View, books: Reconciliation, rehearing: Rehearing, findings: Findings) -> None:
    detectors = _detectors(view, rehearing.working)
    for entry in view.history.entries(struck=True):
        shown = view.shown(entry)
        if entry.amends:
            for detector in detectors:
                detector.amendment(shown)
        elif not view.history.stands(entry.number):
            for detector in detectors:
                detector.struck(shown)
        else:
            findings.add(rehearing.hear(entry, shown))
            books.take(shown)
            for detector in detectors:
                findings.add(detector.standing(shown))
            for event in shown.events if entry.verb == "correct" else ():
                if isinstance(event, AmountCorrected):
                    findings.withdraw(awards.KIND, event.entry, event.who)


def _page(data: dict[str, Any]) -> Iterator[Block]:
    yield Heading(f"Audit of {data['name'] or 'the campaign'}, to entry {data['entries']:,}")
    yield Line("Opening + gains - losses - spending = closing.", "dim")
    for unit, total in data["totals"].items():
        yield from _unit_page(unit, [it for it in data["accounts"] if it["unit"] == unit], total)
    if not data["name"] and data["accounts"]:
        yield Line("`audit NAME` gives the sessions and causes of one character or pool.", "dim")
    yield Heading("Findings")
    for finding in data["findings"]:
        yield Line(f"{finding['kind']}: {', '.join(f'#{it}' for it in finding['entries'])}", "warn")
        yield from (Line(text, indented=True) for text in finding["text"].split("\n"))
    for kind, count in data["omitted"].items():
        yield Line(f"{count:,} earlier of the kind {kind} are left out: --as-of reaches them.", "dim")
    if data["balanced"]:
        count = len(data["findings"]) + sum(data["omitted"].values())
        verdict = f"{counted(count, 'finding')} for the Judge to weigh" if count else "No findings"
        yield Line(f"The books balance. {verdict}.", "strong" if count else "good")


def _unit_page(unit: str, accounts: list[dict[str, Any]], total: dict[str, Any]) -> Iterator[Block]:
    rows = [_row(it["name"], it) for it in sorted(accounts, key=lambda it: it["npc"])]
    rows += [_row(Cell("Total", "strong"), total)] * (len(rows) > 1)
    yield Table([unit, *HEADERS], rows, range(1, 6))
    for it in accounts:
        if it["owed"]:
            yield Line(f"{it['name']} still owes {it['owed']:,} {unit} after a correction.", "warn")
    yield Table(["Session", *HEADERS], [_row(it["period"], it) for it in total["sessions"]], range(1, 6))
    causes = [
        [it["cause"], *(figure(it["amount"]) if it["column"] == column else Cell("") for column in COLUMNS)]
        for it in total["causes"]
    ]
    yield Table(["Cause", *HEADERS[:-1]], causes, range(1, 5))


def _row(label: str | Cell, figures: dict[str, Any]) -> list[str | Cell]:
    return [label, *(figure(figures[column]) for column in EQUATION)]
