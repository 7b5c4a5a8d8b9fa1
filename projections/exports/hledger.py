"""The books as a plain-text accounting journal, which hledger and Ledger both read."""

from collections import Counter
from collections.abc import Iterator

from ledger.entry import Entry
from ledger.model.accounts import Transfer, account_name, owner
from ledger.model.state import CHARACTER
from ledger.names import key
from projections.exports.selection import Selection, printable


def hledger_journal(selection: Selection) -> Iterator[str]:
    """A transaction for each transfer. Its code is the entry's number."""
    view = selection.view
    yield f"; Exported by karmaledger at seal {view.history.seal}\n"
    latest = ""
    for entry in selection.entries:
        prefix = "" if view.history.stands(entry.number) else "; "  # A struck entry is commented out.
        for transfer in entry.events_of(Transfer):
            latest = max(latest, transfer.day or entry.day)
            lines = _transaction(selection, entry, transfer)
            yield "\n" + "".join(f"{prefix}{line}\n" for line in lines)
    if selection.whole and latest:
        yield from _closing(selection, latest)


def _transaction(selection: Selection, entry: Entry, transfer: Transfer) -> Iterator[str]:
    words = f"{transfer.cause}: {transfer.reason}" if transfer.reason else transfer.cause
    # A semicolon would begin a comment, in which both programs look for dates and tags.
    description = " ".join(printable(words).replace(";", ",").split())
    session = transfer.filed_under(entry.session)
    tag = "" if session is None else f"  ; session: {session}"
    yield f"{transfer.day or entry.day} ({entry.number}) {description}{tag}"
    # A comma would end the tag's value.
    yield f"    ; game-time: {selection.view.game_time(entry.number).replace(',', '')}"
    for account, amount in reversed(transfer.postings()):
        yield f"    {_account(selection, account, entry):<44}  {amount:>6} {_commodity(transfer.unit)}"


def _closing(selection: Selection, day: str) -> Iterator[str]:
    """Assertions, so that the reader checks its own sums against the sheets."""
    view = selection.view
    totals: Counter[tuple[str, str]] = Counter()
    for account, balance in view.state.books.items():
        if (who := owner(account)) and view.sees(who):
            unit = _commodity(view.system.unit_of(account_name(account)))
            totals[_account(selection, account), unit] += balance
    yield f"\n{day} balances on the sheets\n"
    for (name, unit), balance in totals.items():
        yield f"    {name:<44}  {0:>6} {unit} = {balance} {unit}\n"


def _account(selection: Selection, account: str, entry: Entry | None = None) -> str:
    if not (who := owner(account)):
        return " ".join(printable(account).split())
    state = selection.view.state
    if not (listing := state.roster.get(who)):
        return f"struck:{entry.names_then[who] if entry else who}:{account_name(account)}"
    # A retired minion's name may have been taken again.
    name = printable(listing.name if state.ids.get(key(listing.name)) == who else f"{listing.name} {who}")
    if listing.sort == CHARACTER:
        return f"characters:{name}:{account_name(account)}"
    return f"{listing.sort}s:{name}"


def _commodity(unit: str) -> str:
    return unit if unit.isalpha() else f'"{unit}"'
