from dataclasses import replace
from typing import Any

from cli.application.actors import default_author
from cli.application.requests import take_remarks
from cli.terminal.script import ScriptShell
from cli.terminal.shell import Shell
from cli.tools.files.reading import READING, opened, options_from, source_from
from cli.verbs.verb import DRY_RUN, needed, parse_int, tool
from ledger.command import params
from ledger.common.remarks import Remarks
from ledger.errors import Refusal
from ledger.grammar import MOST, opt
from projections.document import Report


@tool(
    "import",
    "Files",
    "import karma.xlsx --character Ada --dry-run",
    needed("files", "FILE", many=True, refers="file"),
    opt("Whose log it is, or the name for a lone sheet.", "NAME", name="character", refers="character"),
    opt("The characters are the Judge's.", name="npc"),
    opt("The Karma held before a log's first row.", "N", name="opening"),
    opt("Edit the sheets of characters who are already here to match.", name="update"),
    opt("Bring in the good rows, and list the bad.", name="skip_bad"),
    replace(DRY_RUN, help="Show what was understood. Store nothing."),
    *READING,
    *(param for param in params(Remarks) if param.help),
    in_script=True,
)
def import_(shell: Shell, files: tuple[str, ...], skip_bad: bool = False, **values: Any) -> Report:
    """Bring in characters and Karma logs from other programs.

    The format is told from the content, and - is standard input. All of it is stored or none, and one undo
    takes it back. Importing a file again adds only what is new. A jsonl export becomes a new campaign, at -f.
    """
    from ledger.copies.from_jsonl import is_export
    from ledger.importers import BadRows, import_files
    from projections.imports.report import imported

    remarks = default_author() | take_remarks(values)
    dry_run = values.pop("dry_run", False)
    Remarks.of(remarks)
    opening = parse_int(values.pop("opening", None), "--opening", 0, MOST) or 0
    options = options_from(opening=opening, **values)
    sources = []
    for file in files:
        with opened(file) as stream:
            start = stream.readline(200)
            if is_export(start):
                if len(files) > 1:
                    raise Refusal(f"{file} is an export of a whole campaign. Import it by itself.")
                if isinstance(shell, ScriptShell):
                    # It writes a new file at once, which a script could not take back.
                    raise Refusal(
                        "Restoring an export cannot be in a script, which is all or nothing. Run it by itself."
                    )
                from cli.tools.files.jsonl import import_whole_campaign

                return import_whole_campaign(shell, file, start, stream, dry_run)
            sources.append(source_from(file, stream, options, start))
    try:
        return imported(
            import_files(shell.campaign, sources, dry_run=dry_run, skip_bad=skip_bad, remarks=remarks)
        )
    except BadRows as refusal:
        if not dry_run:
            raise
        return imported(refusal.report, failure=refusal.summary)._replace(advice=refusal.advice)


VERB = import_
