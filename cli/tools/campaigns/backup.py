from typing import Annotated

from cli.terminal.shell import Shell
from cli.verbs.verb import Tool
from ledger.copies.backup import backup
from ledger.grammar import arg
from ledger.names import counted
from ledger.store import label
from projections.document import Line, Report, Verbatim


class Backup(Tool):
    """Make a verified copy with the same seal, even while others write.

    The copy is a campaign like any other: open it with -f. It never overwrites anything.
    """

    verb = "backup"
    section = "Files"
    example = "backup harbor-city.bak"

    target: Annotated[str, arg("FILE|URL", refers="file")]

    def run(self, shell: Shell) -> Report:
        seal = backup(shell.campaign.store, self.target)
        entries = int(seal.partition(":")[0])
        said = (
            f"Copied {counted(entries, 'entry', 'entries')} to {label(self.target)}, and verified the copy."
        )
        return Report(
            {"file": label(self.target), "entries": entries, "seal": seal},
            [Line(said, "good"), Verbatim(f"Seal {seal}")],
        )
