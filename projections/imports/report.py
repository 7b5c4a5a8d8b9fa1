"""The answer to an import."""

from collections.abc import Iterator

from ledger import importers
from ledger.advice import suggest
from ledger.importers.report import FileReport
from ledger.names import counted
from projections.document import Block, Heading, Lazy, Line, Report

# A dry run is for checking, so it shows every row that the report kept.
ROWS_SHOWN = 10


def imported(report: importers.ImportReport, failure: str = "") -> Report:
    return Report(report.as_json(), Lazy(_page, report, bool(failure)), failure)


def _page(report: importers.ImportReport, failed: bool) -> Iterator[Block]:
    for file in report.files:
        yield from _file(file, report.dry_run, failed)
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
    shown = file.rows if dry_run else file.rows[:ROWS_SHOWN]
    yield from (Line(str(row), indented=True) for row in shown)
    if file.added > len(shown):
        yield Line("and so on", "dim", indented=True)
    yield from (Line(text, indented=True) for text in file.understood)
    yield from (Line(f"Warning: {warning}", "warn") for warning in file.warnings)
    if not failed:
        yield from (Line(f"Skipped {bad}", "bad") for bad in file.bad)
    counts = [f"{counted(file.added, 'row')} {'to add' if dry_run else 'added'}"]
    if file.known:
        counts.append(f"{file.known:,} already here")
    if file.bad:
        counts.append(f"{len(file.bad):,} {'bad' if failed else 'skipped'}")
    yield Line(", ".join(counts) + ".")
