"""Where an export goes: standard output, or a file that appears whole and never replaces a campaign."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from cli.terminal.printer import Printer
from cli.verbs.text import escape_controls
from ledger.errors import Refusal
from ledger.store.disk import DATABASE_MARK, SIDE_FILES, check_file_name, sync_to_disk


def check_replaceable(path: Path, campaign: str) -> None:
    if str(path).lower() != os.devnull:
        check_file_name(path)
    real = os.path.realpath(path)
    bases = [real, *(real.removesuffix(side) for side in SIDE_FILES if real.endswith(side))]
    if real.lower().endswith(".karma") or any(_is_database(base, campaign) for base in bases):
        raise Refusal(
            f"{path} is a campaign's file, or named like one, and an export never replaces it.\n"
            "Give -o another name. `backup` copies a campaign."
        )


def _is_database(path: str, campaign: str) -> bool:
    # The live file must not be opened: closing it would drop SQLite's locks.
    with suppress(OSError):
        if Path(path).samefile(campaign):
            return True
    with suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return file.read(len(DATABASE_MARK)) == DATABASE_MARK
    return False


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A failure leaves whatever was at `path` as it was."""
    real = Path(os.path.realpath(path))
    draft = real.parent / f".karmaledger-{os.urandom(6).hex()}.tmp"
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as device:
                yield device
            return
        with draft.open("xb") as file:
            if real.exists():
                shutil.copymode(real, draft)
            yield file
            file.flush()
            sync_to_disk(file.fileno())
        draft.replace(real)
    except OSError as error:
        # Windows lets nobody replace a file that is open, as last week's export may be in Excel.
        held = isinstance(error, PermissionError) and os.path.isfile(real)  # noqa: PTH113 (it never raises)
        advice = "Close it if another program has it open, or give" if held else "Give"
        raise Refusal(f"Cannot write {path}: {error.strerror}. {advice} -o another place.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def binary(out: Printer) -> IO[bytes] | None:
    """Standard output as bytes, unless a person is looking at it."""
    out.stream.flush()
    return None if out.terminal else getattr(out.stream, "buffer", None)


def send(pieces: Iterable[str], out: Printer) -> None:
    """In a pipe it is UTF-8 whatever the locale, as in a file."""
    if stream := binary(out):
        stream.writelines(piece.encode() for piece in pieces)
        return
    for piece in pieces:
        out.write(escape_controls(piece) if out.terminal else piece)
