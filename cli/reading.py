"""The options that say how a user's file is to be read."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ledger.errors import Malformed
from ledger.grammar import opt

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
    from ledger.importers.dates import order_of

    columns = {}
    for text in column:
        role, equals, header = map(str.strip, text.partition("="))
        if not (role and equals):
            raise Malformed(f'--column takes ROLE=HEADER, such as amount=Karma, not "{text[:40]}".')
        columns[role.lower()] = "" if header.lower() == "none" else header
    if "date_format" in given:
        given["date_format"] = order_of(given["date_format"])
    return Options(columns=columns, **given)


def source_of(file: str, options: "Options") -> "Source":
    from ledger.importers import Source

    return Source.piped(sys.stdin.buffer, options) if file == "-" else Source.at(Path(file), options)
