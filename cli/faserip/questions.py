"""FASERIP's questions: whether to declare Karma before a real die, and how high to raise a trait (R4, E6)."""

from cli.verbs.games import Rehearse
from ledger.advice import Question, retry
from ledger.campaign import Receipt
from ledger.command import Command
from ledger.errors import Refusal
from ledger.faserip.karma.advancement import Advance
from ledger.faserip.ranks import named_rank
from ledger.faserip.rolls.feats import ASK, Rolling
from ledger.model.accounts import Transfer
from ledger.model.dice import Wanted
from ledger.names import listed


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


def _terms(rehearsal: Receipt, who: str) -> str:
    """Empty if the chance has gone with an earlier die, there is no Karma to put down, or it is only a minion."""
    entry = rehearsal.entry
    paid = [move.amount for move in entry.events_of(Transfer) if move.cause == "roll"]
    if any(die.sides == 100 for die in entry.dice) or not paid or rehearsal.state.roster[who].minion:
        return ""
    if len(entry.command.get("who", ())) > 1:
        return f"for everyone who rolls ({rehearsal.state.number('karma.deposit')} down each)"
    return f"for {entry.names_then[who]} ({sum(paid)} down, the rest after the die)"


def confirm_standard_number(command: Command, rehearse: Rehearse) -> Question | None:
    """A rank's bare name buys more than the start of that rank, so a person is told first (E6)."""
    if not isinstance(command, Advance) or named_rank(command.to) is None:
        return None
    if not (quotes := rehearse(command).quotes):
        return None  # It repeats a command that is already stored.
    answers = tuple(
        retry(to=str(offer["number"])).labelled(f"Raise it to {offer['number']}", offer["price"])
        for offer in quotes[0]["prices"]
    )
    numbers = listed((str(offer["number"]) for offer in quotes[0]["prices"]), "or")
    return Question(
        f"{quotes[0]['text']} Raise it to {numbers}?", answers, expected=answers[0], may_give_up=True
    )
