"""A refusal or a date, in words for a page."""

from datetime import UTC, datetime

from cli.verbs.words import in_words
from ledger.errors import LedgerError

FIELDS = {"column": "a column's setting", "opening": "The opening balance", "name": "The name"}


def worded(sentence: str) -> str:
    return in_words(sentence, FIELDS)


def plain_lines(error: LedgerError) -> list[str]:
    return [*map(worded, error.sentences)]


def when(moment: datetime) -> str:
    """In this computer's time."""
    local = moment.astimezone()
    return f"{local.day} {local:%B %Y}, {local:%H:%M}"


def when_at(seconds: int) -> str:
    """A server's readers may live anywhere, so this names the time zone."""
    moment = datetime.fromtimestamp(seconds, UTC)
    return f"{when(moment)} {moment.astimezone():%Z}"
