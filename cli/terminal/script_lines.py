"""Reading a script, from a file or a pipe, one line at a time."""

import codecs
import io
from collections.abc import Iterator
from typing import IO

from ledger.errors import Refusal
from ledger.text import wide_or_marked

LONGEST_LINE = 1_000_000


def numbered_lines(source: IO[bytes]) -> Iterator[tuple[int, str]]:
    """A file's lines, however it was saved. A backslash at the end joins a line to the next."""
    buffered = io.BufferedReader(source)  # type: ignore[type-var]
    encoding = wide_or_marked(buffered.peek(200))
    text = io.TextIOWrapper(buffered, encoding or "utf-8", "replace" if encoding else "karmaledger-cp1252")
    number, first, pending = 0, 1, ""
    try:
        while line := text.readline(LONGEST_LINE + 1):
            number += 1
            first, pending = first if pending else number, pending + line.removesuffix("\n")
            if len(pending) > LONGEST_LINE:
                raise Refusal(f"Line {first} is longer than {LONGEST_LINE:,} characters. Is this a script?")
            backslashes = len(pending) - len(pending.rstrip("\\"))
            if backslashes % 2 and not pending.lstrip().startswith("#"):
                pending = pending[:-1]
            else:
                yield first, pending
                pending = ""
        yield first, pending
    finally:
        if not text.closed:
            text.detach().detach()


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    """A stream cannot be read twice, so bytes that are not UTF-8 are taken as Windows-1252 where they stand."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("karmaledger-cp1252", _as_cp1252)
