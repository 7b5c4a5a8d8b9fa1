"""The log as a table, for both kinds of spreadsheet."""

from collections.abc import Iterator

from ledger.telling import plain_sentences
from projections.exports.selection import Selection
from projections.wording.narration import headline

Row = tuple[str | int | None, ...]

HEADERS = (
    *("Entry", "Date", "Session", "Name", "Account", "Amount", "Unit", "Cause", "Reason", "Other party"),
    *("Command", "What happened", "Note", "By", "Secret", "Struck", "Game time"),
)


def rows(selection: Selection) -> Iterator[Row]:
    """A row for each movement, or one for an entry that moved nothing. An entry is told on its first row."""
    view = selection.view
    for entry in selection.entries():
        story = "\n".join(plain_sentences(entry)) or headline(entry)
        flags = ("yes" if view.is_secret(entry) else "", "" if view.history.stands(entry.number) else "yes")
        when = view.game_time(entry.number)
        rest = (entry.verb, story, entry.note, entry.by, *flags, when)
        moved = False
        for it in selection.movements(entry):
            what = (it.name, it.account, it.amount, it.unit, it.cause, it.reason, it.other)
            yield (entry.number, it.day, it.session, *what, *rest)
            moved, rest = True, (entry.verb, "", "", entry.by, *flags, when)
        if not moved:
            names = ", ".join(selection.name(entry, who) for who in entry.names)
            yield (entry.number, entry.day, entry.session, names, "", None, "", "", "", "", *rest)
