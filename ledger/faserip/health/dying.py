"""Kill checks, the loss of Endurance, and coming back (H2-H4, H9)."""

from collections.abc import Iterable
from typing import Annotated

from ledger.common.clock import HOUR
from ledger.faserip.health.wounds import (
    Died,
    DyingBegan,
    DyingStopped,
    HealthRegained,
    KnockedOut,
    RankLost,
    RankRegained,
    Revived,
    Woke,
)
from ledger.faserip.ranks import GOOD
from ledger.faserip.rolls.feats import Boost, SettledFeat, make_roll
from ledger.faserip.rolls.shifts import column_for
from ledger.faserip.state import ABILITIES, DYING, PHYSICAL, UNCONSCIOUS, Faserip, RollStakes, Shift, stamina
from ledger.faserip.traits import TraitMoved
from ledger.grammar import opt
from ledger.model.decision import Decision
from ledger.names import Names
from ledger.spans import say

MentalOpt = Annotated[bool, opt("For the mind, where it has a Health of its own.")]


def targets_mind(state: Faserip, mental: bool) -> bool:
    """Whether a command is for the mind. Where the rules give it no Health, the body stands in."""
    return mental and state.word("health.mental") != "off"


def knock_out(
    decision: Decision[Faserip], who: str, mental: bool, turns: int, must_roll: bool = False
) -> None:
    """Knocks the character out for so many turns, unless they are already out for longer."""
    track, turn = decision.state.heroes[who].track(mental), decision.state.number("clock.turn")
    seconds = turns * turn
    if track.condition != UNCONSCIOUS or (track.wakes_at or float("inf")) < decision.state.clock + seconds:
        decision.emit(KnockedOut(who=who, mental=mental, seconds=seconds, turn=turn, must_roll=must_roll))


def wake(decision: Decision[Faserip], who: str, mental: bool) -> None:
    """Someone who wakes with no Health regains their Endurance number of it (H2)."""
    hero = decision.state.heroes[who]
    decision.emit(Woke(who=who, mental=mental))
    if not hero.track(mental).points and hero.maximum(mental):
        decision.emit(HealthRegained(who=who, mental=mental, points=max(1, hero.current(stamina(mental)))))


def kill_check(
    decision: Decision[Faserip],
    who: str,
    mental: bool,
    boost: Boost,
    occasion: str,
    edged: bool = False,
    bought: Iterable[Shift] = (),
) -> None:
    """The occasion is `dropped` (to zero, just now), `struck` (at any other Health) or `rally`."""
    need = decision.state.word("health.edged_needs") if edged else "green"
    trait = stamina(mental)
    column = column_for(decision.state, who, trait, others=bought, check=True, penalty=False)
    make_roll(decision, who, trait, column, need, boost, RollStakes("Kill check", occasion, mental=mental))


def kill_check_rolled(decision: Decision[Faserip], outcome: SettledFeat) -> None:
    who, mental, occasion = outcome.who, outcome.stakes.mental, outcome.stakes.subject
    if occasion == "rally":
        if outcome.success:
            stop_dying(decision, who, mental, outcome.boost)
    elif not outcome.success:
        decision.emit(DyingBegan(who=who, mental=mental))
        if decision.state.rules["health.first_rank_at_once"]:
            lose_rank(decision, who, mental)
    elif occasion == "dropped":
        turns = decision.roll(10, "turns unconscious", who)
        knock_out(decision, who, mental, turns, must_roll=decision.state.word("health.waking") == "roll")


def lose_rank(decision: Decision[Faserip], who: str, mental: bool) -> None:
    """Lowers Endurance, or Psyche, to the top of the rank below. Shift 0 is death (H3)."""
    hero, ladder = decision.state.heroes[who], decision.state.ladder
    had = ladder.of(hero.current(stamina(mental)))
    if had.place:
        number = had.least - 1
        decision.emit(RankLost(who=who, mental=mental, rank=ladder.of(number).name, number=number))
    if had.place == 1 and decision.state.rules["health.grace_turn"]:
        if hero.track(mental).condition != DYING:
            decision.emit(DyingBegan(who=who, mental=mental))
    elif had.place <= 1:
        decision.emit(Died(who=who, mental=mental))


def regain_rank(decision: Decision[Faserip], who: str, mental: bool, counted: int = 0) -> None:
    """`counted` is the seconds of rest that the rank used up."""
    hero, ladder, trait = decision.state.heroes[who], decision.state.ladder, stamina(mental)
    number = min(hero.traits[trait], ladder.top(ladder.of(hero.current(trait)).place + 1))
    decision.emit(
        RankRegained(who=who, mental=mental, rank=ladder.of(number).name, number=number, counted=counted)
    )


def stop_dying(decision: Decision[Faserip], who: str, mental: bool, boost: Boost, helper: str = "") -> None:
    decision.emit(DyingStopped(who=who, mental=mental, helper=helper))
    knock_out_for_hours(decision, who, mental)
    if not decision.state.ladder.of(decision.state.heroes[who].current(stamina(mental))).place:
        roll_for_disability(decision, who, mental, boost, traits_at_risk(decision.state, who))


def raise_from_the_dead(decision: Decision[Faserip], who: str, mental: bool) -> None:
    hero = decision.state.heroes[who]
    decision.emit(Revived(who=who, mental=mental))
    regain_rank(decision, who, mental)
    if not mental and 0 < hero.maximum() <= hero.body.negative_lost:
        decision.emit(HealthRegained(who=who, points=0, negative=1))


def knock_out_for_hours(decision: Decision[Faserip], who: str, mental: bool) -> None:
    decision.emit(
        KnockedOut(who=who, mental=mental, seconds=decision.roll(10, "hours unconscious", who) * HOUR)
    )


def traits_at_risk(state: Faserip, who: str) -> tuple[str, ...]:
    hero = state.heroes[who]
    if state.word("health.disability") == "all":
        return (*ABILITIES, *hero.powers)
    return tuple(ability for ability in PHYSICAL if state.ladder.of(hero.traits[ability]).place > GOOD)


class TraitDisabled(TraitMoved):
    """`spares` marks the loss of the very ability that was being recovered."""

    kind = "trait_disabled"
    tone = "bad"

    spares: bool = False

    def apply(self, state: Faserip) -> None:
        super().apply(state)
        hero = state.heroes[self.who]
        if self.spares:
            track = hero.track(self.trait == "Psyche")
            track.spared = track.lowered is not None or track.negative_lost > 0
        # A lower maximum must not use up the negative Health that was just given back.
        hero.body.negative_lost = min(hero.body.negative_lost, max(0, hero.maximum() - 1))

    def tell(self, names: Names) -> str:
        return say(super().tell(names), ", a lasting injury")


def roll_for_disability(
    decision: Decision[Faserip], who: str, mental: bool, boost: Boost, traits: tuple[str, ...]
) -> None:
    hero = decision.state.heroes[who]
    for index, trait in enumerate(traits):
        stakes = RollStakes("disability", trait, mental=mental, rest=traits[index + 1 :])
        make_roll(decision, who, trait, decision.state.ladder.of(hero.traits[trait]), "green", boost, stakes)
        if hero.open_roll:
            return


def disability_rolled(decision: Decision[Faserip], outcome: SettledFeat) -> None:
    who, trait, mental = outcome.who, outcome.stakes.subject, outcome.stakes.mental
    if not outcome.success:
        had = decision.state.heroes[who].traits[trait]
        number = min(had, max(1, decision.state.ladder.below(had)))
        decision.emit(TraitDisabled.to(number, decision.state, who, trait, spares=trait == stamina(mental)))
    if outcome.late:
        roll_for_disability(decision, who, mental, outcome.boost, outcome.stakes.rest)
