"""FASERIP's questions: whether to declare Karma before a real die (R4, F6)."""

from cli.verbs.games import Rehearse
from ledger.advice import Question, retry
from ledger.campaign import Receipt
from ledger.command import Command
from ledger.errors import Refusal
from ledger.faserip.health.damage import Damage
from ledger.faserip.rolls.feats import ASK, Rolling
from ledger.model.accounts import Transfer
from ledger.model.dice import Wanted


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


def deferring(command: Command) -> Command:
    """At the table, `damage` leaves a hero's check for the player to make."""
    if isinstance(command, Damage) and not command.defer:
        return command.model_copy(update={"defer": True})
    return command


def _terms(rehearsal: Receipt, who: str) -> str:
    """Empty if the chance has gone with an earlier die, there is no Karma to put down, or it is only a minion."""
    entry = rehearsal.entry
    paid = [it.amount for it in entry.events if isinstance(it, Transfer) and it.cause == "roll"]
    if any(die.sides == 100 for die in entry.dice) or not paid or rehearsal.state.roster[who].minion:
        return ""
    if len(entry.command.get("who", ())) > 1:
        return f"for everyone who rolls ({rehearsal.state.number('karma.deposit')} down each)"
    return f"for {entry.names_then[who]} ({sum(paid)} down, the rest after the die)"
