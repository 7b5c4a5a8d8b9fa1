"""The one redaction. Everything that players see of an entry has been through it.

It hides causes, dice, the seed and NPCs' sheets. It does not hide entry numbers or changes to players' sheets.
"""

from typing import Any

from ledger.entry import Entry
from ledger.event import Event, Hidden
from ledger.system import System

SECRET = "secret"


def redact(entry: Entry, system: System[Any], secret: bool, hidden: Hidden) -> Entry:
    """`hidden` says whose sheets are kept from players."""
    events = tuple(shown for event in entry.events if (shown := _shown(event, secret, hidden)))
    named = {who for event in events for who in event.involves()}
    bare = entry._replace(
        events=events,
        names={who: name for who, name in entry.names.items() if who in named},
        secret=secret,
        key="",
        origin="",
        salt="",
        raw=b"",
    )
    if secret:
        return bare._replace(
            command={"verb": entry.verb if entry.amends else SECRET}, dice=(), note="", by=""
        )
    dice = tuple(die for die in entry.dice if not (die.secret or (die.who and hidden(die.who))))
    if entry.skipped or any(map(hidden, entry.names)):
        return bare._replace(command={"verb": entry.verb}, dice=dice, note=entry.note if named else "")
    private = system.commands[entry.verb].secret_fields if entry.verb in system.commands else ()
    command = {name: value for name, value in entry.command.items() if name not in private}
    return bare._replace(command=command, dice=dice, names=entry.names)


def _shown(event: Event, secret: bool, hidden: Hidden) -> Event | None:
    known = event.without_cause() if secret or event.secret else event
    return known and known.without_sheets(hidden)
