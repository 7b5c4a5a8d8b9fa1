"""Drives the command line in this process."""

import io
import json
import shlex
import sys
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from cli.main import invoke
from cli.tools import TOOLS
from cli.verbs.catalog import Catalog
from cli.verbs.lines import split

ROOT = Path(__file__).parent.parent
# The command line as a process of its own.
PROGRAM = [
    sys.executable,
    "-c",
    f"import sys; sys.path.insert(0, {str(ROOT)!r}); from cli.main import main; main()",
]


class Result(NamedTuple):
    status: int
    out: str
    err: str


def karmaledger(*words, stdin=b""):
    out, err = io.StringIO(), io.StringIO()
    data = stdin.encode() if isinstance(stdin, str) else stdin
    with patch("sys.stdin", io.TextIOWrapper(io.BytesIO(data))):
        return Result(invoke([str(word) for word in words], out, err), out.getvalue(), err.getvalue())


def all_verbs(system):
    return Catalog(system, TOOLS).verbs()


def find_verb(system, words):
    return Catalog(system, TOOLS).find(words)


def at(value, path):
    """Steps through objects and lists. `#` counts."""
    for key in path.split("."):
        value = (
            len(value)
            if key == "#"
            else value[int(key)]
            if isinstance(value, list)
            else value.get(key, "absent")
        )
    return value


class Table:
    def __init__(self, path):
        self.path = path

    def call(self, line, stdin=b""):
        return karmaledger("-f", self.path, *split(line), stdin=stdin)

    def text(self, line, stdin=b""):
        result = self.call(line, stdin)
        assert result.status == 0, f"{line}: {result.err}"
        return result.out

    def __call__(self, line):
        """Runs a line that must succeed, and returns its JSON."""
        return json.loads(self.text(f"{line} --json"))

    def script(self, lines):
        return [json.loads(line) for line in self.text("run - --json", lines).splitlines()]

    def show(self, name, path):
        return at(self(f"show {shlex.quote(name)}"), path)

    def refused(self, line, status=1, *, because):
        """Checks that a line is refused with the words `because` and stores nothing. Returns the message."""
        assert because.strip(), f"{line}: name the cause of the refusal"
        before = self("status")["seal"]
        result = self.call(line)
        assert result.status == status, f"{line}: {result}"
        assert because in result.err, f"{line}: {result.err}"
        assert self("status")["seal"] == before
        return result.err

    def plays(self, scenario):
        """Runs lines that may end in `=> path=value ...`, or in `=> refused` and words of its cause."""
        for line in map(str.strip, scenario.splitlines()):
            command, _, expected = line.partition(" => ")
            wanted = shlex.split(expected)
            if wanted[:1] == ["refused"]:
                message = self.refused(command, because=next(iter(wanted[1:]), ""))
                assert all(word in message for word in wanted[1:]), f"{line}: {message}"
            elif split(command):
                answer = self(command)
                for path, _, value in (claim.partition("=") for claim in wanted):
                    found = at(answer, path)
                    assert (found if isinstance(found, str) else json.dumps(found)) == value, (
                        f"{line}: {path} is {found}"
                    )
