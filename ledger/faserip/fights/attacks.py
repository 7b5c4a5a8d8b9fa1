"""`attack`: the roll, the damage and the target's check, in one entry (F3)."""

from contextlib import suppress
from dataclasses import fields, replace
from typing import Annotated, Self, cast

from pydantic import Field

from ledger.advice import TO_FILL, advise, retry
from ledger.audience import EVERYONE, Audience
from ledger.command import FollowUp, Past
from ledger.errors import Refusal
from ledger.faserip.conditions import check_can_act, check_in_play
from ledger.faserip.fields import check_not_given
from ledger.faserip.fight_state import AttackTerms
from ledger.faserip.fights.blows import AttackInterrupted, squeeze
from ledger.faserip.fights.hitting import after_stunt, announce, columns_to_hit, hit, hit_with_stunt
from ledger.faserip.fights.holds import squeezes
from ledger.faserip.fights.means import Means, attack_meant, means_of
from ledger.faserip.fights.pulling import check_pull
from ledger.faserip.fights.secrecy import RevealOpt
from ledger.faserip.fights.targets import check_reach, check_targets, each_named, still_targets, target_among
from ledger.faserip.health.checks import Deferral
from ledger.faserip.rolls.actions import Color
from ledger.faserip.rolls.declaring import Declaring
from ledger.faserip.rolls.feats import ASK
from ledger.faserip.rolls.shifts import ColumnsOpt, TalentOpt, column_for
from ledger.faserip.rolls.stunts import pay_for_attempt, roll_stunt
from ledger.faserip.state import ATTACKS, Faserip
from ledger.grammar import Label, Who, WhoArg, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.model.resolver import NameResolver
from ledger.names import key

_OF_THE_ROLL = ("cs", "need", "pull", "talent")


class Attack(FollowUp, Declaring):
    """Roll an attack, deal its damage less each target's armor, and make each target's check.

    ATTACK is one on the sheet, or a stunt: the first if none is named, or else bare hands. A stunt that is not
    mastered is paid for and rolled first, and --karma is for that roll. Several TARGETS take one roll. A group
    attacks one by one, and as a target it means its first member who is still up, unless the attack covers an
    area. The dice are, for each attacker, the stunt, the attack, then each target's check and any d10. A hero who
    has Karma to declare makes that check with `resist`.
    """

    verb = "attack"
    section = "Fights"
    example = "attack Ada Siren"
    player_options = ("karma", "pool", "form", "cs", "need", "pull", "talent", "use")

    who: WhoArg
    target: Annotated[Who, Field(min_length=1), arg("TARGETS", refers="who"), Wording("Target")]
    attack: Annotated[str, arg("ATTACK", refers="means")] = ""
    form: Annotated[
        str, opt("The form of the attack.", "FORM", flag="--as", refers="attack"), Wording("Kind of attack")
    ] = ""
    damage: Annotated[Label | None, opt("What a hit deals.", "RANK|TRAIT", refers="rank")] = None
    area: Annotated[
        bool,
        opt("It strikes every target, and all of a group, on an unshifted roll."),
        Wording("Covers an area"),
    ] = False
    mental: Annotated[bool, opt("It ignores body armor, and takes any mental Health.")] = False
    resisted_by: Annotated[
        str, opt("There is no roll to hit: each target rolls this ability.", "TRAIT", refers="ability")
    ] = ""
    cs: ColumnsOpt = 0
    need: Annotated[
        Color | None, opt("The color that Karma buys, and below which it misses."), Wording("Needs")
    ] = None
    pull: Annotated[
        Color | None,
        opt("Pull the blow: the best color that counts, if it cannot kill."),
        Wording("Pull it to"),
    ] = None
    talent: TalentOpt = None
    reveal: RevealOpt = False
    # Set where the targets were given as a group's name, which is stored as its members.
    first: Annotated[bool, opt("")] = False
    # Those of several targets who were given by their group's name, which reveals nobody.
    grouped: Annotated[Who, opt("", "WHO", refers="who")] = ()

    def resolved(self, history: Past, today: str) -> Self:
        stored = super().resolved(history, today)
        read = self.with_groups_read(history.resolver)
        return stored if read is self else super(Attack, read).resolved(history, today)

    def with_groups_read(self, resolver: NameResolver) -> Self:
        state, named = cast(Faserip, resolver.state), resolver.who(self.target)
        if self.first or len(named) == 1:
            return self
        area = self._covers_area(state, resolver.who(self.who)[0])
        if not area and len(self.target) == 1 and key(self.target[0]) != "party":
            return self.model_copy(update={"first": True})
        if not (area or state.rules["targets.each"]):
            return self
        targets = each_named(state, resolver, self.target, area)
        singly = {alone[0] for text in self.target if len(alone := resolver.who((text,))) == 1}
        grouped = tuple(who for who in targets if who not in singly and state.roster[who].npc)
        return self.model_copy(update={"target": targets, "grouped": self.grouped or grouped})

    def _covers_area(self, state: Faserip, who: str) -> bool:
        # What is wrong with the attack is said when it is made.
        with suppress(Refusal):
            return attack_meant(state, who, self._terms())[1].area
        return self.area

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
        state, terms = decision.state, self._terms()
        attackers = self._attackers(state)
        each = self._strikes_each(decision, attackers[0])
        check_targets(state, self.who, self.target, each)
        for place, who in enumerate(attackers, 1):
            if not (one := target_among(state, terms.target)) and not each:
                return
            targets = terms.target if each or not one else (one,)
            standing = {target for target in targets if state.is_up(target)}
            with decision.separately():
                self._attack(decision, who, replace(terms, target=targets, first=False))
            if each and not (terms := replace(terms, target=still_targets(state, targets, standing))).target:
                return
            held = (state.heroes[target].due or state.heroes[target].open_roll for target in targets)
            if state.heroes[who].open_roll or any(held):
                if rest := tuple(attackers[place:]):
                    decision.emit(AttackInterrupted(attackers=rest, terms=terms, entry=decision.number))
                return

    def _strikes_each(self, decision: Decision[Faserip], who: str) -> bool:
        if self.first or len(self.target) == 1:
            return False
        # Release 1.1.0 stored a group as it did several names.
        by_rule = decision.state.rules["targets.each"] and decision.release != "1.1.0"
        return by_rule or self._covers_area(decision.state, who)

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
            check_can_act(state, self.who[0], ATTACKS)
        return able

    def _attack(self, decision: Decision[Faserip], who: str, terms: AttackTerms) -> None:
        state = decision.state
        means = means_of(state, who, terms)
        check_reach(state, means, terms.target)
        if (
            len(terms.target) == 1
            and not means.resisted_by
            and squeezes(state, who, terms.target[0], means.form)
        ):
            if len(self.who) == 1:
                check_not_given(self, (*_OF_THE_ROLL, "pool", "karma", "use"), "A squeeze")
            squeeze(decision, who, terms.target[0], self._deferral(), self.at_once)
            return
        tries = bool(means.stunt) and not state.heroes[who].stunts[means.stunt].mastered
        self._check_options(state, means, tries)
        if tries:
            pay_for_attempt(decision, who, means.stunt, self.pool, "attack")
        bought, damage = self.buy_uses(decision, who, means.stunt if tries else means.trait, means.damage)
        means = means._replace(damage=damage)
        announce(decision, who, means, terms)
        # A group cannot decide after each die.
        boost = self.boost(decision)._replace(at_once=self.at_once or len(self.who) > 1)
        if not tries:
            hit(decision, who, means, terms, bought, boost, self._deferral())
            return
        if not means.resisted_by:
            # Whatever would refuse the second roll must do so before the first.
            columns_to_hit(state, who, means, terms)
        column, rest = column_for(state, who, means.stunt, others=bought), after_stunt(terms, means)
        outcome = roll_stunt(decision, who, means.stunt, column, boost, attack=rest)
        if outcome and outcome.success:
            hit_with_stunt(decision, who, rest, self._deferral())

    def _check_options(self, state: Faserip, means: Means, tries: bool) -> None:
        """Karma and uses go on the roll of a stunt that it `tries`, even if none is made to hit."""
        if means.resisted_by:
            unused = _OF_THE_ROLL if tries else (*_OF_THE_ROLL, "karma", "pool", "use")
            check_not_given(self, unused, "An attack with no roll to hit")
        elif self.pull:
            check_pull(state, means.form, self.pull, self.need)

    def _deferral(self) -> Deferral:
        if self.at_once:
            return Deferral.NEVER
        return Deferral.ALWAYS if len(self.who) > 1 else Deferral.UNLESS_GIVEN
