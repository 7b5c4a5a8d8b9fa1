"""Playing a journal that was sent to the home page."""

import io
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from cli.application.files.restored import Ending
from cli.terminal.printer import Printer
from cli.terminal.script import run_script
from cli.terminal.script_lines import numbered_lines
from cli.terminal.shell import Shell
from cli.tools.campaigns import init


def play_journal(journal: BinaryIO, target: Path, edited: bool) -> Ending | None:
    # Of the tools it has only `init`, so a journal from a stranger cannot import this computer's files.
    unseen = Printer(io.StringIO())
    with closing(Shell(str(target), unseen, unseen, {"init": init.Create})) as shell:
        return run_script(shell, numbered_lines(journal), quiet=True, backs_up=False, edited=edited)
