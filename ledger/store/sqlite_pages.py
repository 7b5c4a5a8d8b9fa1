"""Entries from a file that SQLite gives up on, read page by page as sqlite.org/fileformat.html lays them out.

Nothing found here is trusted: the hash chain decides afterwards how much of it is the campaign.
"""

import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import IO

from ledger.entry import LARGEST_ENTRY
from ledger.store.base import STREAM, Row, Store, pages
from ledger.store.sqlite import SQLiteStore
from ledger.text import unreadable

TABLE_LEAF = 13
USUAL_PAGE = 4096
FIRST_PAGES = 500
_INTEGER_BYTES = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0)
_GARBLED = (ValueError, IndexError, OverflowError, struct.error)


def scan_file(path: Path) -> Store:
    """A scratch copy of every row that can be found. No connection to the file may be open in this process."""
    store = SQLiteStore.scratch()
    store.label = str(path)
    try:
        with path.open("rb") as file:
            for rows in pages(_Pages(file).rows(count(2))):
                with store.transaction() as cursor:
                    cursor.executemany(
                        "INSERT OR IGNORE INTO stored_events VALUES (?, ?, ?, ?)",
                        [(STREAM, *row) for row in rows],
                    )
    except OSError as error:
        raise unreadable(path, error) from None
    return store


def holds_first_entry(path: Path) -> bool:
    """Whether `scan_file` has anything to build on. The first entry lies in the first pages, so only those are read."""
    with suppress(OSError), path.open("rb") as file:
        return any(row.number == 1 for row in _Pages(file).rows(range(2, FIRST_PAGES)))
    return False


class _Pages:
    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        stated = int.from_bytes(file.read(18)[16:])
        stated = 65_536 if stated == 1 else stated
        self.size = stated if stated >= 512 and stated.bit_count() == 1 else USUAL_PAGE

    def page(self, number: int) -> bytes:
        self.file.seek(max(number - 1, 0) * self.size)
        return self.file.read(self.size)

    def rows(self, numbers: Iterable[int]) -> Iterator[Row]:
        for number in numbers:
            if not (page := self.page(number)):
                return
            cells = int.from_bytes(page[3:5]) if page[0] == TABLE_LEAF else 0
            for pointer in range(8, min(8 + 2 * cells, len(page)), 2):
                with suppress(*_GARBLED):
                    yield _row(self._payload(page, int.from_bytes(page[pointer : pointer + 2])))

    def _payload(self, page: bytes, at: int) -> bytes:
        length, at = _varint(page, at)
        _, at = _varint(page, at)
        if length > 2 * LARGEST_ENTRY:
            raise ValueError("longer than any entry")
        most, least = self.size - 35, (self.size - 12) * 32 // 255 - 23
        if length <= most:
            return page[at : at + length]
        local = least + (length - least) % (self.size - 4)
        local = local if local <= most else least
        payload = bytearray(page[at : at + local])
        (following,) = struct.unpack_from(">I", page, at + local)
        while following and len(payload) < length and len(overflow := self.page(following)) > 4:
            following = int.from_bytes(overflow[:4])
            payload += overflow[4:]
        return bytes(payload[:length])


def _row(record: bytes) -> Row:
    start, at = _varint(record, 0)
    values: list[bytes] = []
    for _ in range(4):
        kind, at = _varint(record, at)
        length = (kind - 12) // 2 if kind >= 12 else _INTEGER_BYTES[kind]
        values.append(b"\1" if kind == 9 else record[start : start + length])
        start += length
    stream, number, topic, state = values
    if stream != STREAM.encode() or len(number) > 6 or start != len(record):
        raise ValueError("another table's row, or half of one")
    return Row(int.from_bytes(number), topic.decode(), state)


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    raise ValueError("larger than any length")
