"""`attack`: the roll, the damage and the target's check, in one entry (F3)."""

from dataclasses import fields
from typing import Annotated, Self, cast

from pydantic import Field

from ledger.advice import TO_FILL, advise, retry
from ledger.audience import EVERYONE, Audience
from ledger.command import FollowUp, Past
from ledger.errors import Refusal
from ledger.faserip.conditions import check_alive, check_conscious, check_in_play
from ledger.faserip.fields import check_not_given
from ledger.faserip.fight_state import ATTACK, AttackTerms
from ledger.faserip.fights.armor import cover_against
from ledger.faserip.fights.blows import AttackInterrupted, AttackMade, land, squeeze
from ledger.faserip.fights.defenses import dodge_against
from ledger.faserip.fights.evasions import take_openings
from ledger.faserip.fights.holds import squeezes
from ledger.faserip.fights.joining import engage
from ledger.faserip.fights.means import Means, means_of
from ledger.faserip.fights.secrecy import RevealOpt
from ledger.faserip.forms import color_to_hit
from ledger.faserip.health.checks import Deferral
from ledger.faserip.ranks import COLORS
from ledger.faserip.rolls.actions import Color
from ledger.faserip.rolls.declaring import Declaring
from ledger.faserip.rolls.feats import ASK, make_roll, settle
from ledger.faserip.rolls.shifts import ColumnsOpt, TalentOpt, column_for
from ledger.faserip.state import ATTACKS, Faserip, RollStakes
from ledger.grammar import Label, Who, WhoArg, Wording, arg, opt
from ledger.model.decision import Decision


class Attack(FollowUp, Declaring):
    """Roll an attack, deal its damage less the target's armor, and make the target's check.

    ATTACK is one on the sheet: the first if none is named, or else bare hands. A group attacks one by one, and
    as TARGET it means its first member who is still up. The dice are, for each attacker, the attack, the target's
    check, then any d10. A hero who has Karma to declare makes that check with `resist`.
    """

    verb = "attack"
    section = "Fights"
    example = "attack Ada Siren"
    player_options = ("karma", "pool", "form", "cs", "need", "talent", "use")

    who: WhoArg
    target: Annotated[Who, Field(min_length=1), arg("TARGET", refers="who")]
    attack: Annotated[str, arg("ATTACK", refers="means")] = ""
    form: Annotated[
        str, opt("The form of the attack.", "FORM", flag="--as", refers="attack"), Wording("Kind of attack")
    ] = ""
    damage: Annotated[Label | None, opt("What a hit deals.", "RANK|TRAIT", refers="rank")] = None
    cs: ColumnsOpt = 0
    need: Annotated[Color | None, opt("The color below which it misses."), Wording("Needs")] = None
    talent: TalentOpt = None
    reveal: RevealOpt = False

    def unattended(self, history: Past) -> Self:
        """Under any rules, it may come up kill or leave a check due."""
        return self.model_copy(update={"at_once": True})

    def audience_followed(self, history: Past) -> Audience:
        """It may be the rest of a group's attack that has stopped."""
        state = cast(Faserip, history.state)
        for rest in state.fight.unfinished if state.fight else ():
            if rest.at == state.clock and not set(rest.attackers).isdisjoint(self.who):
                return history.audience(history.entry(rest.entry))
        return EVERYONE

    def decide(self, decision: Decision[Faserip]) -> None:
        state = decision.state
        attackers = self._attackers(state)
        self._check_target(state)
        for place, who in enumerate(attackers, 1):
            if (target := target_among(state, self.target)) is None:
                return
            with decision.separately():
                self._attack(decision, who, target)
            if state.heroes[who].open_roll or state.heroes[target].due or state.heroes[target].open_roll:
                if rest := tuple(attackers[place:]):
                    decision.emit(
                        AttackInterrupted(attackers=rest, terms=self._terms(), entry=decision.number)
                    )
                return

    def _terms(self) -> AttackTerms:
        terms = {field.name: getattr(self, field.name) for field in fields(AttackTerms)}
        return AttackTerms(**terms)

    def _attackers(self, state: Faserip) -> list[str]:
        """Those of a group who cannot attack are passed over."""
        if len(self.who) > 1 and self.karma == ASK:
            raise Refusal(
                "A group cannot decide on Karma after each die.",
                advise("Name the most that each will pay", retry(karma=TO_FILL).labelled("Set a limit")),
                "Or let them attack one at a time.",
            )
        for who in self.who:
            check_in_play(state, who)
        able = [who for who in self.who if state.can_act(who, ATTACKS)]
        if not able:
            check_conscious(state, self.who[0], ATTACKS)
        return able

    def _check_target(self, state: Faserip) -> None:
        for who in self.target:
            check_in_play(state, who)
            if who in self.who:
                raise state.refusal(
                    who, "cannot be both attacker and target.", "Name someone else.", field="target"
                )
        if len(self.target) == 1:
            check_alive(state, self.target[0])
        elif target_among(state, self.target) is None:
            raise Refusal(
                "All of them are down.", "To strike one who is down, name that one.", field="target"
            )

    def _attack(self, decision: Decision[Faserip], who: str, target: str) -> None:
        state = decision.state
        means = means_of(state, who, self._terms())
        if squeezes(state, who, target, means.form):
            if len(self.who) == 1:
                check_not_given(self, ("karma", "pool", "cs", "need", "talent", "use"), "A squeeze")
            squeeze(decision, who, target, self._deferral(), self.at_once)
            return
        form, dodge = means.form, dodge_against(state, target, means.form)
        bought, damage = self.buy_uses(decision, who, means.trait, means.damage)
        means = means._replace(damage=damage)
        bought += take_openings(decision, who, [target])
        column = column_for(
            state, who, means.trait, cs=self.cs, form=form, talent=self.talent, others=[dodge, *bought]
        )
        engage(decision, who, target)
        decision.emit(AttackMade(who=who, target=target, form=form, name=means.name, damage=means.damage))
        _quote_the_hit(decision, target, means)
        need = max(color_to_hit(state, form), self.need or COLORS[0], key=COLORS.index)
        stakes = RollStakes(ATTACK, target, means.damage or 0, means.mental, kind=means.kind)
        # A group cannot decide after each die.
        boost = self.boost(decision)._replace(at_once=self.at_once or len(self.who) > 1)
        if outcome := make_roll(decision, who, means.trait, column, need, boost, stakes, form):
            land(decision, outcome, self._deferral(), self.at_once)
        elif self.at_once and (roll := state.open_attack(who)):
            settle(decision, who, roll, at_once=True)

    def _deferral(self) -> Deferral:
        if self.at_once:
            return Deferral.NEVER
        return Deferral.ALWAYS if len(self.who) > 1 else Deferral.UNLESS_GIVEN


def target_among(state: Faserip, named: tuple[str, ...]) -> str | None:
    """The first of several who is still up. One who is named alone can be struck while alive."""
    if len(named) == 1:
        return None if state.heroes[named[0]].status == "dead" else named[0]
    return next((who for who in named if state.is_up(who)), None)


def _quote_the_hit(decision: Decision[Faserip], target: str, means: Means) -> None:
    state = decision.state
    armor = cover_against(state, target, means.form, means.kind, means.mental).armor
    if means.damage and armor:
        through = max(0, means.damage - armor)
        decision.quote(
            f"A hit deals {decision.name(target)} {through} ({means.damage} less {armor} armor)",
            damage=means.damage,
            armor=armor,
            secret=state.roster[target].npc,
        )
