from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from cli.application.actors import default_author
from cli.application.files.reading import ImportOptions
from cli.terminal.questions import Unanswered
from cli.terminal.script import ScriptShell
from cli.terminal.shell import Shell
from cli.tools.files.reading import opened, source_from
from cli.verbs.verb import Tool
from ledger.common.remarks import Comments
from ledger.errors import Refusal
from ledger.grammar import arg, opt
from ledger.names import key, listed
from projections.document import Line, Report

if TYPE_CHECKING:
    from ledger.importers import Options
    from ledger.importers.doubts import Doubt


class Import(Tool, ImportOptions, Comments):
    """Bring in characters and Karma logs from other programs, or the slips in a chat.

    The format is told from the content, and - is standard input. All of it is stored or none, and one undo
    takes it back. A log is held against the books: only its new rows are added, a changed amount is corrected,
    and what is in doubt is asked. A jsonl export becomes a new campaign, at -f.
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
        from ledger.importers import import_files
        from ledger.importers.report import HeldUp, InDoubt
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
        asks = shell.interactive and not (shell.json or self.dry_run or "-" in self.files)
        while True:
            try:
                for source in sources:
                    source.options = replace(options, attended=asks)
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
            except HeldUp as refusal:
                if asks and isinstance(refusal, InDoubt):
                    options = _ask_all(shell, refusal.doubts, options)
                elif self.dry_run:
                    cause = "The import has questions." if isinstance(refusal, InDoubt) else refusal.summary
                    return imported(refusal.report, failure=cause)._replace(advice=refusal.advice)
                else:
                    raise


def _ask_all(shell: Shell, doubts: "list[Doubt]", options: "Options") -> "Options":
    answers, usual = dict(options.answers), list(options.usual)
    try:
        for doubt in doubts:
            answers.pop(doubt.id, None)
            if not any(answer in doubt.choices for answer in usual):
                answer, to_all = _ask(shell, doubt, more=doubt is not doubts[-1])
                answers[doubt.id] = answer
                usual += [answer] * to_all
    except (KeyboardInterrupt, EOFError):
        raise Unanswered([f"--answer {id_}={answer}" for id_, answer in answers.items()]) from None
    return replace(options, answers=answers, usual=tuple(usual))


def _ask(shell: Shell, doubt: "Doubt", more: bool) -> tuple[str, bool]:
    """The answer, and whether it is for the later questions too."""
    shell.out.blocks([Line(str(doubt), "strong")])
    choices = listed((f"{label} ({answer})" for answer, label in doubt.choices.items()), "or")
    while True:
        words = key(shell.ask(f"{choices}?{' Add all to answer the rest alike.' * more}")).split()
        said = [word for word in words if word != "all"]
        if len(said) == 1 and (meant := [it for it in doubt.choices if it.startswith(said[0])]):
            return min(meant, key=len), "all" in words
        shell.say(f"Answer {listed(doubt.choices, 'or')}, or leave it with Ctrl-C.")
