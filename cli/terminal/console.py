"""Where answers go, and whether a person is there to be asked."""

from collections.abc import Mapping
from typing import Any

from cli.terminal.printer import Printer
from cli.verbs.text import escape_controls
from projections.document import Verbatim


class Console:
    interactive = False

    def __init__(self, out: Printer, err: Printer) -> None:
        self.out = out
        self.err = err
        self.json = False

    def say(self, text: str) -> None:
        """An aside, apart from the answer."""
        self.err.message(text, "dim")

    def warn(self, text: str) -> None:
        """A warning apart from the answer, if there is one."""
        if text:
            self.err.message(text, "warn")

    def announce(self, data: Mapping[str, Any], *lines: str) -> None:
        """The answer of a tool that goes on running, printed at once."""
        if self.json:
            self.out.data(data)
        else:
            self.out.blocks(map(Verbatim, lines))
        self.out.stream.flush()

    def ask(self, question: str) -> str:
        """A person's answer. Ctrl-C and Ctrl-D raise what they do in `input`."""
        self.out.stream.flush()
        return self.read(escape_controls(question) + " ").strip()

    def read(self, prompt: str) -> str:
        try:
            return input(prompt)
        except UnicodeDecodeError:
            return "?"
        except (KeyboardInterrupt, EOFError):
            self.out.write("\n")
            raise
