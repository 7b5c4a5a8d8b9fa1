"""`statement --against`, which reads a player's own log."""

from typing import Annotated

from cli.application.files.reading import FileReading
from cli.terminal.shell import Shell
from cli.tools.files.reading import opened, source_from
from cli.verbs.reports.accounts import Statement
from cli.verbs.verb import Tool
from ledger.errors import Malformed
from ledger.grammar import opt
from ledger.spans import FieldName, say
from projections import Report


class Compare(Tool, FileReading, Statement):
    """List every gain, loss and payment, with running balances."""

    verb = "statement"
    in_script = True

    against: Annotated[
        str | None, opt("List the rows that differ from a player's own log.", "FILE", refers="file")
    ] = None

    def run(self, shell: Shell) -> Report:
        from projections.imports import comparison

        if self.against is None:
            stray = FieldName(min(self.fields_given(FileReading.model_fields)))
            raise Malformed(say(stray, " goes with --against FILE."))
        view = shell.application.view_for(self)
        ours, options = self.read(view), self.options()
        with opened(self.against) as stream:
            theirs = source_from(self.against, stream, options)
        return comparison.against(view, ours, theirs, self.session)
