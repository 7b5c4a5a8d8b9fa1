"""A `jsonl` export back into a campaign. Each line is an entry's stored bytes, so the seal is the same."""

import codecs
import re
from collections.abc import Iterable, Iterator

from ledger import progress
from ledger.copies.backup import VerificationFailed, create_verified
from ledger.entry import AMENDING, LARGEST_ENTRY, envelope
from ledger.errors import Damaged, Refusal
from ledger.store import Location
from ledger.store.base import AMENDMENT, ENTRY, PAGE, Row

_START = re.compile(rb'\s*\{\s*"format":\s*\d+,\s*"release":')


def is_export(first_bytes: bytes) -> bool:
    """Whether a file that begins so is a `jsonl` export. The first hundred bytes are enough."""
    return bool(_START.match(first_bytes.removeprefix(codecs.BOM_UTF8)))


def campaign_from_export(lines: Iterable[bytes], location: Location) -> str:
    """Make a new campaign at `location` from the lines of an export, such as a binary file. Returns its seal."""
    try:
        return create_verified(_rows(lines), location)
    except Damaged as damage:
        raise _unusable(f"Entry {damage.number} {damage.fault}.", damage.number - 1) from None
    except VerificationFailed as failure:
        if failure.verdict.only_misfiled:
            raise Refusal(
                f"The export cannot be restored. {failure.cause}",
                "Nothing was stored. Fork the campaign that it came from, which loses no entry, and export the fork.",
            ) from None
        raise _unusable(failure.verdict.faults[0], failure.verdict.intact) from None


def _rows(lines: Iterable[bytes]) -> Iterator[Row]:
    number = 0
    for line in lines:
        # An editor or a transfer may have added a BOM, carriage returns or empty lines.
        if not (raw := line.removeprefix(codecs.BOM_UTF8).strip()):
            continue
        number += 1
        if len(raw) > LARGEST_ENTRY:
            raise Damaged(number, f"is larger than the limit of {LARGEST_ENTRY // 1_000_000} MB")
        if not raw.endswith(b"}"):
            raise Damaged(number, "is cut short")
        amends = envelope(raw, number).command["verb"] in AMENDING
        if number % PAGE == 0:
            progress.report("Restoring", number, None)
        yield Row(number, AMENDMENT if amends else ENTRY, raw)


def _unusable(fault: str, intact: int) -> Refusal:
    alternative = f", or keep only its first {intact:,} lines" if intact > 1 else ""
    return Refusal(
        f"The export cannot be restored. {fault}", f"Nothing was stored. Export it again{alternative}."
    )
