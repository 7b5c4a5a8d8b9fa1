"""The command line in a pseudo-terminal, as a person has it."""

import os
import re

import pexpect

from tests.table import PROGRAM

# prompt_toolkit turns on bracketed paste when it begins to read a line.
READING = "\x1b[?2004h"
# It asks this of the terminal before each line, to know where the status line goes.
WHERE_IS_THE_CURSOR, ON_THE_LAST_ROW = "\x1b[6n", "\x1b[24;1R"
_CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Terminal:
    def __init__(self, path, *words):
        environment = os.environ | {
            "TERM": "xterm",
            "NO_COLOR": "1",
            "XDG_STATE_HOME": str(path.parent / "state"),
        }
        arguments = [*PROGRAM[1:], "-f", str(path), *words]
        self.child = pexpect.spawn(
            PROGRAM[0], arguments, env=environment, encoding="utf-8", dimensions=(24, 80), timeout=60
        )
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.child.close(force=True)

    def until(self, text):
        """What is printed before `text`."""
        printed = ""
        while self.child.expect_exact([text, WHERE_IS_THE_CURSOR]):
            printed += self.child.before
            self.press(ON_THE_LAST_ROW)
        return _CONTROL.sub("", printed + self.child.before)

    def press(self, keys):
        self.child.send(keys)

    def enter(self, keys, last="\r"):
        """What is printed between these keys and the next prompt or question of `play`."""
        self.press(keys + last)
        return self.until(READING)

    def exit_status(self):
        self.child.expect(pexpect.EOF)
        return self.child.wait()
