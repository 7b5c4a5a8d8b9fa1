"""FASERIP's two questions: whether Karma is declared before a real die, and pay or pass after it (R4, R5)."""

from cli.verbs.games import Question, Rehearse
from ledger.advice import retry, suggest
from ledger.campaign import Receipt
from ledger.command import Command
from ledger.errors import Refusal
from ledger.faserip.rolls.feats import ASK, Rolled, Rolling, offers
from ledger.faserip.state import Faserip
from ledger.model.accounts import Transfer
from ledger.model.dice import Wanted
from ledger.names import listed
from projections.view import View


def declare_karma(command: Command, wanted: Wanted, rehearse: Rehearse) -> Question | None:
    if not (isinstance(command, Rolling) and command.karma is None and wanted.sides == 100):
        return None
    try:
        terms = _terms(rehearse(command.model_copy(update={"karma": ASK})), wanted.who)
    except Refusal:
        return None
    return (
        Question(f"Declare Karma {terms}?", (retry(karma=ASK).labelled("Declare Karma"),)) if terms else None
    )


def left_open(receipt: Receipt) -> list[str]:
    return [it.who for it in receipt.entry.events if isinstance(it, Rolled) and it.success is None]


def pay_or_pass(view: View[Faserip], who: str) -> Question | None:
    state = view.state
    if not (who in state.heroes and (roll := state.heroes[who].open_roll)):
        return None
    named, prices = state.named(who), offers(state, who)
    paying = {
        color: suggest("pay", name=named, to=color).labelled(f"Pay for {color}", price)
        for color, price in prices.items()
    }
    colors = listed((f"{color} ({price})" for color, price in prices.items()), "or")
    text = f"pay for {colors}, or pass?" if prices else "no better color can be afforded now. Pass?"
    answers = (*paying.values(), suggest("pass", name=named).labelled("Pass"))
    return Question(f"{named.name}, {roll.trait}: {text}", answers, named, paying.get(roll.need or ""))


def _terms(rehearsal: Receipt, who: str) -> str:
    """Empty if the chance has gone with an earlier die, there is no Karma to put down, or it is only a minion."""
    entry = rehearsal.entry
    paid = [it.amount for it in entry.events if isinstance(it, Transfer) and it.cause == "roll"]
    if any(die.sides == 100 for die in entry.dice) or not paid or rehearsal.state.roster[who].minion:
        return ""
    if len(entry.command.get("who", ())) > 1:
        return f"for everyone who rolls ({rehearsal.state.number('karma.deposit')} down each)"
    return f"for {entry.names_then[who]} ({sum(paid)} down, the rest after the die)"
