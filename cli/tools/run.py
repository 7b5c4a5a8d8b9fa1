import sys
from pathlib import Path
from typing import Annotated

from cli.terminal.script import run_script
from cli.terminal.script_lines import numbered_lines
from cli.terminal.shell import Shell
from cli.verbs.verb import Tool
from ledger.grammar import arg, opt
from ledger.text import unreadable


class Run(Tool):
    """Run a script: a command a line. All of it is stored, or none.

    It has a shell's quoting and # comments. It may begin with init, and hold undo and reports, which see the
    lines before them. With --json, each command prints one line.
    """

    verb = "run"
    section = "Files"
    example = "run evening.txt"

    file: Annotated[str, arg("FILE|-", refers="file")]
    edited: Annotated[bool, opt("Run a journal that stops before its stated end.")] = False

    def run(self, shell: Shell) -> None:
        if self.file == "-":
            run_script(shell, numbered_lines(sys.stdin.buffer), edited=self.edited)
            return
        try:
            source = Path(self.file).open("rb")  # noqa: SIM115
        except OSError as error:
            raise unreadable(Path(self.file), error) from None
        with source:
            run_script(shell, numbered_lines(source), edited=self.edited)
