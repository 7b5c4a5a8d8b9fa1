"""The answer to an import."""

from collections.abc import Iterator

from ledger import importers
from ledger.advice import retry, suggest
from ledger.importers.report import (
    FileReport,
    Finding,
    ImportJson,
    LineReport,
    SelfPlaced,
    SheetField,
    SheetReport,
)
from ledger.names import counted, listed
from ledger.spans import EntryLink, say
from projections.document import Block, Facts, Heading, Lazy, Line, Report, Table

# A dry run is for checking, so it shows every row that the report kept.
ROWS_SHOWN = 10
WORDS_SHOWN = 12
OUTCOMES = {
    "added": "new",
    "updated": "updated",
    "differs": "already here, and differs",
    "same": "already here",
}


def imported(report: importers.ImportReport, failure: str = "") -> Report[ImportJson]:
    return Report(report.as_json(), Lazy(_page, report, bool(failure)), failure)


def _page(report: importers.ImportReport, failed: bool) -> Iterator[Block]:
    for file in report.files:
        yield from _file(file, report.dry_run, failed)
    if any(sheet.outcome == "differs" for file in report.files for sheet in file.sheets):
        update = retry(update=True).labelled("Update the sheets")
        yield Line("To apply what differs as a sheet edit", suggestions=(update,))
    if report.dry_run:
        yield Line("A dry run: nothing was stored.", "dim")
    elif not report.entries:
        yield Line("Nothing is new, so nothing was stored.")
    else:
        first, last = report.entries[0], report.entries[-1]
        span = f"entry {first}" if first == last else f"entries {first} to {last}"
        yield Line(f"Stored as {span}.", "strong")
        yield Line("To take it all back", "dim", suggestions=(suggest("undo").labelled("Undo the import"),))


def _file(file: FileReport, dry_run: bool, failed: bool) -> Iterator[Block]:
    yield Heading(f"{file.file}: {file.format}")
    yield from _sheets(file.sheets, dry_run)
    added = [sheet.where for sheet in file.sheets if sheet.outcome == "added"]
    in_sheets = set(added)
    rows = [row for row in file.rows if row.where not in in_sheets]
    shown = rows if dry_run else rows[:ROWS_SHOWN]
    yield from (Line(str(row), indented=True) for row in shown)
    if file.added - len(added) > len(shown):
        yield Line("and so on", "dim", indented=True)
    for line in file.lines:
        if line.state in ("changed", "struck") or line.by:
            yield Line(say(f"{line.where}: {line.name}'s {line.amount:+,} ", outcome(line)), indented=True)
    for doubt in file.open_doubts(with_optional=True):
        choices = listed((f"{answer} ({label})" for answer, label in doubt.choices.items()), "or")
        answers = tuple(retry(answers=(f"{doubt.id}={answer}",)) for answer in doubt.choices)
        yield Line(f"Question {doubt.id}, {doubt}", "warn")
        yield Line(f"Answer {choices}", indented=True, suggestions=answers[:1])
    yield from (Line(text, indented=True) for text in file.understood)
    yield from _unread(file.unread)
    yield from (Line(f"Warning: {warning}", "warn") for warning in file.warnings)
    yield from (Line(str(advice.text), suggestions=advice.suggestions) for advice in file.advice)
    if not failed:
        yield from (Line(f"Skipped {bad}", "bad") for bad in file.bad)
    counts = [f"{counted(file.added, 'row')} {'to add' if dry_run else 'added'}"]
    if file.updated:
        counts.append(f"{file.updated:,} {'to update' if dry_run else 'updated'}")
    if changed := file.count("changed"):
        counts.append(f"{changed:,} {'to correct' if dry_run else 'corrected'}")
    if struck := file.count("struck"):
        counts.append(f"{struck:,} struck and left out")
    if doubtful := file.count("doubt"):
        counts.append(f"{doubtful:,} in doubt")
    if file.known:
        counts.append(f"{file.known:,} already here")
    if file.bad:
        counts.append(f"{len(file.bad):,} {'bad' if failed else 'skipped'}")
    yield Line(", ".join(counts) + ".")


def outcome(line: LineReport) -> str:
    """What becomes of a log's row that is not new. It follows the row's amount."""
    if line.entry is None:
        return "is counted as here already" if line.state == "here" else ""
    entry = EntryLink(line.entry)
    if line.state == "struck":
        return say("was ", entry, ", which was struck by ", EntryLink(line.by or 0), ", so it stays out")
    if line.state == "changed":
        return say("corrects ", entry, f", which had {line.ledger:+,}")
    if line.by and line.by != line.entry:
        return say("is ", entry, f", which stays at {line.ledger:+,}, as ", EntryLink(line.by), " settled it")
    return say("may be " if line.state == "doubt" else "is here already, as ", entry)


def _sheets(sheets: list[SheetReport], dry_run: bool) -> Iterator[Block]:
    """After the first few, only what differs or was not read is shown, unless it is a dry run."""
    for place, sheet in enumerate(sheets):
        whole = dry_run or (place < ROWS_SHOWN and sheet.outcome == "added")
        if whole or sheet.differences or sheet.unread:
            yield Line(f"{sheet.name} ({sheet.where}): {OUTCOMES[sheet.outcome]}", "strong")
        if whole:
            yield _understood(sheet.fields)
        if sheet.differences:
            rows = [[gap.section, gap.label, _side(gap.here), _side(gap.file)] for gap in sheet.differences]
            yield Table(["Differs", "What", "In the ledger", "In the file"], rows)
        yield from _unread(sheet.unread)
    if not dry_run and (more := sum(sheet.outcome == "added" for sheet in sheets[ROWS_SHOWN:])):
        yield Line(f"{counted(more, 'more sheet')} came in. A dry run shows each in full.", "dim")


def _understood(fields: list[SheetField]) -> Facts:
    sections: dict[str, list[str]] = {}
    for field in fields:
        joint = ": " if isinstance(field.value, str) and field.value else " "
        sections.setdefault(field.section, []).append(f"{field.label}{joint}{_brief(field.value)}".strip())
    return Facts([(section, ", ".join(items)) for section, items in sections.items()])


def _side(value: int | str | None) -> str:
    return "missing" if value is None else _brief(value) or "listed"


def _brief(value: int | str) -> str:
    """A description would repeat the lines that are listed below it. The JSON has it whole."""
    words = str(value).split()
    if len(words) <= WORDS_SHOWN:
        return str(value)
    return f"{' '.join(words[:WORDS_SHOWN])} ... ({len(words):,} words in all)"


def _unread(findings: list[Finding]) -> Iterator[Block]:
    for finding in findings:
        placed = finding.where and not isinstance(finding, SelfPlaced)
        yield Line(f"Not read, {finding}" if placed else f"Not read: {finding.text}", "warn", indented=True)
