"""What time does: dying, waking, healing, and the end of effects (H3, H7, H8, H11).

A wait jumps from one moment at which something falls due to the next, so its cost does not grow with its length,
and cutting it anywhere changes nothing.
"""

from collections.abc import Iterator
from typing import Annotated, Self

from ledger.advice import advise, retry, suggest
from ledger.common import waiting
from ledger.common.clock import DAY, HOUR
from ledger.errors import Refusal
from ledger.faserip.conditions import remedy
from ledger.faserip.fight_steps import FightStep
from ledger.faserip.health.dying import knock_out, lose_rank, regain_rank, wake
from ledger.faserip.health.wounds import HealthRegained, HeldOn
from ledger.faserip.ranks import slug
from ledger.faserip.rolls.effects import end_effect
from ledger.faserip.rolls.feats import Boost, Rolling, SettledFeat, make_roll
from ledger.faserip.rolls.shifts import column_for
from ledger.faserip.state import DEAD, DYING, UNCONSCIOUS, Faserip, Hero, RollStakes, Track, stamina
from ledger.grammar import opt
from ledger.model.decision import Decision
from ledger.names import listed

AWAKE = ("conscious", "insane")


def pass_time(decision: Decision[Faserip], seconds: int, turn: int, boost: Boost) -> None:
    """A roll to wake that stays open stops the clock where it is."""
    state, end = decision.state, decision.state.clock + seconds
    affected = {who: hero for who in state.in_time() if _changes_with_time(hero := state.heroes[who])}
    while not state.undecided:
        moment = min([end, *(due for hero in affected.values() for due in _due_times(state, hero))])
        if moment > state.clock:
            waiting.move_clock(decision, moment - state.clock, turn)
        for who in affected:
            _heal(decision, who)
            _bring_what_is_due(decision, who, boost)
            _heal(decision, who)
        if state.clock == end:
            return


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
    turns = state.number("health.daily_recovery_turns")
    if not turns or track.hurt_at is None:
        return None
    due = track.hurt_at + turns * state.number("clock.turn")
    return None if due // DAY == track.recovered_on else due


def _due_times(state: Faserip, hero: Hero) -> Iterator[int]:
    dues = [effect.ends_at for effect in hero.effects.values()]
    for _, track in _living_tracks(hero):
        dues += [_rank_due(state, track), track.wakes_at]
        if (recovery := _recovery_due(state, track)) and recovery > state.clock:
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


def healing_pace(state: Faserip, number: int) -> tuple[int, int]:
    """So many points every so many seconds, at this Endurance."""
    rank = state.ladder.of(number)
    if state.word("health.healing") == "hourly" or not rank.place:
        return number if rank.place else 0, HOUR
    turns = state.rules.get(f"healing.{slug(rank.name)}") or max(
        1, state.number("health.pace") // rank.standard
    )
    return 1, turns * state.number("clock.turn")


def _heal(decision: Decision[Faserip], who: str) -> None:
    hero = decision.state.heroes[who]
    if hero.status not in AWAKE:
        return
    for mental, track in _living_tracks(hero):
        short = max(hero.maximum(mental) - track.points, track.negative_lost)
        points, seconds = healing_pace(decision.state, hero.current(stamina(mental)))
        if short > 0 and points:
            periods = min((decision.state.clock - track.healing_since) // seconds, -(-short // points))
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


class Wait(waiting.Wait, Rolling):
    """Move the game clock by turns, seconds, minutes, hours, days or weeks.

    The dying lose ranks, the unconscious wake, the hurt heal and effects end, each at its moment.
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


class Turn(FightStep, waiting.Turn, Rolling):
    """Move the game clock by one turn."""

    verb = "turn"

    def pass_time(self, decision: Decision[Faserip], seconds: int, turn: int) -> None:
        pass_time(decision, seconds, turn, self.boost(decision))
