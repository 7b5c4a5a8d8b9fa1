"""Reading users' text files, however they were saved."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.errors import Refusal

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be",
              "cp1252")  # fmt: skip
_BLOCK = 65_536


def encoding_of(data: bytes) -> str:
    """Python's name for the encoding that the bytes were saved in."""
    if data.isascii() and b"\0" not in data:
        return "ascii"  # Loading chardet would add a tenth of a second to every plain script.
    import chardet

    found = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS, compat_names=False)
    # It names none for a binary file, but also for text that holds a control character or begins with "BM".
    return found["encoding"] or "utf-8"


def decode(data: bytes, encoding: str = "") -> str:
    """The text, with plain line ends."""
    encoding = encoding or encoding_of(data)
    with _decoding(encoding):
        return data.decode(encoding).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def decode_stream(source: io.BufferedIOBase) -> Iterator[str]:
    """The text in pieces, as it arrives, with plain line ends. The first piece that is not ASCII sets the encoding."""
    encoding, decoder = "ascii", codecs.getincrementaldecoder("ascii")()
    line_ends, ended = io.IncrementalNewlineDecoder(None, translate=True), False
    while not ended:
        ended = not (block := source.read1(_BLOCK))
        if encoding == "ascii":
            if not block[-1:].isascii():  # It may be half a character, which would mislead the detection.
                block += source.readline(_BLOCK)
            encoding = encoding_of(block)
            decoder = codecs.getincrementaldecoder(encoding)()
        with _decoding(encoding):
            yield line_ends.decode(decoder.decode(block, ended), ended)


@contextmanager
def _decoding(encoding: str) -> Iterator[None]:
    try:
        yield
    except (UnicodeError, LookupError):
        raise Refusal(f"The text cannot be read as {encoding}.", "Save it again as UTF-8.") from None


def unreadable(path: Path, error: OSError) -> Refusal:
    return Refusal(f"Cannot read {path}: {error.strerror}.", "Check the path and try again.")


def read_text(path: Path, largest: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    if len(data) > largest:
        raise Refusal(
            f"{path} is larger than the limit of {largest // 1_000_000} MB.", "Is it the right file?"
        )
    return decode(data)
