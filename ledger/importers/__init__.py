"""Foreign files in, ordinary commands out.

A game system lists its formats in `System.import_formats`. The first that recognises a
file reads it, and several files are read in the order of their formats, so list sheets before logs.

    def read(source: Source, intake: Intake) -> None:
        for actor in source.documents:
            with intake.row(f"actor {actor['name']}") as row:  # A LedgerError in here makes the row bad.
                if row.is_new("actor", actor["_id"]):  # What identifies it; repeats are counted.
                    row.execute(AddCharacter.of({"name": row.free_name(actor["name"]), ...}))
                    row.execute(...)  # A row may be several commands.
                row.who  # The id of the character that it added, now or in an earlier import.

    FORMATS = (Format("Foundry actors", recognises=lambda source: ..., read=read),)

A character sheet is an `IncomingSheet`, handed to `bring_sheet`, which adds the character or finds them, compares,
updates if asked, and reports the sheet as understood.

`Source` gives the file as `text`, as JSON `documents` or as a `table`, all within `limits`. `cells` reads
numbers and names, `dates` reads dates, and `documents.dig` follows a path. `row.warn` and `intake.warn`
report what was doubtful, `intake.explain` what was inferred, and `intake.not_read` what went into nothing.
A `Refusal` outside a row refuses the whole file, even with `skip_bad`. `import_files` sees to staging, the
dry run and the single `undo`.
"""

from ledger.importers.files.source import Options, Source
from ledger.importers.importing import Format, import_files
from ledger.importers.intake import Intake, Row
from ledger.importers.report import BadRows, Difference, Finding, ImportReport
from ledger.importers.sheets import OPENING, IncomingSheet, Sections, bring_sheet

__all__ = [
    "OPENING",
    "BadRows",
    "Difference",
    "Finding",
    "Format",
    "ImportReport",
    "IncomingSheet",
    "Intake",
    "Options",
    "Row",
    "Sections",
    "Source",
    "bring_sheet",
    "import_files",
]
