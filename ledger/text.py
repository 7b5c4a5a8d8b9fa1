"""Reading users' text files, however they were saved."""

import codecs
from pathlib import Path

from ledger.errors import Refusal

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def wide_or_marked(start: bytes) -> str | None:
    """The encoding that a file's first bytes give away: a BOM, or the zeros of UTF-16."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    sample = start[:200]
    for zeros, encoding in ((sample[1::2], "utf-16-le"), (sample[::2], "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2 and sample.count(0) < len(sample) * 0.6:
            return encoding
    return None


def decode(data: bytes, encoding: str | None = None) -> str:
    if encoding := encoding or wide_or_marked(data):
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except (UnicodeError, LookupError):
            raise Refusal(f"The text cannot be read as {encoding}. Save it again as UTF-8.") from None
    try:
        return data.decode()
    except UnicodeDecodeError:
        return decode(data, "cp1252")


def unreadable(path: Path, error: OSError) -> Refusal:
    return Refusal(f"Cannot read {path}: {error.strerror}. Check the path and try again.")


def read_bytes(path: Path, largest: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    if len(data) > largest:
        raise Refusal(f"{path} is larger than the limit of {largest // 1_000_000} MB. Is it the right file?")
    return data


def read_text(path: Path, largest: int) -> str:
    return decode(read_bytes(path, largest)).replace("\r\n", "\n").replace("\r", "\n")
