"""FASERIP's questions: Karma before a real die, pay, soften or pass after it, and a due check (R4, R5, F6, F7)."""

from typing import cast

from cli.verbs.games import Question, Rehearse
from ledger.advice import Named, retry, suggest
from ledger.campaign import Receipt
from ledger.command import Command
from ledger.errors import Refusal
from ledger.faserip.fight_state import Check
from ledger.faserip.fights.waiting import left_waiting
from ledger.faserip.health.checks import CheckFaced, check_name, ways_to_resist
from ledger.faserip.health.damage import Damage
from ledger.faserip.rolls.feats import ASK, Rolling, offers, ways_to_soften
from ledger.faserip.rolls.results import RollSettled
from ledger.faserip.state import Faserip, OpenRoll
from ledger.model.accounts import Transfer
from ledger.model.dice import Wanted
from ledger.names import listed
from projections.faserip.fights.advice import still_to_attack, unfinished_attacks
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


def deferring(command: Command) -> Command:
    """At the table, `damage` leaves a hero's check for the player to make."""
    if isinstance(command, Damage) and not command.defer:
        return command.model_copy(update={"defer": True})
    return command


def left_undecided(receipt: Receipt) -> list[str]:
    """Those with an open roll or a due check, or else the next of a group whose attack can now go on."""
    state = cast(Faserip, receipt.state)
    settled = any(isinstance(it, CheckFaced | RollSettled) for it in receipt.entry.events)
    if settled and state.fight and not (state.due or state.undecided):
        return [who for rest in state.fight.unfinished for who in still_to_attack(state, rest)[:1]]
    return left_waiting(receipt.entry.events)


def question_for(view: View[Faserip], who: str) -> Question | None:
    state = view.state
    if not (hero := state.heroes.get(who)):
        return None
    if hero.open_roll:
        return _settle(state, who, hero.open_roll)
    if hero.due:
        return _resist(state, who, hero.due)
    for advice in unfinished_attacks(view, who):
        text = f"{advice.text}. Go on?"
        return Question(text, advice.suggestions, state.named(who), may_give_up=True, yes_or_no=True)
    return None


def _resist(state: Faserip, who: str, check: Check) -> Question:
    named, answers = state.named(who), ways_to_resist(state, who)
    first = answers[0]
    if len(answers) == 1:
        text = f"{named.name}, {check_name(check.result)}: roll it now?"
        return Question(text, answers, named, first, may_give_up=True, yes_or_no=True)
    source = f" from {pool.name}" if isinstance(pool := first.fields.get("pool"), Named) else ""
    terms = f"{first.price} down{source}, the rest after the die"
    text = f"{named.name}, {check_name(check.result)}: declare Karma ({terms})?"
    return Question(text, answers, named, first, yes_or_no=True)


def _settle(state: Faserip, who: str, roll: OpenRoll) -> Question:
    named, prices = state.named(who), offers(state, who)
    paying = {
        color: suggest("pay", name=named, to=color).labelled(f"Pay for {color}", price)
        for color, price in prices.items()
    }
    softening = ways_to_soften(state, who, roll)
    colors = listed((f"{color} ({price})" for color, price in prices.items()), "or")
    ways = [f"pay for {colors}"] if prices else []
    ways += [f"{it.label[0].lower()}{it.label[1:]} ({it.price})" for it in softening[:1]]
    text = f"{', '.join(ways)}, or pass?" if ways else "no better color can be afforded now. Pass?"
    answers = (*paying.values(), *softening, suggest("pass", name=named).labelled("Pass"))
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
