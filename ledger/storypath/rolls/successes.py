"""Spending the successes of a roll on Complications, and closing it."""

from typing import Annotated, cast

from ledger.advice import TO_FILL, advise, suggest
from ledger.audience import EVERYONE, Audience, whisper_to
from ledger.command import FollowUp, Past
from ledger.errors import Refusal
from ledger.event import Event
from ledger.grammar import Label, NameArg, arg
from ledger.names import capitalized, pick
from ledger.spans import say
from ledger.storypath import next_steps
from ledger.storypath.characters.complications import clear, is_faced, suffer
from ledger.storypath.characters.enhancement import EnhancementGained
from ledger.storypath.checks import check_able
from ledger.storypath.derived import held_complications, open_rolls
from ledger.storypath.events import StorypathDecision, emit_all
from ledger.storypath.rolls import complex_actions, momentum
from ledger.storypath.rolls.open_rolls import BuyoffPaid, HelpGiven, RollClosed, successes
from ledger.storypath.state import Fight, OpenRoll, StorypathState


def apply_outcome(decision: StorypathDecision, who: str, roll: OpenRoll, success: bool) -> None:
    """Pass on a helper's successes and advance a complex action. Call it once the outcome is certain."""
    if roll.helping and success and (amount := roll.unspent):
        decision.emit(HelpGiven(who=who, other=roll.helping, amount=amount))
        decision.emit(EnhancementGained(who=roll.helping, amount=amount, cause="help"))
    if roll.toward:
        complex_actions.count_roll(decision, roll.toward, who, success, helper=bool(roll.helping))


def close(decision: StorypathDecision, who: str, guard: bool = False, declared: bool = False) -> None:
    """Close the open action, or with `guard` the reflexive defense. Its Complications are suffered."""
    fight = decision.state.fight(who)
    if not (roll := fight.guard if guard else fight.open):
        return
    spoiled = roll.doomed_by
    for key in list(roll.facing):
        emit_all(decision, suffer(decision.state, who, key))
    degrees = decision.state.words("roll.degrees")
    decision.emit(
        RollClosed(
            who=who,
            guard=guard,
            successes=roll.successes,
            spent={purpose: amount for purpose, amount in roll.spent.items() if amount},
            left=roll.unspent,
            degree=degrees[min(roll.unspent, len(degrees) - 1)] if roll.success and not spoiled else None,
            spoiled=spoiled,
            declared=declared,
        )
    )
    if spoiled:
        if roll.verb in ("roll", "attack"):
            momentum.award_consolation(decision, who, roll.specialty, botch=False)
        apply_outcome(decision, who, roll, success=False)


def close_all(decision: StorypathDecision, who: str, declared: bool = False) -> None:
    close(decision, who, guard=True, declared=declared)
    close(decision, who, declared=declared)


def cannot_pay(state: StorypathState, who: str, what: str, price: int, roll: OpenRoll, field: str) -> Refusal:
    return Refusal(
        say(f"{state.name_of(who)} cannot pay {successes(price)} for ", what, f": {roll.unspent} open."),
        advise(
            "See what they can buy, or close the roll",
            next_steps.list_stunts(state, who),
            next_steps.done(state, who),
        ),
        field=field,
    )


def emit_purchase(decision: StorypathDecision, who: str, events: list[Event]) -> None:
    """Emit the events. If they clear the Complication that would have failed the roll, it now succeeds."""
    roll = decision.state.fight(who).open
    doomed = roll and roll.doomed_by
    emit_all(decision, events)
    if roll and doomed and not roll.doomed_by:
        apply_outcome(decision, who, roll, success=True)


def rolls_that_can_buy_off(fight: Fight, key: str) -> list[OpenRoll]:
    """In the order that they pay. An action cannot pay for a Complication that waits for the next one."""
    applies = held_complications(fight)[key].lasting or is_faced(fight, key)
    return [roll for roll in (fight.open if applies else None, fight.guard) if roll]


class OnOpenRoll(FollowUp):
    """The base of the verbs that spend a roll's successes or close it."""

    section = "Rolls"

    name: NameArg

    def audience_followed(self, history: Past) -> Audience:
        """Whoever knows of either open roll. The redaction keeps from them what concerns the other."""
        rolls = open_rolls(cast(StorypathState, history.state).fight(self.name))
        audiences = [history.audience(history.entry(roll.entry)) for roll in rolls]
        if not audiences or EVERYONE in audiences:
            return EVERYONE
        return whisper_to(*(hero for audience in audiences for hero in audience.heroes))


class Buyoff(OnOpenRoll):
    """Spend open successes to be rid of a Complication. It costs its level."""

    verb = "buyoff"
    caption = "Buy off a Complication"
    example = "buyoff Ilsa Alarm"
    player_options = ()

    complication: Annotated[Label, arg("COMPLICATION", refers="complication")]

    def decide(self, decision: StorypathDecision) -> None:
        state, who = decision.state, self.name
        fight = state.fight(who)
        check_able(state, who)
        if not (complications := held_complications(fight)):
            closing = [advise("Close the roll", next_steps.done(state, who))] if open_rolls(fight) else []
            raise state.refusal(who, "has no Complication to buy off.", *closing, field="name")
        key = pick(self.complication, complications, "Complication", field="complication")
        held, title = complications[key], capitalized(key)
        if held.held_down:
            raise state.refusal(
                who, f"stays {title} while the grapple holds.", "Break free first.", field="complication"
            )
        if not (rolls := rolls_that_can_buy_off(fight, key)):
            text = "It is bought off after their next roll, attack or defense. Or recover from it"
            advice = advise(text, suggest("recover", name=state.named(who), pool=TO_FILL).labelled("Recover"))
            raise state.refusal(who, f"has no successes open for {title}.", advice, field="complication")
        if not (roll := next((roll for roll in rolls if roll.unspent >= held.level), None)):
            raise cannot_pay(state, who, title, held.level, rolls[0], "complication")
        paid = BuyoffPaid(who=who, guard=roll is fight.guard, key=key, cost=held.level)
        emit_purchase(decision, who, [paid, *clear(state, who, key)])


class Done(OnOpenRoll):
    """Close a roll. Complications not bought off are suffered, and the successes left give the degree."""

    verb = "done"
    caption = "Close a roll"
    example = "done Ilsa"
    player_options = ()

    def decide(self, decision: StorypathDecision) -> None:
        close_all(decision, self.name, declared=True)
        if not decision.events:
            roll = suggest("roll", name=decision.state.named(self.name), pool=TO_FILL).labelled("Roll")
            raise decision.state.refusal(
                self.name, "has no roll open.", advise("Make one first", roll), field="name"
            )
