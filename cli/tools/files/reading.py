"""Reading a user's file, or standard input."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from cli.verbs.lines import quoted
from ledger.advice import advise, suggest
from ledger.errors import Refusal
from ledger.store.disk import DATABASE_MARK
from ledger.text import unreadable

if TYPE_CHECKING:
    from ledger.importers import Options, Source


@contextmanager
def opened(file: str) -> Iterator[BinaryIO]:
    """A file is opened once, since it may be a pipe."""
    if Path(file).is_dir() and file != "-":
        raise _not_a_file(Path(file)).within(file)
    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as stream:
            yield stream
    except OSError as error:
        raise unreadable(Path(file), error) from None


def _not_a_file(folder: Path) -> Refusal:
    from ledger.importers.files.foundry import database_refusal

    if any(next(folder.glob(f"{within}MANIFEST-*"), None) for within in ("", "actors/", "data/actors/")):
        return database_refusal()
    return Refusal("It is a folder.", "Name the files in it.")


def source_from(file: str, stream: BinaryIO, options: "Options", start: bytes = b"") -> "Source":
    """`start` is what has been read of the stream already."""
    from ledger.importers import Source, limits
    from ledger.importers.own_files import EXPORT_WHOLE

    name = "standard input" if file == "-" else Path(file).name
    data = start + stream.read(limits.LARGEST_FILE + 1)
    if data.startswith(DATABASE_MARK):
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
