"""Dates as people and programs spell them. A column has one order of day and month."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache

from ledger.advice import advise, retry
from ledger.errors import Malformed, Refusal
from ledger.importers.files.cells import folded, quoted
from ledger.spans import FieldName, say

ORDERS = ("dmy", "mdy", "ymd")
CERTAIN = ""
MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
          "november", "december")  # fmt: skip
TIME = re.compile(
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"\s*(?P<half>[ap]\.? ?m\b\.?)?\s*(?:z|(?:utc|gmt)? ?[-+]\d\d:?\d\d|utc|gmt)?"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b")
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th|t)\b|\b(?:of|at)\b|[年月日]")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_UNIX_EPOCH = datetime(1970, 1, 1)


def order_of(date_format: str) -> str:
    """`dmy` for `dmy`, `DD/MM/YYYY`, `%d.%m.%Y` or `day-first`."""
    words = re.sub(r"%[HMS]|[ T]+(?i:hh).*", "", date_format).lower()
    words = words.replace("day", "d").replace("month", "m").replace("year", "y").replace("%b", "m")
    letters = "".join(dict.fromkeys(re.findall("[dmy]", words)))
    for order in ORDERS:
        if letters and order.startswith(letters):
            return order
    raise Malformed(say(FieldName("date_format"), f" must be dmy, mdy or ymd, not {quoted(date_format)}."))


@lru_cache(maxsize=4096)
def readings(cell: str) -> dict[str, datetime]:
    """What a cell could mean, by order, or under `CERTAIN` if the order is not in question."""
    text = folded(cell)
    if len(text) > 60:
        return {}
    if counted := _from_serial_number(text):
        return {CERTAIN: counted}
    time = TIME.search(text)
    if time:
        text = f"{text[: time.start()]} {text[time.end() :]}"
    parts = re.findall(r"[0-9]+|[^\W0-9]+", _FILLER.sub(" ", _WEEKDAY.sub("", text)))
    found = {}
    for order, (year, month, day) in _arrangements(parts).items():
        with suppress(ValueError, OverflowError):
            found[order] = datetime(_year(year), int(month), int(day)) + _time_of_day(time)
    return found


def column_order(cells: Iterable[str], date_format: str = "") -> str:
    """The order that the option gives, or that the column's own dates prove."""
    if date_format:
        return order_of(date_format)
    proofs: dict[str, str] = {}
    doubtful = ""
    for cell in cells:
        possible = {order: moment for order, moment in readings(cell).items() if order in ("dmy", "mdy")}
        if len(possible) == 1:
            proofs.setdefault(next(iter(possible)), cell)
        # No locale writes the month first with dots.
        elif len(set(possible.values())) > 1 and not re.match(r"\d+\. ?\d+\.", cell):
            doubtful = doubtful or cell
    if len(proofs) > 1:
        cause = f"{quoted(proofs['dmy'])} has the day first, but {quoted(proofs['mdy'])} the month."
    elif doubtful and not proofs:
        cause = f"Day and month cannot be told apart in dates such as {quoted(doubtful)}."
    else:
        return next(iter(proofs), "dmy")
    raise Refusal(
        cause,
        advise("If the day comes first", retry(date_format="dmy").labelled("Day, then month")),
        advise("If the month comes first", retry(date_format="mdy").labelled("Month, then day")),
    )


def moment(cell: str, order: str = "dmy") -> datetime:
    found = readings(cell)
    if meant := found.get(CERTAIN) or found.get(order):
        return meant
    raise Refusal(f"{quoted(cell)} is not a date{f' in {order} order' if found else ' such as 2026-03-14'}")


def _from_serial_number(text: str) -> datetime | None:
    """A spreadsheet's count of days, JavaScript's of milliseconds, or 20260314."""
    if re.fullmatch(r"[2-7]\d{4}([.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(days=float(text.replace(",", ".")))
    if re.fullmatch(r"1\d{12}", text):
        return _UNIX_EPOCH + timedelta(milliseconds=int(text))
    if re.fullmatch(r"(19|20)\d{6}", text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    return None


def _arrangements(parts: list[str]) -> dict[str, tuple[str, str, str]]:
    if len(parts) != 3:
        return {}
    first, second, third = parts
    if month := _month(first):
        return {CERTAIN: (third, month, second)}
    month = _month(second)
    if len(first) == 4:
        return {CERTAIN: (first, month or second, third)}
    if month:
        return {CERTAIN: (third, month, first)}
    return {"dmy": (third, second, first), "mdy": (third, first, second), "ymd": (first, second, third)}


def _month(word: str) -> str:
    return next((str(n) for n, name in enumerate(MONTHS, 1) if len(word) > 2 and name.startswith(word)), "")


def _year(digits: str) -> int:
    if len(digits) == 2:
        return int(digits) + (2000 if int(digits) < 70 else 1900)
    if len(digits) != 4:
        raise ValueError(digits)
    return int(digits)


def _time_of_day(time: re.Match[str] | None) -> timedelta:
    if not time:
        return timedelta()
    hour = int(time["hour"])
    if time["half"]:
        hour = hour % 12 + (12 if time["half"].startswith("p") else 0)
    return timedelta(hours=hour, minutes=int(time["minute"]), seconds=int(time["second"] or 0))
