"""Reading a script, from a file or a pipe, one line at a time."""

import io
import re
from collections.abc import Iterator
from typing import IO, cast

from ledger.errors import Refusal
from ledger.text import decode_stream

LONGEST_LINE = 1_000_000
# As in C:\play\site\, whose last backslash does not continue the line.
_WINDOWS_FOLDER = re.compile(r"[A-Za-z]:\\.")


def numbered_lines(source: IO[bytes]) -> Iterator[tuple[int, str]]:
    """A file's lines, however it was saved. A backslash at the end joins a line to the next."""
    first, pending = 1, ""
    for number, line in enumerate(_lines(source), 1):
        if not pending:
            first = number
        pending += line
        if len(pending) > LONGEST_LINE:
            raise Refusal(f"Line {first} is longer than {LONGEST_LINE:,} characters.", "Is this a script?")
        backslashes = len(pending) - len(pending.rstrip("\\"))
        if backslashes % 2 and not pending.lstrip().startswith("#") and not _ends_in_folder(line):
            pending = pending[:-1]
        else:
            yield first, pending
            pending = ""
    yield first, pending


def _ends_in_folder(line: str) -> bool:
    return '"' not in line and "'" not in line and bool(_WINDOWS_FOLDER.match(line.rpartition(" ")[2]))


def _lines(source: IO[bytes]) -> Iterator[str]:
    """Stops with the first line that is too long, so that it is never held whole."""
    rest = ""
    for text in decode_stream(cast(io.BufferedIOBase, source)):
        *lines, rest = (rest + text).split("\n")
        yield from lines
        if len(rest) > LONGEST_LINE:
            break
    if rest:
        yield rest
