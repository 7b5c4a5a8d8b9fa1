from typing import Annotated

from cli.application.actors import default_author
from cli.application.files.reading import ImportOptions
from cli.terminal.script import ScriptShell
from cli.terminal.shell import Shell
from cli.tools.files.reading import opened, source_from
from cli.verbs.verb import Tool
from ledger.common.remarks import Comments
from ledger.errors import Refusal
from ledger.grammar import arg, opt
from projections.document import Report


class Import(Tool, ImportOptions, Comments):
    """Bring in characters and Karma logs from other programs, or the slips in a chat.

    The format is told from the content, and - is standard input. All of it is stored or none, and one undo
    takes it back. Importing a file again adds only what is new. A jsonl export becomes a new campaign, at -f.
    """

    verb = "import"
    section = "Files"
    example = "import karma.xlsx --character Ada --dry-run"
    in_script = True

    files: Annotated[tuple[str, ...], arg("FILE", many=True, refers="file")]
    dry_run: Annotated[bool, opt("Show what was understood. Store nothing.")] = False

    def run(self, shell: Shell) -> Report:
        from cli.application.slips import SLIPS
        from ledger.copies.from_jsonl import is_export
        from ledger.importers import BadRows, import_files
        from projections.imports.report import imported

        remarks = default_author() | self.fields_given(Comments.model_fields)
        Comments.of(remarks)
        options = self.options()
        sources = []
        for file in self.files:
            with opened(file) as stream:
                start = stream.readline(200)
                if is_export(start):
                    if len(self.files) > 1:
                        raise Refusal(f"{file} is an export of a whole campaign. Import it by itself.")
                    if isinstance(shell, ScriptShell):
                        # It writes a new file at once, which a script could not take back.
                        raise Refusal(
                            "Restoring an export cannot be in a script, which is all or nothing. Run it by itself."
                        )
                    from cli.tools.files.jsonl import import_whole_campaign

                    return import_whole_campaign(shell, file, start, stream, self.dry_run)
                sources.append(source_from(file, stream, options, start))
        try:
            return imported(
                import_files(
                    shell.campaign,
                    sources,
                    dry_run=self.dry_run,
                    skip_bad=self.skip_bad,
                    remarks=remarks,
                    also=[SLIPS],
                )
            )
        except BadRows as refusal:
            if not self.dry_run:
                raise
            return imported(refusal.report, failure=refusal.summary)._replace(advice=refusal.advice)
