"""One attacker's attack: the stunt if it is one, the roll to hit, and its landing on each target (F3, F11, S5)."""

from collections.abc import Sequence
from dataclasses import replace

from ledger.faserip.fight_state import ATTACK, AttackTerms, Threat
from ledger.faserip.fights.armor import cover_against
from ledger.faserip.fights.blows import AttackMade, land
from ledger.faserip.fights.defenses import dodge_against
from ledger.faserip.fights.evasions import take_openings
from ledger.faserip.fights.joining import engage
from ledger.faserip.fights.means import Means, means_of
from ledger.faserip.fights.resisting import threaten
from ledger.faserip.forms import color_to_hit
from ledger.faserip.health.checks import Deferral, waiting_last
from ledger.faserip.health.wounds import cover_in_words
from ledger.faserip.ranks import COLORS
from ledger.faserip.rolls.feats import Boost, SettledFeat, make_roll, settle
from ledger.faserip.rolls.shifts import Column, column_for
from ledger.faserip.state import Faserip, RollStakes, Shift
from ledger.model.decision import Decision


def announce(decision: Decision[Faserip], who: str, means: Means, terms: AttackTerms) -> None:
    """Brings everyone into the fight, and says what is being tried."""
    for target in terms.target:
        engage(decision, who, target)
    decision.emit(
        AttackMade(
            who=who,
            target=terms.target[0],
            others=terms.target[1:],
            form=means.form,
            name=means.name,
            damage=means.damage,
            mental=means.mental,
            resisted_by=means.resisted_by,
            pull=terms.pull or "",
        )
    )
    for target in terms.target:
        _quote_the_hit(decision, target, means)


def columns_to_hit(
    state: Faserip, who: str, means: Means, terms: AttackTerms, gained: Sequence[Shift] = ()
) -> list[Column]:
    """For each target, since each has their own dodge."""
    is_spread = len(terms.target) > 1 and not means.area
    spread = Shift(-state.number("targets.penalty") if is_spread else 0, "several targets")
    return [
        column_for(
            state,
            who,
            means.trait,
            cs=terms.cs,
            form=means.form,
            talent=terms.talent,
            others=[dodge_against(state, target, means.form), spread, *gained],
        )
        for target in terms.target
    ]


def hit(
    decision: Decision[Faserip],
    who: str,
    means: Means,
    terms: AttackTerms,
    gained: Sequence[Shift],
    boost: Boost,
    deferral: Deferral,
) -> None:
    """Rolls to hit and lands the blow, or has each target resist. `gained` are shifts that were paid for."""
    state, targets, at_once = decision.state, terms.target, deferral is Deferral.NEVER
    if means.resisted_by:
        label = means.name or means.form
        threat = Threat(
            who, label, means.resisted_by, means.intensity, means.damage or 0, means.form, means.kind
        )
        for target in waiting_last(state, targets):
            with decision.separately():
                threaten(decision, target, threat, means.mental, deferral)
        return
    columns = columns_to_hit(state, who, means, terms, [*gained, *take_openings(decision, who, targets)])
    # The one roll is told on the best of the columns.
    column = max(columns, key=lambda it: it.rank.place)
    stakes = RollStakes(
        ATTACK,
        targets[0],
        means.damage or 0,
        means.mental,
        rest=targets[1:],
        kind=means.kind,
        columns=tuple(it.rank.name for it in columns) if targets[1:] else (),
        cap=terms.pull or "",
    )
    need = max(color_to_hit(state, means.form), terms.need or COLORS[0], key=COLORS.index)
    if outcome := make_roll(decision, who, means.trait, column, need, boost, stakes, means.form):
        _land_on_each(decision, outcome, deferral, at_once)
    elif at_once and (roll := state.open_attack(who)):
        settle(decision, who, roll, at_once=True)


def after_stunt(terms: AttackTerms, means: Means) -> AttackTerms:
    """What is left for the roll to hit. Karma and uses went into the stunt, and fixed the damage."""
    damage = None if means.damage is None else str(means.damage)
    return replace(terms, attack=means.name, damage=damage, karma=None, pool="", use=())


def hit_with_stunt(decision: Decision[Faserip], who: str, terms: AttackTerms, deferral: Deferral) -> None:
    """The stunt has worked. A group, which has every check wait, cannot decide after each die."""
    boost = Boost(at_once=deferral is not Deferral.UNLESS_GIVEN)
    hit(decision, who, means_of(decision.state, who, terms), terms, (), boost, deferral)


def stunt_attack_rolled(decision: Decision[Faserip], outcome: SettledFeat) -> None:
    if outcome.late and outcome.success and (terms := outcome.stakes.attack):
        hit_with_stunt(decision, outcome.who, terms, Deferral.after(outcome.boost))


def attack_rolled(decision: Decision[Faserip], outcome: SettledFeat) -> None:
    # `attack` lands its own blows, since only it knows whether a group makes them.
    if outcome.late:
        _land_on_each(decision, outcome, Deferral.UNLESS_GIVEN, outcome.boost.at_once)


def _land_on_each(
    decision: Decision[Faserip], outcome: SettledFeat, deferral: Deferral, at_once: bool
) -> None:
    for target in waiting_last(decision.state, outcome.stakes.targets):
        color, result = outcome.each.get(target, (outcome.color, outcome.result))
        own = outcome._replace(color=color, result=result, stakes=replace(outcome.stakes, subject=target))
        land(decision, own, deferral, at_once)


def _quote_the_hit(decision: Decision[Faserip], target: str, means: Means) -> None:
    state = decision.state
    armor, field, protected = cover_against(state, target, means.form, means.kind, means.mental)
    if means.damage and armor:
        through, cover = max(0, means.damage - armor), cover_in_words(armor, field, protected)
        decision.quote(
            f"A hit deals {decision.name(target)} {through} ({means.damage} less {armor} {cover})",
            damage=means.damage,
            armor=armor,
            secret=state.roster[target].npc,
        )
