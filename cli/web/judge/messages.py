"""A refusal or a date, in words for a page."""

from datetime import datetime

from ledger.errors import LedgerError
from ledger.spans import FieldName, spans_of

FIELDS = {"column": "a column's setting", "opening": "The opening balance", "name": "The name"}


def worded(sentence: str) -> str:
    return "".join(
        FIELDS.get(span, span.replace("_", " ")) if isinstance(span, FieldName) else span
        for span in spans_of(sentence)
    )


def plain_lines(error: LedgerError) -> list[str]:
    """Its cause, and the advice that needs no command to follow it."""
    return [worded(error.cause), *(worded(it.text) for it in error.advice if not it.suggestions)]


def when(moment: datetime) -> str:
    """In this computer's time."""
    local = moment.astimezone()
    return f"{local.day} {local:%B %Y}, {local:%H:%M}"
