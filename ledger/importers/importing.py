"""One import: recognise each file, stage its rows, and store them all or none."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from ledger.advice import TO_FILL, Advice, advise, suggest
from ledger.campaign import Campaign
from ledger.errors import Refusal
from ledger.importers.completing import Unrecognised, read_by_hand
from ledger.importers.files.cells import quoted
from ledger.importers.files.foundry import database_refusal, is_of_database
from ledger.importers.files.source import Source, check_roles
from ledger.importers.intake import Batch, Intake
from ledger.importers.own_files import refuse_own_file
from ledger.importers.report import BadRows, FileReport, Finding, ImportReport, InDoubt
from ledger.names import listed
from ledger.spans import FieldName, say
from ledger.system import System, load_system, system_names


class Format(NamedTuple):
    name: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source, Intake], None]
    # What to try when no format knows a file.
    hint: Advice | str = ""
    # Whether it reads karmaledger's own CSV and xlsx exports, which are otherwise refused.
    reads_export: bool = False
    # Whether its rows have nothing to do with each other, so that a bad one never holds up the rest.
    skips_bad_rows: bool = False


def import_files(
    campaign: Campaign,
    sources: Sequence[Source],
    *,
    dry_run: bool = False,
    skip_bad: bool = False,
    remarks: Mapping[str, Any] | None = None,
    also: Sequence[Format] = (),
) -> ImportReport:
    """Raises `BadRows`, which holds the report, if any row is bad and may not be skipped, or else
    `InDoubt` if a question is open.

    The formats in `also` are tried before the game's own.
    """
    formats: Sequence[Format] = (*also, *campaign.system.import_formats)
    known = [(_recognise(source, formats, campaign.system), source) for source in sources]
    check_roles(sources)
    report, held_up = ImportReport(dry_run=dry_run), False
    with campaign.staged(dry_run) as draft:
        batch = Batch(draft, remarks or {}, skip_bad)
        for format_, source in sorted(known, key=lambda pair: (*formats, pair[0]).index(pair[0])):
            file = FileReport(source.name, format_.name)
            report.files.append(file)
            with source.naming_refusals():
                format_.read(source, Intake(batch, file, source.options))
            file.warnings[:0] = [Finding("", doubt) for doubt in source.doubts]
            asked = {doubt.id for earlier in report.files[:-1] for doubt in earlier.doubts}
            file.doubts = [doubt for doubt in file.doubts if doubt.id not in asked]
            held_up |= bool(file.bad) and not (skip_bad or format_.skips_bad_rows)
        report.entries = batch.entries
        if held_up:
            raise BadRows(report)
        attended = any(source.options.attended for source in sources)
        if doubts := [doubt for file in report.files for doubt in file.open_doubts(attended)]:
            raise InDoubt(report, doubts)
    return report


def _recognise(source: Source, formats: Sequence[Format], system: System[Any]) -> Format:
    with source.naming_refusals():
        if is_of_database(source):
            raise database_refusal()
        refuse_own_file(source, any(format_.reads_export for format_ in formats))
        if not (source.is_workbook or source.text.strip()):
            raise Refusal("It is empty.", "Save or export it again.")
        # An export is known for certain, and its columns could pass for another table's.
        for format_ in sorted(formats, key=lambda format_: not format_.reads_export):
            if format_.recognises(source):
                return format_
        for other in system_names():
            if found := next((it for it in load_system(other).import_formats if it.recognises(source)), None):
                raise Refusal(
                    f"It belongs in a {other} campaign ({found.name}), and this one is {system.name}.",
                    advise("Begin one", suggest("init", name=TO_FILL, system=other)),
                )
        kinds = listed((format_.name for format_ in formats), "or") or "no files"
        hints = [format_.hint for format_ in formats if format_.hint]
        if given := [quoted(header) for header in source.options.columns.values() if header]:
            named = say("Each header that ", FieldName("column"), f" names must be in it: {listed(given)}.")
            hints.append(named)
        refusal = Unrecognised(
            f"Its format is not recognised. A {system.name} campaign takes: {kinds}.", *hints
        )
        return Format("Text", lambda source: True, partial(read_by_hand, refusal))
