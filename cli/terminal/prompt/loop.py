"""Reading lines and running them, until the Judge leaves."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from cli.application.files.session_backups import failure_of
from cli.terminal.questions import Unanswered
from cli.terminal.script_lines import numbered_lines
from cli.terminal.shell import Shell
from cli.verbs.lines import LEAVING, joined, split
from cli.verbs.verb import ToolVerb, Values
from ledger.errors import LedgerError, Refusal, StoreError
from projections.document import Heading, Line

KEYS = (
    "Tab completes. Up and Down recall lines, and Ctrl-R searches them. "
    "Ctrl-C clears the line. `quit` or Ctrl-D leaves: every line is already stored."
)
_PROGRAM = re.compile(r"\s*karmaledger\s+")


class Left(Exception):
    """The Judge has typed `quit`."""


class PlayShell(Shell):
    """Stays with the campaign that it began with, whatever files appear beside it."""

    casual = True

    def __init__(self, parent: Shell) -> None:
        super().__init__(parent.location, parent.out, parent.err, parent.tools)
        self.interactive = parent.interactive
        self.json = parent.json
        self.reader: Callable[[str], str] = super().read

    def read(self, prompt: str) -> str:
        return self.reader(prompt)

    def permit(self, verb: ToolVerb, values: Values) -> None:
        if verb.name == "play":
            raise Refusal("This is the prompt already. `help` lists the verbs, and `quit` leaves.")
        if not verb.tool.at_prompt or (verb.name == "run" and values["file"] == "-"):
            raise Refusal("That cannot be done at the prompt. `quit`, and run it from the shell.")

    def enter(self, text: str) -> str:
        """Runs what was typed or pasted. Returns what is left of it after a refusal, to be edited."""
        lines = text.split("\n")
        for index, line in enumerate(lines):
            try:
                self._obey(words_of(line))
            except LedgerError as error:
                self.err.message(str(error), "bad")
                if isinstance(error, StoreError):
                    self.close()
                if isinstance(error, Unanswered) and error.words:
                    line = joined([*words_of(line), *error.words])
                return "\n".join([line, *lines[index + 1 :]])
            except KeyboardInterrupt:
                self.close()  # What is in memory may be half changed. The file never is.
                self.err.message("\nInterrupted. `log --last 3` shows what was stored.")
                break
            finally:
                self.out.write("")  # Takes down a progress bar.
                self.out.stream.flush()
        return ""

    def _obey(self, words: Sequence[str]) -> None:
        if len(words) == 1 and words[0].lower() in LEAVING:
            raise Left
        if len(words) == 1 and words[0].lower() in ("help", "?", "--help") and not self.json:
            self.run(["help"])
            self.out.blocks([Line(""), Line(KEYS)])
        elif words:
            self.run(words)


def words_of(line: str) -> list[str]:
    """An example copied from the help begins with the program's name."""
    return split(line[found.end() :] if (found := _PROGRAM.match(line)) else line, casual=True)


def play_at(parent: Shell) -> None:
    with closing(PlayShell(parent)) as shell, suppress(Left):
        name = shell.campaign.history().state.name
        if shell.interactive:
            hint = "`help` lists the verbs, Tab completes, `quit` leaves."
            shell.out.blocks([Heading(name), Line(hint, "dim")])
            shell.warn(failure_of(shell.location))
            _converse(shell)
        elif sys.stdin:
            for _, line in numbered_lines(sys.stdin.buffer):
                shell.enter(line)


def _converse(shell: PlayShell) -> None:
    read = _line_reader(shell)
    kept = ""
    while True:
        try:
            kept = shell.enter(read(kept))
        except KeyboardInterrupt:
            kept = ""
        except EOFError:
            return


def _line_reader(shell: PlayShell) -> Callable[[str], str]:
    if os.environ.get("TERM") in ("dumb", "unknown"):
        return lambda kept: shell.ask(">")  # It cannot move its cursor, so there is nothing to edit with.
    from cli.terminal.prompt.session import Prompt

    prompt = Prompt(shell)
    shell.reader = prompt.answers.prompt
    return prompt.line
