"""What time does: dying, waking, healing, and the end of effects (H3, H7, H8, H11, H13).

A wait jumps from one moment at which something falls due to the next, so its cost does not grow with its length,
and cutting it anywhere changes nothing.
"""

from collections.abc import Iterator
from typing import Annotated, Self, cast

from ledger.advice import advise, retry, suggest
from ledger.command import Past
from ledger.common import waiting
from ledger.common.clock import DAY, span
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.faserip.conditions import remedy
from ledger.faserip.fight_steps import FightStep
from ledger.faserip.health.checks import Deferral, call_for
from ledger.faserip.health.dying import knock_out, lose_rank, regain_rank, wake
from ledger.faserip.health.harm import Blow, after_damage
from ledger.faserip.health.healing import (
    AWAKE,
    healing_pace,
    periods_of_healing,
    recovery_delay,
    recovery_due,
)
from ledger.faserip.health.ticks import plot_courses, ticking
from ledger.faserip.health.wounds import HealthRegained, HeldOn
from ledger.faserip.rolls.effects import end_effect
from ledger.faserip.rolls.feats import Boost, Rolling, SettledFeat, make_roll
from ledger.faserip.rolls.shifts import column_for
from ledger.faserip.state import DEAD, DYING, UNCONSCIOUS, Faserip, Hero, RollStakes, Track, stamina
from ledger.grammar import opt
from ledger.model.decision import Decision
from ledger.names import Names, listed


class WaitCutShort(Personal):
    """An effect has emptied this character's Health, with so many `seconds` of the wait to go."""

    kind = "wait_cut_short"
    tone = "warn"

    seconds: int
    turn: int = 0

    def tell(self, names: Names) -> str:
        return f"The wait stops there, with {span(self.seconds, self.turn)} left"


def pass_time(decision: Decision[Faserip], seconds: int, turn: int, boost: Boost) -> None:
    """A roll to wake that stays open stops the clock where it is, and so does a tick that empties Health."""
    state, end = decision.state, decision.state.clock + seconds
    affected = {who: hero for who in state.in_time() if _changes_with_time(hero := state.heroes[who])}
    while not state.undecided:
        moment = min([end, *(due for hero in affected.values() for due in _due_times(state, hero))])
        moment, courses = plot_courses(state, affected, max(moment, state.clock))
        if moment > state.clock:
            waiting.move_clock(decision, moment - state.clock, turn)
        for who in affected:
            if course := courses.get(who):
                course.record(decision)
            _heal(decision, who)
            if course and course.emptied:
                _drop(decision, who, boost)
            _bring_what_is_due(decision, who, boost)
            _heal(decision, who)
        if state.clock == end:
            return
        if emptied := [who for who, course in courses.items() if course.emptied]:
            decision.emit(WaitCutShort(who=emptied[0], seconds=end - state.clock, turn=turn))
            return


def _drop(decision: Decision[Faserip], who: str, boost: Boost) -> None:
    """The tick that has emptied Health is as any other damage."""
    if check := after_damage(decision, who, Blow(0), was_down=False):
        call_for(decision, who, check, boost, Deferral.NEVER if boost.at_once else Deferral.UNLESS_GIVEN)


def _changes_with_time(hero: Hero) -> bool:
    hurt = hero.body.points < hero.maximum() or hero.mind.points < hero.maximum(mental=True)
    lowered = hero.body.lowered is not None or hero.mind.lowered is not None or hero.body.negative_lost > 0
    return bool(hero.effects) or (
        hero.body.condition != DEAD and (hurt or lowered or hero.status != "conscious")
    )


def _living_tracks(hero: Hero) -> Iterator[tuple[bool, Track]]:
    for mental in (False, True):
        if DEAD not in (hero.body.condition, hero.track(mental).condition):
            yield mental, hero.track(mental)


def _rank_due(state: Faserip, track: Track) -> int | None:
    """When the next rank is lost, or returns."""
    if track.condition == DYING:
        return track.since + state.number("clock.turn")
    return None if track.lowered is None else track.since + state.number("health.rank_days") * DAY


def _recovery_due(state: Faserip, track: Track) -> int | None:
    return recovery_due(track, recovery_delay(state))


def _due_times(state: Faserip, hero: Hero) -> Iterator[int]:
    dues = [effect.ends_at for effect in hero.effects.values()]
    for mental, track in _living_tracks(hero):
        dues += [_rank_due(state, track), track.wakes_at]
        # Ticks move the body's recovery, so there it is for the `Course` to find.
        if (
            (recovery := _recovery_due(state, track))
            and recovery > state.clock
            and (mental or not ticking(hero))
        ):
            dues.append(recovery)
    return (due for due in dues if due is not None)


def _bring_what_is_due(decision: Decision[Faserip], who: str, boost: Boost) -> None:
    state, hero = decision.state, decision.state.heroes[who]
    for effect in list(hero.effects.values()):
        if effect.ends_at is not None and effect.ends_at <= state.clock:
            end_effect(decision, who, effect)
    for mental, track in _living_tracks(hero):
        if (due := _rank_due(state, track)) is not None and due <= state.clock:
            if track.condition != DYING:
                regain_rank(decision, who, mental, counted=due - track.since)
            elif track.holds:
                decision.emit(HeldOn(who=who, mental=mental))
            else:
                lose_rank(decision, who, mental)
        if track.condition == UNCONSCIOUS and track.wakes_at is not None and track.wakes_at <= state.clock:
            _try_to_wake(decision, who, mental, boost)
        if _recovery_due(state, track) == state.clock and hero.status in AWAKE:
            _regain(decision, who, mental, hero.current(stamina(mental)), daily=True)


def _try_to_wake(decision: Decision[Faserip], who: str, mental: bool, boost: Boost) -> None:
    hero, trait = decision.state.heroes[who], stamina(mental)
    if not hero.body.points and (
        hero.due or (hero.open_roll and hero.open_roll.stakes.purpose == "Kill check")
    ):
        return  # A tick has just emptied their Health, and that check comes first.
    if not hero.track(mental).must_roll_to_wake:
        wake(decision, who, mental)
    elif not hero.open_roll:
        column = column_for(decision.state, who, trait)
        make_roll(decision, who, trait, column, "green", boost, RollStakes("waking", mental=mental))


def waking_rolled(decision: Decision[Faserip], outcome: SettledFeat) -> None:
    who, mental = outcome.who, outcome.stakes.mental
    if outcome.success:
        wake(decision, who, mental)
    else:
        knock_out(decision, who, mental, decision.roll(10, "turns unconscious", who), must_roll=True)


def _heal(decision: Decision[Faserip], who: str) -> None:
    hero = decision.state.heroes[who]
    if hero.status not in AWAKE:
        return
    for mental, track in _living_tracks(hero):
        points, seconds = pace = healing_pace(decision.state, hero.current(stamina(mental)))
        if periods := periods_of_healing(track, hero.maximum(mental), pace, decision.state.clock):
            _regain(decision, who, mental, periods * points, counted=periods * seconds)


def _regain(decision: Decision[Faserip], who: str, mental: bool, most: int, **how: int) -> None:
    regained = HealthRegained.up_to(most, decision.state, who, mental, **how)
    if regained.points or regained.negative:
        decision.emit(regained)


def _dying(state: Faserip) -> list[str]:
    return [
        who
        for who in state.in_time()
        if any(it.condition == DYING for _, it in _living_tracks(state.heroes[who]))
    ]


class Ticking(Rolling):
    """The base of the verbs that move the clock."""

    def unattended(self, history: Past) -> Self:
        """A tick may leave a check due."""
        state = cast(Faserip, history.state)
        if any(ticking(state.heroes[who]) for who in state.in_time()):
            return self.model_copy(update={"at_once": True})
        return super().unattended(history)


class Wait(waiting.Wait, Ticking):
    """Move the game clock by turns, seconds, minutes, hours, days or weeks.

    The dying lose ranks, the unconscious wake, the hurt heal and effects end, each at its moment.
    It stops early if an effect empties someone's Health.
    """

    verb = "wait"

    anyway: Annotated[bool, opt("Go ahead although someone is dying.")] = False

    def making_do(self, state: Faserip) -> Iterator[tuple[Self, str, str]]:
        """Nobody aids one who was not dying at the table, so the clock would never move again."""
        for who in _dying(state)[:1]:
            yield self.model_copy(update={"anyway": True}), who, "aid"

    def pass_time(self, decision: Decision[Faserip], seconds: int, turn: int) -> None:
        if not (turn or self.anyway):
            dying = [*map(decision.state.named, _dying(decision.state))]
            if dying:
                raise Refusal(
                    f"{listed(it.name for it in dying)} {'is' if len(dying) == 1 else 'are'} dying, "
                    "and would lose a rank every turn.",
                    *(remedy(decision.state, it.id) for it in dying),
                    advise("Or go on a turn at a time", suggest("turn").labelled("Next turn")),
                    advise("Or wait all the same", retry(anyway=True).labelled("Wait anyway")),
                )
        pass_time(decision, seconds, turn, self.boost(decision))


class Turn(FightStep, waiting.Turn, Ticking):
    """Move the game clock by one turn."""

    verb = "turn"

    def pass_time(self, decision: Decision[Faserip], seconds: int, turn: int) -> None:
        pass_time(decision, seconds, turn, self.boost(decision))
