"""What one cell says: a whole number or a piece of text, however it was typed."""

import re
import unicodedata
from decimal import Decimal

from ledger.errors import Refusal

_ESCAPES = re.compile(r"\x1b\[[0-9;]*m|[\u200b\ufeff\ud800-\udfff]")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_DASHES = str.maketrans("\u2212\u2010\u2011\u2012\u2013\u2014", "------", "\u200e\u200f")
_UNIT = re.compile(r"\s*(?:karma(?: points?)?|kp|points?|pts?\.?|xp)(?=\)?$)")
_SIGNED = re.compile(r"['=]?\s*(?:\(\s*-?(?P<owed>[^()]+)\)|(?P<before>[-+]?)(?P<size>.+?)(?P<after>[-+]?))")
_PLAIN = re.compile(r"(\d{1,15})(?:[.,]0+)?")
# These amounts are whole, so a mark before exactly three digits groups thousands.
_GROUPED = re.compile(r"([1-9]\d{0,2}([,. '\u2019])\d{3}(?:\2\d{3}){0,3})(?:(?!\2)[.,]0+)?")
_EXPONENT = re.compile(r"\d(?:\.\d{1,17})?e\+?(?:0{0,2}\d|1[0-4])")


def plain(value: object) -> str:
    """Text on one line, without control characters. Anything that is not text or a number is empty."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, str | int | float):
        return ""
    text = str(value)
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _CONTROLS.sub(" ", _ESCAPES.sub("", text)))
    return " ".join(text.split())


def folded(text: str) -> str:
    """Lower case, with one form of each digit, space and dash."""
    return (
        (text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_DASHES)).lower().strip()
    )


def quoted(value: object) -> str:
    text = plain(value)
    return f'"{text[:40]}..."' if len(text) > 40 else f'"{text}"'


def number_in(value: object) -> int | None:
    """The whole number that a cell or a JSON value holds, if it holds one."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    if not isinstance(value, str):
        return value if type(value) is int else None
    found = _SIGNED.fullmatch(_UNIT.sub("", folded(value))) if len(value) < 60 else None
    if not found or (found["before"] and found["after"]):
        return None
    size = _size((found["owed"] or found["size"]).strip())
    return -size if size and (found["owed"] or "-" in (found["before"], found["after"])) else size


def whole_number(value: object, what: str) -> int:
    if (number := number_in(value)) is not None:
        return number
    if not plain(value):
        raise Refusal(f"{what} is missing")
    raise Refusal(f"{what} {quoted(value)} is not a whole number")


def _size(text: str) -> int | None:
    if found := _GROUPED.fullmatch(text) or _PLAIN.fullmatch(text):
        return int(re.sub(r"\D", "", found[1]))
    if _EXPONENT.fullmatch(text) and Decimal(text) % 1 == 0:
        return int(Decimal(text))
    return None
