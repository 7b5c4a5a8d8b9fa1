"""Damage, healing, and the Judge's word on a character's condition (H1, H5, H6, H10, J2, J4)."""

from typing import Annotated, Literal

from pydantic import Field

from ledger.advice import FieldName, advise, retry, suggest
from ledger.command import Command
from ledger.common.clock import parse_duration
from ledger.errors import Refusal
from ledger.faserip.conditions import remedy
from ledger.faserip.health.dying import (
    MentalOpt,
    kill_check,
    knock_out,
    lose_rank,
    raise_from_the_dead,
    regain_rank,
    stop_dying,
    targets_mind,
    wake,
)
from ledger.faserip.health.wounds import (
    DamageTaken,
    Died,
    DyingBegan,
    HealthRegained,
    KnockedOut,
    RankLost,
    WentInsane,
)
from ledger.faserip.ranks import named_rank
from ledger.faserip.rolls.feats import Outcome, Rolling, consequence, make_roll
from ledger.faserip.rolls.shifts import column_for
from ledger.faserip.state import DEAD, DYING, WELL, Faserip, RollStakes, stamina
from ledger.grammar import Amount, Count, Label, WhoArg, arg, opt
from ledger.model.decision import Decision
from ledger.names import pick, same

Ranks = Annotated[int, Field(ge=1, le=17)]


def _check_alive(decision: Decision[Faserip], who: str, mental: bool) -> None:
    hero = decision.state.heroes[who]
    if DEAD in (hero.body.condition, hero.track(mental).condition):
        raise Refusal(
            f"{decision.name(who)} is {hero.status}.",
            remedy(decision.state, who),
            about=[decision.state.named(who)],
        )


@consequence("Stun check")
def _stun_rolled(decision: Decision[Faserip], outcome: Outcome) -> None:
    if outcome.color in ("white", "green"):
        turns = decision.roll(10, "turns stunned", outcome.who) if outcome.color == "white" else 1
        knock_out(decision, outcome.who, outcome.stakes.mental, turns)


class Damage(Rolling):
    """Take Health. At zero comes a Kill check: a d100, then a d10 for the turns unconscious."""

    verb = "damage"
    requested_as = "{amount:,} damage to be recorded"
    section = "Health"
    example = "damage Ada 30 --armor Gd"
    exclusive = (("kill", "stun"),)

    who: WhoArg
    amount: Annotated[Count, arg("N")]
    mental: MentalOpt = False
    edged: Annotated[bool, opt("Edged or shooting damage, which some rules make deadlier.")] = False
    armor: Annotated[Label | None, opt("Subtract this number first.", "RANK|POWER", refers="power")] = None
    kill: Annotated[bool, opt("A Kill result: a Kill check at any Health.")] = False
    stun: Annotated[bool, opt("A Stun result: an Endurance roll to stay awake.")] = False
    ranks: Annotated[
        Ranks | None, opt("Also take Endurance ranks, as poison does. N may then be 0.", "N")
    ] = None

    def decide(self, decision: Decision[Faserip]) -> None:
        if not (self.amount or self.ranks):
            raise Refusal((FieldName("amount"), " must be at least 1, not 0."))
        for who in self.who:
            with decision.separately():
                self._damage_one(decision, who, targets_mind(decision.state, self.mental))

    def _damage_one(self, decision: Decision[Faserip], who: str, mental: bool) -> None:
        _check_alive(decision, who, mental)
        track = decision.state.heroes[who].track(mental)
        sanity = mental and decision.state.word("health.mental") == "sanity"
        if sanity and (self.kill or self.stun or self.ranks):
            given = [name for name in ("kill", "stun", "ranks") if getattr(self, name)]
            raise Refusal(
                "Where mental Health is sanity, it has no checks or ranks.",
                advise("Deal the damage alone", retry(**dict.fromkeys(given)).labelled("Damage only")),
                field=given[0],
            )
        was_down, armor = not track.points, self._armor(decision, who)
        if self.amount:
            self._take_health(decision, who, mental, armor)
            if armor >= self.amount:
                return
        for _ in range(self.ranks or 0):
            if track.condition != DEAD:
                lose_rank(decision, who, mental)
        if sanity:
            if not track.points and track.condition == WELL:
                decision.emit(WentInsane(who=who, mental=True))
        elif self.amount and track.condition not in (DEAD, DYING):
            self._roll_checks(decision, who, mental, was_down)

    def _armor(self, decision: Decision[Faserip], who: str) -> int:
        hero = decision.state.heroes[who]
        if not self.armor:
            return 0
        if not same(self.armor, hero.powers) and (
            self.armor[0].isdecimal() or named_rank(self.armor) is not None
        ):
            return decision.state.ladder.number(self.armor)
        if not hero.powers:
            raise Refusal(
                f'"{self.armor}" is not a rank, and {decision.name(who)} has no powers.',
                ("Give ", FieldName("armor"), " a rank or a number."),
                field="armor",
                about=[decision.state.named(who)],
            )
        return hero.traits[pick(self.armor, hero.powers, f"rank, or power of {decision.name(who)}'s,")]

    def _take_health(self, decision: Decision[Faserip], who: str, mental: bool, armor: int) -> None:
        hero = decision.state.heroes[who]
        track, through = hero.track(mental), max(0, self.amount - armor)
        below = through and not track.points and _has_negative_health(decision, mental)
        negative = min(through, hero.maximum() - track.negative_lost) if below else 0
        points = min(through, track.points)
        decision.emit(
            DamageTaken(
                who=who, mental=mental, damage=self.amount, armor=armor, points=points, negative=negative
            )
        )
        if below and track.negative_lost >= hero.maximum():
            decision.emit(RankLost(who=who, rank=decision.state.ladder.of(0).name, number=0))
            decision.emit(Died(who=who))

    def _roll_checks(self, decision: Decision[Faserip], who: str, mental: bool, was_down: bool) -> None:
        track, boost = decision.state.heroes[who].track(mental), self.boost(decision)
        checks_at_zero = not (track.points or (was_down and _has_negative_health(decision, mental)))
        if decision.state.roster[who].minion and not track.points:
            checks_at_zero = False
            if not was_down:
                was_down = True
                decision.emit(KnockedOut(who=who, mental=mental))
        if self.kill or checks_at_zero:
            kill_check(
                decision, who, mental, boost, "struck" if was_down or track.points else "dropped", self.edged
            )
        elif self.stun and track.points:
            column = column_for(decision.state, who, stamina(mental), check=True)
            make_roll(
                decision,
                who,
                stamina(mental),
                column,
                "yellow",
                boost,
                RollStakes("Stun check", mental=mental),
            )


def _has_negative_health(decision: Decision[Faserip], mental: bool) -> bool:
    return not mental and decision.state.word("health.when_down") == "negative-health"


class Heal(Rolling):
    """Restore Health, in full if no number is given, and wake the unconscious. On the dying it is `aid`."""

    verb = "heal"
    requested_as = "healing"
    section = "Health"
    example = "heal Ada 20"

    who: WhoArg
    amount: Annotated[Amount | None, arg("N")] = None
    ranks: Annotated[Ranks | None, opt("Restore lost Endurance ranks. Without N, only those.", "N")] = None
    mental: MentalOpt = False

    def decide(self, decision: Decision[Faserip]) -> None:
        mental = targets_mind(decision.state, self.mental)
        for who in self.who:
            _check_alive(decision, who, mental)
            track = decision.state.heroes[who].track(mental)
            dying = track.condition == DYING
            for _ in range(self.ranks or 0):
                if track.lowered is not None:
                    regain_rank(decision, who, mental)
            if dying:
                stop_dying(decision, who, mental, self.boost(decision))
            elif self.amount or not self.ranks:
                self._restore_health(decision, who, mental)
        if not decision.events:
            raise Refusal(
                "No Endurance rank has been lost.",
                advise("Restore Health instead", retry(ranks=None).labelled("Restore Health")),
                field="ranks",
                about=map(decision.state.named, self.who),
            )

    def _restore_health(self, decision: Decision[Faserip], who: str, mental: bool) -> None:
        hero = decision.state.heroes[who]
        track, most = hero.track(mental), self.amount or hero.maximum(mental)
        points = max(0, min(most, hero.maximum(mental) - track.points))
        decision.emit(
            HealthRegained(who=who, mental=mental, points=points, negative=min(most, track.negative_lost))
        )
        if track.condition != WELL:
            wake(decision, who, mental)


class Condition(Command):
    """Set a character's condition by the Judge's word, without dice."""

    verb = "condition"
    section = "Health"
    example = 'condition Ada unconscious --lasts "3 turns"'

    who: WhoArg
    condition: Annotated[Literal["conscious", "unconscious", "dying", "dead"], arg()]
    lasts: Annotated[Label | None, opt("How long the character stays unconscious.", '"3 turns"')] = None

    def decide(self, decision: Decision[Faserip]) -> None:
        if self.lasts and self.condition != "unconscious":
            raise Refusal(
                "Only unconsciousness ends by itself.",
                advise("Give no duration", retry(lasts=None).labelled("Without a duration")),
                field="lasts",
            )
        for who in self.who:
            if decision.state.heroes[who].status != self.condition or self.condition == "unconscious":
                self._declare(decision, who)
        if not decision.events:
            name = decision.state.named(self.who[0])
            raise Refusal(
                f"{name.name} is already {self.condition}.",
                advise("The sheet has the details", suggest("show", name=name).labelled("See the sheet")),
                field="condition",
                about=[name],
            )

    def _declare(self, decision: Decision[Faserip], who: str) -> None:
        hero = decision.state.heroes[who]
        if self.condition == "dead":
            decision.emit(Died(who=who))
            return
        tracks = (False, True) if self.condition == "conscious" else (False,)
        for mental in tracks:
            if hero.track(mental).condition == DEAD:
                raise_from_the_dead(decision, who, mental)
            if self.condition == "conscious" and hero.track(mental).condition != WELL:
                wake(decision, who, mental)
        if self.condition == "dying":
            decision.emit(DyingBegan(who=who))
        elif self.condition == "unconscious":
            seconds = parse_duration(decision.state, self.lasts) if self.lasts else None
            decision.emit(KnockedOut(who=who, seconds=seconds, turn=decision.state.number("clock.turn")))
