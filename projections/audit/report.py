"""The audit: one pass over the log."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, TypedDict

from ledger.advice import TO_FILL, advise, suggest
from ledger.common.amending.corrections import AmountCorrected
from ledger.entry import events_in
from ledger.integrity.worker import in_another_process, is_worth_sharing
from ledger.log.working_state import WorkingState
from ledger.names import counted
from ledger.spans import EntryLink, joined, lines_of, say
from ledger.story.requests import RequestApproved
from projections.audit import awards
from projections.audit.findings import Findings
from projections.audit.reconciliation import COLUMNS, RARE_COLUMNS, AccountJson, BookJson, Reconciliation
from projections.audit.redecision import Redecider, decided_alike
from projections.audit.rerolls import Rerolls
from projections.audit.rulings import Rulings
from projections.document import Block, Cell, Heading, Lazy, Line, Report, Table, advice_line, figure
from projections.lens import Detector, Finding, lens_of
from projections.view import View

MOST_FAULTS_SHOWN = 10
MOST_APPROVALS = 50
# With a second process, this one decides one entry in this many again, so that the two end together.
OWN_SHARE = 4
_APART = {"lapsed": "what lapsed", "given": "what was given to other heroes, less what they gave"}

Examined = tuple[Reconciliation, Redecider, Findings]


class FindingJson(TypedDict):
    kind: str
    entries: list[int]
    names: list[str]
    text: str


class ApprovalJson(TypedDict):
    entry: int
    request: int
    name: str
    what: str
    asked_by: str
    approved_by: str


class AuditJson(TypedDict):
    """`totals` are by unit. `omitted` counts, by kind, the earlier findings that are not listed."""

    name: str | None
    entries: int
    balanced: bool
    faults: list[str]
    accounts: list[AccountJson]
    totals: dict[str, BookJson]
    findings: list[FindingJson]
    omitted: dict[str, int]
    approvals: list[ApprovalJson]


def audit(view: View, name: str | None = None) -> Report[AuditJson]:
    """Findings are for the Judge to weigh. Only books that do not balance are a failure."""
    data, found = audited(view, name)
    blocks = Lazy(_page, data, found)
    if data["balanced"]:
        return Report(data, blocks)
    rebuild = suggest("verify", rebuild=True).labelled("Rebuild")
    advice = (
        advise("Find the damage", suggest("verify").labelled("Verify the log")),
        advise("If only a cache is wrong, make it again", rebuild),
    )
    failure = "\n".join(["The books do not balance.", *data["faults"][:MOST_FAULTS_SHOWN]])
    return Report(data, blocks, failure, advice)


def audited(view: View, name: str | None) -> tuple[AuditJson, list[Finding]]:
    """The audit's data, and its findings with their advice."""
    who = view.find(name) if name is not None else None
    recorded = view if view.whole is view else view.whole.as_recorded(view.number)
    books, redecider, findings = _examined_with_help(recorded, who) or _examined(recorded, who, view.number)
    if recorded is not view:
        # Commands are decided again as they were recorded, and the books go by when things happened.
        books = Reconciliation(view, who)
        for entry in view.counted():
            books.take(entry)
        books.settle()
    faults = [*redecider.faults, *books.faults()]
    found = [*map(awards.with_advice, findings.in_order())]
    data: AuditJson = {
        "name": who and view.name(who),
        "entries": view.number,
        "balanced": not faults,
        "faults": faults,
        "accounts": list(books.accounts()),
        "totals": {unit: book.as_json() for unit, book in books.totals.items()},
        "findings": [
            {"kind": kind, "entries": list(entries), "names": [*map(view.name, concerned)], "text": text}
            for kind, entries, concerned, text, _ in found
        ],
        "omitted": dict(findings.omitted),
        "approvals": list(islice(_approvals(view, who), MOST_APPROVALS))[::-1],
    }
    return data, found


def _approvals(view: View, who: str | None) -> Iterator[ApprovalJson]:
    """Newest first."""
    answers = view.entries(tag=f"answers:{who}" if who else "answers", newest_first=True)
    for entry, approval in events_in(answers, RequestApproved):
        yield {
            "entry": entry.number,
            "request": approval.request,
            "name": view.name(approval.who),
            "what": approval.words,
            "asked_by": view.entry(approval.request).by or view.name(approval.who),
            "approved_by": entry.by or "the Judge",
        }


def _detectors(view: View, working: WorkingState) -> list[Detector]:
    own = lens_of(view).detectors
    common = (Rerolls, awards.DoubleAwards, Rulings)
    kept = [detector for detector in common if not any(issubclass(other, detector) for other in own)]
    return [detector(view, working) for detector in (*kept, *own)]


def _examined_with_help(view: View, who: str | None) -> Examined | None:
    """On a long log, a second process decides most commands again. None unless it finds them all alike."""
    store = view.history.log.store
    if not is_worth_sharing(store, view.number):
        return None
    own = view.number // OWN_SHARE
    with (
        suppress(OSError),
        in_another_process(decided_alike, store.label, view.history.seal, own) as alike,
    ):
        examined = _examined(view, who, own)
        if alike():
            return examined
    return None


def _examined(view: View, who: str | None, redecide_upto: int) -> Examined:
    books, redecider, findings = Reconciliation(view, who), Redecider(view, redecide_upto), Findings(who)
    detectors = _detectors(view, redecider.working)
    stands = view.history.stands
    for entry in view.history.entries(struck=True):
        shown = view.shown(entry)
        if entry.amends:
            for detector in detectors:
                detector.amendment(shown)
        elif not stands(entry.number):
            for detector in detectors:
                detector.struck(shown)
        else:
            for finding in redecider.redecide(entry, shown):
                findings.add(finding)
            books.take(shown)
            for detector in detectors:
                for finding in detector.standing(shown):
                    findings.add(finding)
            for correction in (
                shown.events_of(AmountCorrected) if entry.verb in ("correct", "approve") else ()
            ):
                findings.withdraw(awards.KIND, correction.entry, correction.who)
    books.settle()
    return books, redecider, findings


def _page(data: AuditJson, findings: list[Finding]) -> Iterator[Block]:
    yield Heading(f"Audit of {data['name'] or 'the campaign'}, to entry {data['entries']:,}")
    yield Line("Opening + gains - losses - spending = closing.", "dim")
    for unit in data["totals"]:
        yield from books_page(data, unit)
    yield from approvals_page(data)
    yield Heading("Findings")
    for finding in findings:
        yield Line(say(f"{finding.kind}: ", joined(", ", map(EntryLink, finding.entries))), "warn")
        yield from (line._replace(indented=True) for line in explanation(finding))
    for kind, count in data["omitted"].items():
        yield Line(f"{count:,} earlier of the kind {kind} are left out.", "dim")
    if data["omitted"]:
        earlier = suggest("audit", as_of=TO_FILL).labelled("Audit an earlier point")
        yield Line("An audit of an earlier point has them", "dim", suggestions=(earlier,))
    if data["balanced"]:
        count = len(data["findings"]) + sum(data["omitted"].values())
        verdict = f"{counted(count, 'finding')} for the Judge to weigh" if count else "No findings"
        yield Line(f"The books balance. {verdict}.", "strong" if count else "good")


def explanation(finding: Finding) -> list[Line]:
    return [*map(Line, lines_of(finding.text)), *map(advice_line, finding.advice)]


def approvals_page(data: AuditJson) -> Iterator[Block]:
    """What follows the books: the way to one character's, and the latest approved requests."""
    if not data["name"] and data["accounts"]:
        one = suggest("audit", name=TO_FILL).labelled("Audit one")
        yield Line("See the sessions and causes of one character or pool", "dim", suggestions=(one,))
    if rows := [
        [EntryLink(given["entry"]), given["name"], given["what"], given["asked_by"], given["approved_by"]]
        for given in data["approvals"]
    ]:
        yield Heading("The latest approved requests")
        yield Table(["Entry", "For", "What", "Asked by", "Approved by"], rows)


def books_page(data: AuditJson, unit: str) -> Iterator[Block]:
    """One unit's tables: first by holder, then by session and by cause."""
    accounts, total = [it for it in data["accounts"] if it["unit"] == unit], data["totals"][unit]
    books: list[Mapping[str, Any]] = [total, *accounts, *total["sessions"]]
    columns = [name for name in COLUMNS if name not in RARE_COLUMNS or any(book[name] for book in books)]
    headers, figures = [*map(str.capitalize, columns), "Closing"], range(1, len(columns) + 2)

    def row(label: str | Cell, equation: Mapping[str, Any]) -> list[str | Cell]:
        return [label, *(figure(equation[column]) for column in (*columns, "closing"))]

    rows = [row(account["name"], account) for account in sorted(accounts, key=lambda it: it["npc"])]
    if len(rows) > 1:
        rows.append(row(Cell("Total", "strong"), total))
    yield Table([unit, *headers], rows, figures)
    if "unexplained" in columns:
        yield Line(
            "What is unexplained went in secret. It may have been spent or lost, and is taken off too.", "dim"
        )
    if apart := [words for name, words in _APART.items() if name in columns]:
        yield Line(f"Also taken off is {' and '.join(apart)}.", "dim")
    for account in accounts:
        if account["owed"]:
            yield Line(f"{account['name']} still owes {account['owed']:,} {unit} after a correction.", "warn")
    periods = [row(period["period"], period) for period in total["sessions"]]
    yield Table(["Session", *headers], periods, figures, f"{unit}: by session")
    for period in total["sessions"][1:]:
        if period["brought"]:
            why = f"{period['brought']:,} {unit} came in then as opening balances"
            yield Line(f'Row "{period["period"]}" opens higher than the row above closed: {why}.', "dim")
    causes: list[list[str | Cell]] = [
        [it["cause"], *(figure(it["amount"]) if it["column"] == column else Cell("") for column in columns)]
        for it in total["causes"]
    ]
    yield Table(["Cause", *headers[:-1]], causes, figures[:-1], f"{unit}: by cause")
