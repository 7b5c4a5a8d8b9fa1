"""Every movement on someone's accounts, with its cause and the running balances."""

from collections.abc import Iterator
from typing import Literal, TypedDict

from ledger.advice import suggest
from ledger.model.accounts import Transfer, account_name, owner
from ledger.names import key, pick
from projections.document import Block, Cell, Heading, Lazy, Line, Report, Table, figure
from projections.view import View


class BalancesAt(TypedDict):
    """Each account's balance after an entry."""

    entry: int
    balances: dict[str, int]


class Movement(BalancesAt):
    """A line of a statement. `other` is the other party, and `balance` is the sum of the `balances`."""

    session: int | None
    day: str
    account: str
    amount: int
    cause: str
    reason: str
    other: str | None
    balance: int


class StatementJson(TypedDict):
    name: str
    unit: str
    opening: int
    lines: list[Movement]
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
    unit = pick(unit, dict.fromkeys(view.system.accounts.values()), "unit") if unit else main_unit(view, who)
    lines = []
    for line in movements(view, who, unit, after=view.start_of(start) if start is not None else 0):
        if session in (None, line["session"]):
            lines.append(line)
        if len(lines) == last:
            break
    if session is not None and not lines:
        view.history.session_span(session)
    lines.reverse()
    today = balances(view, who, unit)
    closing = lines[-1]["balances"] if lines else today
    data: StatementJson = {
        "name": view.name(who),
        "unit": unit,
        "opening": lines[0]["balance"] - lines[0]["amount"] if lines else sum(today.values()),
        "lines": lines,
        "closing": sum(closing.values()),
        "accounts": closing,
        "owed": view.state.owed.get(who, 0) if unit == view.system.accounts[view.system.earnings] else 0,
    }
    return Report(data, Lazy(_page, view, who, data))


def units_of(view: View, who: str) -> list[str]:
    """The units in which someone's accounts have moved."""
    used = (unit for account, unit in view.system.accounts.items() if f"{who}:{account}" in view.state.books)
    return list(dict.fromkeys(used))


def main_unit(view: View, who: str) -> str:
    """The unit that characters earn, unless this is a pool that has only held another."""
    earned = view.system.accounts[view.system.earnings]
    used = units_of(view, who)
    return earned if view.state.roster[who].sort == "character" or earned in used or not used else used[0]


def balances(view: View, who: str, unit: str) -> dict[str, int]:
    return {
        account: view.state.balance(who, account)
        for account, it in view.system.accounts.items()
        if it == unit
    }


def movements(view: View, who: str, unit: str, after: int = 0) -> Iterator[Movement]:
    """Newest first, working back from today's balances, so that the latest cost no more in a long campaign."""
    running = balances(view, who, unit)
    for entry in view.entries(after, tag=f"books:{who}", newest_first=True):
        for event in reversed(entry.events):
            if not (isinstance(event, Transfer) and event.unit == unit):
                continue
            for (account, amount), other in zip(
                event.postings()[::-1], (event.source, event.target), strict=True
            ):
                if owner(account) != who:
                    continue
                party = owner(other)
                yield {
                    "entry": entry.number,
                    "session": event.filed_under(entry.session),
                    "day": event.day or entry.day,
                    "account": account_name(account),
                    "amount": amount,
                    "cause": event.cause,
                    "reason": event.reason,
                    "other": entry.names_then[party] if party and party != who else None,
                    "balances": dict(running),
                    "balance": sum(running.values()),
                }
                running[account_name(account)] -= amount


def described(line: Movement) -> str:
    """A movement's cause, reason and other party, in one phrase."""
    cause, reason = line["cause"], line["reason"]
    words = reason if reason.startswith(f"{cause} ") else f"{cause}: {reason}" if reason else cause
    return f"{words} ({'from' if line['amount'] > 0 else 'to'} {line['other']})" if line["other"] else words


def _table(view: View, data: StatementJson) -> Table:
    lines, unit = data["lines"], data["unit"]
    used = [
        it for it in data["accounts"] if any(line["balances"][it] or line["account"] == it for line in lines)
    ]
    # Dates are left out when they are all the day on which the last line was recorded.
    recorded = view.history.entry(lines[-1]["entry"]).time[:10]
    when: dict[str, Literal["day", "session"]] = {}
    if any(line["day"] != recorded for line in lines):
        when["Date"] = "day"
    if not when or any(line["session"] is not None for line in lines):
        when["Ses"] = "session"
    rows: list[list[str | Cell]] = [
        [
            f"#{line['entry']}",
            *("" if line[it] is None else str(line[it]) for it in when.values()),
            described(line),
            Cell(f"{line['amount']:+,}", "good" if line["amount"] > 0 else "bad"),
            *(figure(line["balances"][it], tone="" if it == line["account"] else "dim") for it in used),
        ]
        for line in lines
    ]
    accounts = (unit if key(it) == key(unit) else it.capitalize() for it in used)
    headers = ["Entry", *when, "Cause", "Amount", *accounts]
    return Table(headers, rows, tuple(index for index, it in enumerate(headers) if it != "Cause"))


def _page(view: View, who: str, data: StatementJson) -> Iterator[Block]:
    yield Heading(": ".join(dict.fromkeys((data["name"], data["unit"]))) + " statement")
    if data["lines"]:
        yield _table(view, data)
    else:
        yield Line("Nothing has moved.")
    owed = f" Still owed: {data['owed']:,}." if data["owed"] else ""
    yield Line(f"Opening {data['opening']:,}, closing {data['closing']:,} {data['unit']}.{owed}", "strong")
    for other in units_of(view, who):
        if other != data["unit"]:
            show = suggest("statement", name=view.state.named(who), unit=other).labelled(
                f"Statement of {other}"
            )
            yield Line(f"There is also a statement of {other}", "dim", suggestions=(show,))
