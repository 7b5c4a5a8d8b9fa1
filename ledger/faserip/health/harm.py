"""What one blow does: Health lost, and the check that follows (H2, H5, H6, H10, J2, J4, F4, F5)."""

from collections.abc import Callable
from typing import NamedTuple

from ledger.faserip.fight_state import Check
from ledger.faserip.forms import KILL
from ledger.faserip.health.checks import Deferral, call_for
from ledger.faserip.health.dying import lose_rank
from ledger.faserip.health.wounds import DamageTaken, Died, KnockedOut, RankLost, WentInsane
from ledger.faserip.rolls.feats import Boost
from ledger.faserip.state import DEAD, DYING, WELL, Faserip, Hero
from ledger.model.decision import Decision


class Blow(NamedTuple):
    """`result` is kill, stun, slam or empty. `ranks` are those of Endurance that it takes, as poison does.

    `field` is the part of `armor` that wears a force field down. `rebound_from` is whom its victim charged.
    """

    damage: int
    armor: int = 0
    result: str = ""
    edged: bool = False
    mental: bool = False
    ranks: int = 0
    field: int = 0
    rebound_from: str = ""
    # Whether `armor` is a protection's.
    protected: bool = False


def protection_against(hero: Hero, *kinds: str) -> int:
    """The best of the traits that protect against any of these forms or kinds (F15)."""
    numbers = (hero.rated(trait) for trait, stops in hero.protections.items() if set(stops) & set(kinds))
    return max(numbers, default=0)


def take_blow(
    decision: Decision[Faserip], who: str, blow: Blow, declared: Callable[[], Boost], deferral: Deferral
) -> None:
    """`declared` gives the Karma on the check. It is called only if there is one."""
    state = decision.state
    track = state.heroes[who].track(blow.mental)
    was_down = not track.points
    is_sanity = blow.mental and state.word("health.mental") == "sanity"
    if blow.damage:
        _take_health(decision, who, blow)
        if blow.armor >= blow.damage:
            jars = blow.armor == blow.damage and state.rules["armor.effects_when_equal"] and not is_sanity
            if jars and track.condition != DYING and (check := _check_for_result(blow, was_down)):
                call_for(decision, who, check, declared(), deferral)
            return
    for _ in range(blow.ranks):
        if track.condition != DEAD:
            lose_rank(decision, who, blow.mental)
    if is_sanity:
        if not track.points and track.condition == WELL:
            decision.emit(WentInsane(who=who, mental=True))
    elif blow.damage and (check := after_damage(decision, who, blow, was_down)):
        call_for(decision, who, check, declared(), deferral)


def after_damage(decision: Decision[Faserip], who: str, blow: Blow, was_down: bool) -> Check | None:
    """Fells a minion whose Health it has emptied, and gives the check that follows, if any."""
    state = decision.state
    track, is_minion = state.heroes[who].track(blow.mental), state.roster[who].minion
    if track.condition in (DEAD, DYING):
        return None
    if is_minion and not (track.points or was_down):
        decision.emit(KnockedOut(who=who, mental=blow.mental))
    if track.points or is_minion or (was_down and _has_negative_health(state, blow.mental)):
        return _check_for_result(blow, not track.points)
    return Check(KILL, "struck" if was_down else "dropped", blow.edged, blow.mental)


def _check_for_result(blow: Blow, at_zero: bool) -> Check | None:
    """Someone with no Health left can be neither slammed nor stunned."""
    if blow.result == KILL:
        return Check(KILL, "struck", blow.edged, blow.mental)
    return Check(blow.result, mental=blow.mental) if blow.result and not at_zero else None


def _take_health(decision: Decision[Faserip], who: str, blow: Blow) -> None:
    hero = decision.state.heroes[who]
    track, through = hero.track(blow.mental), max(0, blow.damage - blow.armor)
    below = through and not track.points and _has_negative_health(decision.state, blow.mental)
    negative = min(through, hero.maximum() - track.negative_lost) if below else 0
    points, strain = min(through, track.points), min(blow.damage, blow.field)
    spent = decision.state.strain_of(who) + strain >= hero.rated(hero.force_field)
    decision.emit(
        DamageTaken(
            who=who,
            mental=blow.mental,
            damage=blow.damage,
            armor=blow.armor,
            points=points,
            negative=negative,
            strain=strain,
            field_down=strain > 0 and spent,
            rebound_from=blow.rebound_from,
            protected=blow.protected,
        )
    )
    if below and track.negative_lost >= hero.maximum():
        decision.emit(RankLost(who=who, rank=decision.state.ladder.of(0).name, number=0))
        decision.emit(Died(who=who))


def _has_negative_health(state: Faserip, mental: bool) -> bool:
    return not mental and state.word("health.when_down") == "negative-health"
