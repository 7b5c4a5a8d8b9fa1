"""The options that say how a user's file is to be read."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from cli.verbs.lines import quoted
from ledger.advice import advise, suggest
from ledger.errors import Malformed, Refusal
from ledger.grammar import opt
from ledger.text import unreadable

if TYPE_CHECKING:
    from ledger.importers import Options, Source

READING = (
    opt("The order in a date such as 3/4/2026.", "dmy|mdy|ymd", name="date_format"),
    opt("What a column means, as in amount=Karma, or date=none.", "ROLE=HEADER", name="column", many=True),
    opt("The text's encoding, such as cp1251.", "NAME", name="encoding"),
    opt("The sheet of a workbook to read.", "NAME", name="sheet"),
)


def options_from(column: tuple[str, ...] = (), **given: Any) -> "Options":
    from ledger.importers import Options
    from ledger.importers.files.dates import order_of

    columns = {}
    for text in column:
        role, equals, header = map(str.strip, text.partition("="))
        if not (role and equals):
            raise Malformed(f'--column takes ROLE=HEADER, such as amount=Karma, not "{text[:40]}".')
        columns[role.lower()] = "" if header.lower() == "none" else header
    if "date_format" in given:
        given["date_format"] = order_of(given["date_format"])
    return Options(columns=columns, **given)


@contextmanager
def opened(file: str) -> Iterator[BinaryIO]:
    """A file is opened once, since it may be a pipe."""
    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as stream:
            yield stream
    except OSError as error:
        raise unreadable(Path(file), error) from None


def source_from(file: str, stream: BinaryIO, options: "Options", start: bytes = b"") -> "Source":
    """`start` is what has been read of the stream already."""
    from ledger.importers import Source, limits
    from ledger.importers.own_files import DATABASE, EXPORT_WHOLE

    name = "standard input" if file == "-" else Path(file).name
    data = start + stream.read(limits.LARGEST_FILE + 1)
    if data.startswith(DATABASE):
        raise Refusal(
            f"{name} is a campaign file, which is opened and not imported.",
            f"To play it: `karmaledger -f {quoted(file)} status`.",
            advise(
                "If it is a copy of this campaign, bring in what was played there",
                suggest("merge", other=file),
            ),
            EXPORT_WHOLE,
        )
    return Source(name, data, options)


def source_of(file: str, options: "Options") -> "Source":
    with opened(file) as stream:
        return source_from(file, stream, options)
