"""Read models as they are stored: a segment for each key in each run, and a stamp for the run."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import msgspec

from ledger.errors import StoreError
from ledger.log.entries import Log
from ledger.log.read_models.model import ReadModel, Rows, V
from ledger.store.base import PAGE, Garbled, Segment, Store

# Every model has a row under this key at the end of every run. It lies among the model's other rows,
# so that emptying the model cannot leave behind the claim that it is whole.
STAMPS = ""
TAGS_NAME = "tags"
LARGEST_SEGMENT = 1_000_000_000
# Without zlib's own header and checksum, which would be half of a small segment.
_BARE = -zlib.MAX_WBITS


class Stamp(NamedTuple):
    """The hash of a run's last entry, the checkpoint with which the run was stored, and its segments' digest."""

    hash: str
    horizon: int
    digest: int


def encoded(rows: Rows[Any]) -> bytes:
    return msgspec.msgpack.encode(rows)


def digest(segments: Iterable[Segment]) -> int:
    """Of one model's segments in one run, in any order."""
    return sum(zlib.crc32(key.encode() + data, size) for _, key, _, size, data in segments)


def packed(model: str, key: str, upto: int, rows: Rows[Any]) -> Segment:
    deflated = zlib.compress(encoded(rows), 1, _BARE)
    return Segment(model, key, upto, len(rows[0]), _checksum(key, upto, deflated) + deflated)


def inflated(segment: Segment) -> bytes:
    """What `encoded` gave."""
    with suppress(zlib.error, TypeError):
        deflated = segment.data[4:]
        if segment.data[:4] == _checksum(segment.key, segment.upto, deflated):
            return zlib.decompressobj(_BARE).decompress(deflated, LARGEST_SEGMENT)
    raise Garbled


def decoded(segment: Segment, value_type: Any, body: bytes = b"") -> Rows[Any]:
    """`body` spares inflating it again."""
    with suppress(ValueError, RecursionError):
        rows: Rows[Any] = _decoder(value_type).decode(body or inflated(segment))
        if rows[0] and segment.size == len(rows[0]) == len(rows[1]):
            return rows
    raise Garbled


def stamps(
    store: Store, model: str, after: int, upto: int, newest_first: bool
) -> Iterator[tuple[int, Stamp]]:
    """The runs that end in the range, by their last entries."""
    limit = 1
    while after < upto and (found := store.segments(model, STAMPS, after, upto, limit + 1, newest_first)):
        for segment in found:
            (number,), (stamp,) = decoded(segment, Stamp)
            if number <= upto:
                yield number, stamp
        if len(found) <= limit:
            return
        after, upto = (after, number - 1) if newest_first else (number, upto)
        limit = min(limit * 4, PAGE)


def checkpoint(log: Log, model: str = TAGS_NAME) -> int:
    """The entry up to which a read model is stored, if it is this release's and this log's. Otherwise 0."""
    with suppress(StoreError):  # A cache never fails a read.
        number = log.store.checkpoint()
        for last, stamp in stamps(log.store, model, number - 1, number, newest_first=False):
            if stamp.hash == log.hash_at(last):
                return last
    return 0


def last_value(model: ReadModel[V], newest_first: list[Segment], upto: int) -> V | None:
    """The value of the last row in those of the segments whose runs end by an entry."""
    for segment in newest_first:
        numbers, values = decoded(segment, model.value_type)
        if numbers[-1] <= upto:
            value: V = values[-1]
            return value
    return None


def _checksum(key: str, upto: int, deflated: bytes) -> bytes:
    """It covers the segment's place, so that one which is filed elsewhere is noticed too."""
    return zlib.crc32(f"{upto} {key}".encode() + deflated).to_bytes(4)


@cache
def _decoder(value_type: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(tuple[list[int], list[value_type]])
