import sys
from pathlib import Path

from cli.terminal.script import run_script
from cli.terminal.script_lines import numbered_lines
from cli.terminal.shell import Shell
from cli.verbs.verb import needed, tool
from ledger.text import unreadable


@tool("run", "Files", "run evening.txt", needed("file", "FILE|-", refers="file"))
def run(shell: Shell, file: str) -> None:
    """Run a script: a command a line. All of it is stored, or none.

    It has a shell's quoting and # comments. It may begin with init, and hold undo and reports, which see the
    lines before them. With --json, each command prints one line.
    """
    if file == "-":
        run_script(shell, numbered_lines(sys.stdin.buffer))
        return
    try:
        source = Path(file).open("rb")  # noqa: SIM115
    except OSError as error:
        raise unreadable(Path(file), error) from None
    with source:
        run_script(shell, numbered_lines(source))


VERB = run
