"""The odds of a roll, as a dry run and a request for a real die show them."""

from ledger.faserip.ranks import COLORS
from ledger.faserip.rolls.results import need_in_words, shifts_as_json, shifts_in_words
from ledger.faserip.rolls.shifts import Column
from ledger.faserip.state import Faserip
from ledger.model.decision import Decision


def quote_odds(
    decision: Decision[Faserip],
    who: str,
    label: str,
    on: Column,
    need: str | None,
    limit: int | str | None,
    deposit: int,
    held: int,
) -> None:
    """`limit` is the Karma declared, `deposit` what goes down before the die, and `held` all that could be paid."""
    column, color = on.rank, need or "green"
    least = max(1, column.needs(color))
    odds = 101 - least
    text = f"{label}, {column.name}{shifts_in_words(on.shifts)}, {need_in_words(color)} ({least} or more): {odds}%"
    if limit is not None:
        reach = min(held, limit) if isinstance(limit, int) else held
        odds = min(100, odds + reach)
        text += f"\nwith {deposit} Karma down and up to {reach} in all: {odds}%"
    table = ", ".join(f"{color} {column.needs(color)}" for color in COLORS[1:])
    decision.quote(
        f"{text}\n{table}",
        column=column.name,
        need=color,
        odds=odds / 100,
        deposit=deposit,
        shifts=shifts_as_json(on.shifts),
        secret=bool(who) and decision.state.roster[who].npc,
    )
