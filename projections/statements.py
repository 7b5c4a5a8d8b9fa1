"""Every movement on someone's accounts, with its cause and the running balances."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, TypedDict

from ledger.advice import suggest
from ledger.common.amending.shares import CORRECTION
from ledger.common.career import unit_of
from ledger.entry import Entry
from ledger.model.accounts import Transfer, account_name, owner, reason_for
from ledger.names import key, pick
from ledger.spans import AccountName, EntryLink, Shorthand, UsersOwn, say
from projections.document import Block, Cell, Heading, Lazy, Line, Report, Table, figure
from projections.lens import lens_of
from projections.periods import Period, period
from projections.revisions import RevisedJson, marked, revised
from projections.view import View
from projections.wording.secrets import noting_audience


class BalancesAt(TypedDict):
    """Each account's balance after an entry."""

    entry: int
    balances: dict[str, int]


class Posting(TypedDict):
    """One side of a transfer. `other` is the other party."""

    entry: int
    session: int | None
    day: str
    account: str
    amount: int
    cause: str
    reason: str
    other: str | None


class Movement(Posting):
    """A posting that stands. `balance` is the sum of the `balances` after it."""

    balances: dict[str, int]
    balance: int


class LineJson(Movement, RevisedJson):
    """A line of a statement."""


class StruckJson(Posting, RevisedJson):
    """A posting that no longer counts."""


class StatementJson(TypedDict):
    name: str
    unit: str
    opening: int
    lines: list[LineJson]
    struck: list[StruckJson]
    closing: int
    accounts: dict[str, int]
    owed: int


def statement(
    view: View,
    name: str,
    *,
    start: int | str | None = None,
    session: int | None = None,
    last: int | None = None,
    unit: str | None = None,
) -> Report[StatementJson]:
    """`start` is the first point that it covers. `unit` matters where a system counts several things."""
    who = view.find(name)
    unit = pick(unit, dict.fromkeys(_units(view, who).values()), "unit") if unit else main_unit(view, who)
    lines: list[LineJson] = []
    struck: list[StruckJson] = []
    whole, today = view.whole, balances(view, who, unit)
    entries = view.entries(tag=f"books:{who}", newest_first=True, struck=True)
    # Only an old log may know of the session, and then its rows are picked out by their number.
    unplayed = None if session is None or whole.state.has_played(session) else session
    if start is not None or session != unplayed or whole is not view:
        span = period(view, start, session=None if unplayed is not None else session, hindsight=False)
        whole, today = span.view, _held_after(span, who, unit)
        entries = span.entries(f"books:{who}", newest_first=True, struck=True)
    running = dict(today)
    for entry in entries:
        postings = _postings(entry, who, unit)
        later = revised(whole, entry.number, who)
        if later["struck_by"]:
            struck += [{**posting, **later} for posting in postings if unplayed in (None, posting["session"])]
            continue
        moved = _with_balances(postings, running)
        lines += [{**movement, **later} for movement in moved if unplayed in (None, movement["session"])]
        if last and len(lines) >= last:
            del lines[last:]
            break
    if unplayed is not None and not lines:
        view.history.session_span(unplayed)
    lines.reverse()
    closing = lines[-1]["balances"] if lines else today
    data: StatementJson = {
        "name": view.name(who),
        "unit": unit,
        "opening": lines[0]["balance"] - lines[0]["amount"] if lines else sum(today.values()),
        "lines": lines,
        "struck": struck[::-1],
        "closing": sum(closing.values()),
        "accounts": closing,
        "owed": view.system.debt_in(view.state, who, unit),
    }
    return Report(data, Lazy(_page, whole, who, data))


def _held_after(span: Period, who: str, unit: str) -> dict[str, int]:
    if who in span.after.state.roster:
        return balances(span.after, who, unit)
    # They were added later, and given points for an earlier session.
    held = dict.fromkeys(balances(span.view, who, unit), 0)
    for entry in span.view.entries(tag=f"books:{who}"):
        for posting in _postings(entry, who, unit) if span.end.holds(entry.number) else ():
            held[posting["account"]] += posting["amount"]
    return held


def _units(view: View, who: str) -> Mapping[str, str]:
    """A counter's statement stays with whoever has been a hero."""
    return view.system.units(view.state) if who in view.state.careers else view.system.accounts


def units_of(view: View, who: str) -> list[str]:
    """The units in which someone's accounts have moved."""
    used = (unit for account, unit in _units(view, who).items() if f"{who}:{account}" in view.state.books)
    return list(dict.fromkeys(used))


def main_unit(view: View, who: str) -> str:
    """The unit that characters earn, unless this is a pool that has only held another."""
    earned = unit_of(view.system)
    used = units_of(view, who)
    return earned if view.state.roster[who].sort == "character" or earned in used or not used else used[0]


def balances(view: View, who: str, unit: str) -> dict[str, int]:
    accounts = [account for account, held in view.system.accounts.items() if held == unit] or [unit]
    return {account: view.state.balance(who, account) for account in accounts}


def movements(view: View, who: str, unit: str) -> Iterator[Movement]:
    """Newest first, working back from today's balances, so that the latest cost no more in a long campaign."""
    running = balances(view, who, unit)
    for entry in view.counted(f"books:{who}", newest_first=True):
        yield from _with_balances(_postings(entry, who, unit), running)


def _with_balances(postings: Iterable[Posting], running: dict[str, int]) -> Iterator[Movement]:
    """Takes each posting out of `running`, so they must come newest first."""
    for posting in postings:
        yield {**posting, "balances": dict(running), "balance": sum(running.values())}
        running[posting["account"]] -= posting["amount"]


def sides(transfer: Transfer) -> Iterator[tuple[str, str, int, str | None]]:
    """For each side that somebody owns: their id, their account, the amount, and any other party's id."""
    for (account, amount), other in zip(transfer.postings(), (transfer.target, transfer.source), strict=True):
        if who := owner(account):
            yield who, account_name(account), amount, None if owner(other) == who else owner(other)


def _postings(entry: Entry, who: str, unit: str) -> list[Posting]:
    """Newest first."""
    postings: list[Posting] = [
        {
            "entry": entry.number,
            "session": transfer.filed_under(entry.session),
            "day": transfer.day or entry.day,
            "account": account,
            "amount": amount,
            "cause": transfer.cause,
            "reason": transfer.reason,
            "other": party and entry.names_then[party],
        }
        for transfer in entry.events_of(Transfer)
        for holder, account, amount, party in sides(transfer)
        if holder == who and transfer.unit == unit
    ]
    return postings[::-1]


def described(view: View, line: Posting) -> str:
    """A movement's cause, reason and other party, in one phrase."""
    cause, reason = line["cause"], line["reason"]
    is_evident = cause in (CORRECTION, *lens_of(view).self_evident_causes) and not isinstance(
        reason, UsersOwn
    )
    lead = cause if not reason else "" if is_evident else f"{cause}: "
    other = f" ({'from' if line['amount'] > 0 else 'to'} {line['other']})" if line["other"] else ""
    return say(lead, reason_for(cause, reason), other)


def _table(view: View, data: StatementJson) -> Table:
    lines, unit = data["lines"], data["unit"]
    used = [
        it for it in data["accounts"] if any(line["balances"][it] or line["account"] == it for line in lines)
    ]
    # Dates are left out when they are all the day on which the last line was recorded.
    recorded = view.history.entry((lines or data["struck"])[-1]["entry"]).time[:10]
    when: dict[str, Literal["day", "session"]] = {}
    if any(line["day"] != recorded for line in lines):
        when["Date"] = "day"
    if not when or any(line["session"] is not None for line in lines):
        when[Shorthand("Ses", "Session")] = "session"

    def lead(line: Posting) -> list[str | Cell]:
        dates = ("" if line[column] is None else str(line[column]) for column in when.values())
        return [EntryLink(line["entry"]), *dates]

    rows: list[tuple[int, list[str | Cell]]] = []
    for line in lines:
        amount = Cell(f"{line['amount']:+,}", "good" if line["amount"] > 0 else "bad")
        held = [figure(line["balances"][it], tone="" if it == line["account"] else "dim") for it in used]
        cause = noting_audience(view, line["entry"], described(view, line))
        rows.append((line["entry"], [*lead(line), marked(cause, line), amount, *held]))
    for gone in data["struck"]:
        # The amount stays out of its column, so that the column still adds up.
        cause = noting_audience(view, gone["entry"], say(described(view, gone), f", {gone['amount']:+,}"))
        rows.append((gone["entry"], [*lead(gone), Cell(marked(cause, gone), "dim"), "", *("" for _ in used)]))
    numbers = [line["entry"] for line in lines]
    in_order = numbers == sorted(numbers)
    rows.sort(key=lambda row: row[0] if in_order else view.timeline.order(row[0]))
    accounts = (unit if key(account) == key(unit) else AccountName(account.capitalize()) for account in used)
    headers = ["Entry", *when, "Cause", "Amount", *accounts]
    numeric = tuple(place for place in range(len(headers)) if place != 1 + len(when))
    return Table(headers, [row for _, row in rows], numeric)


def _page(view: View, who: str, data: StatementJson) -> Iterator[Block]:
    yield Heading(": ".join(dict.fromkeys((data["name"], data["unit"]))) + " statement")
    if data["lines"] or data["struck"]:
        yield _table(view, data)
    else:
        yield Line("Nothing has moved.")
    owed = f" Still owed: {data['owed']:,}." if data["owed"] else ""
    yield Line(f"Opening {data['opening']:,}, closing {data['closing']:,} {data['unit']}.{owed}", "strong")
    for other in units_of(view, who):
        if other != data["unit"]:
            show = suggest("statement", name=view.state.named(who), unit=other)
            show = show.labelled(f"Statement of {other}")
            yield Line(f"There is also a statement of {other}", "dim", suggestions=(show,))
