"""The log as a table, for both kinds of spreadsheet."""

from collections.abc import Iterator

from ledger.entry import Entry
from ledger.model.accounts import Transfer
from ledger.telling import plain_sentences
from projections.exports.selection import Selection
from projections.statements import sides
from projections.wording.narration import headline

Row = tuple[str | int | None, ...]

HEADERS = (
    *("Entry", "Date", "Session", "Name", "Account", "Amount", "Unit", "Cause", "Reason", "Other party"),
    *("Command", "What happened", "Note", "By", "Secret", "Struck", "Game time"),
)


def rows(selection: Selection) -> Iterator[Row]:
    """A row for each movement, or one for an entry that moved nothing. An entry is told on its first row."""
    view = selection.view
    for entry in selection.entries:
        story = "\n".join(plain_sentences(entry)) or headline(entry)
        flags = ("yes" if view.is_secret(entry) else "", "" if view.history.stands(entry.number) else "yes")
        when = view.game_time(entry.number)
        first, *others = list(_movements(selection, entry)) or [_standstill(selection, entry)]
        yield (entry.number, *first, entry.verb, story, entry.note, entry.by, *flags, when)
        for movement in others:
            yield (entry.number, *movement, entry.verb, "", "", entry.by, *flags, when)


def _movements(selection: Selection, entry: Entry) -> Iterator[Row]:
    """The columns from Date to Other party."""
    for transfer in entry.events_of(Transfer):
        when = (transfer.day or entry.day, transfer.filed_under(entry.session))
        for who, account, amount, party in sides(transfer):
            if selection.only in (None, who):
                name, other = selection.name(entry, who), selection.name(entry, party) if party else ""
                yield (*when, name, account, amount, transfer.unit, transfer.cause, transfer.reason, other)


def _standstill(selection: Selection, entry: Entry) -> Row:
    names = ", ".join(selection.name(entry, who) for who in entry.names)
    return (entry.day, entry.session, names, "", None, "", "", "", "")
