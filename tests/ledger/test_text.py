import io
import sys

import pytest

from ledger.errors import Refusal
from ledger.text import decode, decode_stream

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def streamed(data):
    return "".join(decode_stream(io.BytesIO(data)))


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("padding", [0, 65_528, 65_529, 300_000])
def test_a_letter_is_read_right_however_late_it_comes(encoding, padding):
    text = ("note a\n" * padding)[:padding] + "note Zoë\nnote Café\n"
    assert decode(text.encode(encoding)) == text
    assert streamed(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["", "BMX Bandit\n", "BMX Zoë\n", "note \x1b[31m\x07\n"])
def test_text_that_resembles_a_binary_is_read(text):
    assert decode(text.encode()) == streamed(text.encode()) == text


@pytest.mark.parametrize("read", [decode, streamed])
def test_a_binary_is_refused(read):
    with pytest.raises(Refusal, match="cannot be read as"):
        read(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))


def test_plain_ascii_does_not_load_the_detector(monkeypatch):
    monkeypatch.setitem(sys.modules, "chardet", None)
    assert streamed(b"note a\r\n") == "note a\n"


def test_a_line_end_split_between_blocks_is_one_line_end():
    lines = "é\r\n" * 100_000
    assert streamed(lines.encode()) == lines.replace("\r\n", "\n")


def test_a_line_end_split_just_before_the_first_accent_is_one_line_end():
    assert streamed(b"a" * 65_535 + "\r\nZoë".encode()) == "a" * 65_535 + "\nZoë"


def test_a_stream_gives_each_line_before_the_next_is_read():
    arriving = [b"note one\n", "note Zoë\n".encode(), b"note three\n"]

    class Pipe(io.BufferedIOBase):
        def read1(self, size):
            return arriving.pop(0)

    pieces = filter(None, decode_stream(Pipe()))
    assert (next(pieces), len(arriving)) == ("note one\n", 2)
    assert (next(pieces), len(arriving)) == ("note Zoë\n", 1)
