"""Telling the Judge when a command makes a secret character known to players."""

from ledger.campaign import Receipt
from ledger.common.amending.secrecy import EntryRevealed
from ledger.log.history import History
from ledger.model.state import CHARACTER
from ledger.names import created_in, listed
from projections.document import Lazy, Line, Report
from projections.redaction.knowledge import Knowledge
from projections.view import View


def with_disclosures(answer: Report, view: View, receipt: Receipt) -> Report:
    """The Judge's reply, with the names under which it reveals anyone. The JSON has them as `revealed`."""
    if not (names := _revealed(view, receipt)):
        return answer
    text = f"This {'would reveal' if receipt.dry_run else 'reveals'} {listed(names)} to players."
    line = Line(text, "warn", indented=True)
    return Report({**answer.data, "revealed": names}, Lazy(lambda: [*answer.blocks, line]))


def _revealed(view: View, receipt: Receipt) -> list[str]:
    entry, roster = receipt.entry, view.state.roster
    opened = [view.history.entry(it.entry) for it in entry.events if isinstance(it, EntryRevealed)]
    # Only `reveal` changes which entries are secret, so otherwise the earlier state need not be loaded.
    past = History(view.history.log, entry.number - 1, None if opened else view.state)
    before = Knowledge(past, past)
    named = [] if entry.secret else before.named_in(entry)
    for earlier in opened:
        named += [
            *before.named_in(earlier),
            *(it for it in earlier.names if created_in(it) == earlier.number),
        ]
    npcs = [
        it for it in dict.fromkeys(named) if it in roster and roster[it].npc and roster[it].sort == CHARACTER
    ]
    if not npcs:
        return []
    after = before if receipt.dry_run else view.known
    return [after.name(who, roster[who].name) for who in npcs if not before.knows(who)]
