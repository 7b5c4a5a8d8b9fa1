"""FASERIP's questions: what to declare before a real die, and how high to raise a trait (R4, E6)."""

from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from cli.verbs.games import Rehearse
from ledger.advice import Question, Suggestion, retry
from ledger.campaign import Receipt
from ledger.command import Command
from ledger.errors import Refusal
from ledger.faserip.karma.advancement import Advance
from ledger.faserip.ranks import named_rank
from ledger.faserip.rolls.declaring import Declaring, ways_to_declare
from ledger.faserip.rolls.feats import ASK, Rolling
from ledger.faserip.rolls.uses import BEFORE_THE_DIE
from ledger.faserip.state import Faserip
from ledger.model.accounts import Transfer
from ledger.model.dice import Wanted
from ledger.names import listed
from projections.faserip.pending import priced


def declare_karma(command: Command, wanted: Wanted, rehearse: Rehearse) -> Question | None:
    """It is put again after each answer, until nothing is left to declare or the person goes on to the die."""
    if not (isinstance(command, Rolling) and wanted.sides == 100):
        return None
    terms, declare = "", retry(karma=ASK).labelled("Declare Karma")
    if command.karma is None:
        with suppress(Refusal):
            terms = _terms(rehearse(command.model_copy(update={"karma": ASK})), wanted.who)
    uses = list(_uses_left(command, wanted.who, rehearse)) if isinstance(command, Declaring) else []
    if not uses:
        return Question(f"Declare Karma {terms}?", (declare,)) if terms else None
    ways = [*map(priced, uses), *([f"ask for Karma {terms}"] if terms else [])]
    answers = (*uses, *([declare] if terms else []))
    return Question(f"Anything before the die: {listed(ways, 'or')}?", answers, by_name=True)


def _uses_left(command: Declaring, who: str, rehearse: Rehearse) -> Iterator[Suggestion]:
    """Those that could be added to one hero's roll. The rehearsal has paid for the ones that are on it."""
    rehearsal = rehearse(command)
    entry, state = rehearsal.entry, cast(Faserip, rehearsal.state)
    if not who or state.roster[who].npc or entry.dice or len(entry.command.get("who", ())) > 1:
        return
    ways = [way for effect in BEFORE_THE_DIE for way in ways_to_declare(state, who, effect=effect)]
    for way in (way for way in ways if "pool" not in way.fields):
        uses = (*command.use, *cast(tuple[str], way.fields["use"]))
        try:
            rehearse(command.model_copy(update={"use": uses}))
        except Refusal:
            continue
        yield way.filled(use=uses)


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
