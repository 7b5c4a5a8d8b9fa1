"""Damage, healing, and the Judge's word on a character's condition (H1, H5, H6, H10, J2, J4)."""

from typing import Annotated, Literal, Self, cast

from pydantic import Field, PlainValidator, TypeAdapter

from ledger.advice import advise, retry, suggest
from ledger.command import Command, Past
from ledger.common.clock import parse_duration
from ledger.errors import Refusal
from ledger.faserip.conditions import check_alive
from ledger.faserip.forms import KILL, SLAM, STUN, read_kind
from ledger.faserip.health.checks import Deferral, may_declare
from ledger.faserip.health.dying import (
    MentalOpt,
    raise_from_the_dead,
    regain_rank,
    stop_dying,
    targets_mind,
    wake,
)
from ledger.faserip.health.harm import Blow, protection_against, take_blow
from ledger.faserip.health.wounds import Died, DyingBegan, HealthRegained, KnockedOut
from ledger.faserip.ranks import is_rank, named_rank
from ledger.faserip.rolls.feats import Rolling
from ledger.faserip.state import DEAD, DYING, WELL, Faserip
from ledger.grammar import Amount, Count, Label, WhoArg, Wording, arg, opt, ungrouped
from ledger.model.decision import Decision
from ledger.names import pick, same
from ledger.spans import FieldName, say

Ranks = Annotated[int, Field(ge=1, le=17)]
_COUNT = TypeAdapter(Count)


def _number_or_rank(value: object) -> int | str:
    if isinstance(value, str) and is_rank(value) and not ungrouped(value).strip().isdecimal():
        return value
    return _COUNT.validate_python(value)


class Damage(Rolling):
    """Take Health. At zero comes a Kill check: a d100, then a d10 for the turns unconscious."""

    verb = "damage"
    requested_as = "{amount} damage to be recorded"
    section = "Health"
    example = "damage Ada 30 --armor Gd"
    exclusive = (("kill", "stun", "slam"),)

    who: WhoArg
    amount: Annotated[
        int | str, PlainValidator(_number_or_rank, json_schema_input_type=Count | str), arg("N|RANK")
    ]
    mental: MentalOpt = False
    edged: Annotated[bool, opt("Edged or shooting damage, which some rules make deadlier.")] = False
    armor: Annotated[Label | None, opt("Subtract this number first.", "RANK|POWER", refers="power")] = None
    kind: Annotated[
        Label | None,
        opt("A form, or a word such as fire. The sheet's protection against it counts as armor.", "KIND"),
        Wording("Kind of damage", example="fire"),
    ] = None
    kill: Annotated[bool, opt("A Kill result: a Kill check at any Health.")] = False
    stun: Annotated[bool, opt("A Stun result: an Endurance roll to stay awake.")] = False
    ranks: Annotated[
        Ranks | None, opt("Also take Endurance ranks, as poison does. The amount may then be 0.", "N")
    ] = None
    slam: Annotated[bool, opt("A Slam result: an Endurance roll to stay put.")] = False
    defer: Annotated[
        bool,
        opt("Leave a hero's check due, so that Karma can be declared for it."),
        Wording("Let the hero resist"),
    ] = False

    def resolved(self, history: Past, today: str) -> Self:
        amount = self._amount(cast(Faserip, history.state))
        return super().resolved(history, today).model_copy(update={"amount": amount})

    def _amount(self, state: Faserip) -> int:
        return self.amount if isinstance(self.amount, int) else state.ladder.number(self.amount)

    def decide(self, decision: Decision[Faserip]) -> None:
        state = decision.state
        if not (self._amount(state) or self.ranks):
            raise Refusal(say(FieldName("amount"), " must be at least 1, not 0."))
        # Those whose checks may wait come last, or they would take the faces that were meant for the others.
        for who in sorted(self.who, key=lambda it: self.defer and not self.karma and may_declare(state, it)):
            with decision.separately():
                self._damage_one(decision, who, targets_mind(state, self.mental))

    def _damage_one(self, decision: Decision[Faserip], who: str, mental: bool) -> None:
        state = decision.state
        check_alive(state, who, mental)
        given = [name for name in (KILL, STUN, SLAM, "ranks") if getattr(self, name)]
        if given and mental and state.word("health.mental") == "sanity":
            raise Refusal(
                "Where mental Health is sanity, it has no checks or ranks.",
                advise("Deal the damage alone", retry(**dict.fromkeys(given)).labelled("Damage only")),
                field=given[0],
            )
        result = next((name for name in given if name != "ranks"), "")
        kinds = (read_kind(state, self.kind or ""), "mental" if self.mental else "")
        armor, protection = self._armor(decision, who), protection_against(state.heroes[who], *kinds)
        blow = Blow(self._amount(state), armor, result, self.edged, mental, self.ranks or 0)
        if protection > armor:
            blow = blow._replace(armor=protection, protected=True)
        deferral = Deferral.UNLESS_GIVEN if self.defer else Deferral.NEVER
        take_blow(decision, who, blow, lambda: self.boost(decision), deferral)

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
                say("Give ", FieldName("armor"), " a rank or a number."),
                field="armor",
            )
        return hero.traits[pick(self.armor, hero.powers, f"rank, or power of {decision.name(who)}'s,")]


class Heal(Rolling):
    """Restore Health, in full if no number is given, and wake the unconscious.

    On the dying it is `aid`.
    """

    verb = "heal"
    requested_as = "healing"
    section = "Health"
    example = "heal Ada 20"

    who: WhoArg
    amount: Annotated[Amount | None, arg("N")] = None
    ranks: Annotated[
        Ranks | None, opt("Restore lost Endurance ranks. Without an amount, only those.", "N")
    ] = None
    mental: MentalOpt = False

    def decide(self, decision: Decision[Faserip]) -> None:
        mental = targets_mind(decision.state, self.mental)
        for who in self.who:
            check_alive(decision.state, who, mental)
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
            )

    def _restore_health(self, decision: Decision[Faserip], who: str, mental: bool) -> None:
        hero = decision.state.heroes[who]
        most = self.amount or hero.maximum(mental)
        decision.emit(HealthRegained.up_to(most, decision.state, who, mental))
        if hero.track(mental).condition != WELL:
            wake(decision, who, mental)


class Condition(Command):
    """Set a character's condition by the Judge's word, without dice."""

    verb = "condition"
    caption = "Set a condition"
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
            )
        for who in self.who:
            if decision.state.heroes[who].status != self.condition or self.condition == "unconscious":
                self._declare(decision, who)
        if not decision.events:
            name = decision.state.named(self.who[0])
            raise decision.state.refusal(
                self.who[0],
                f"is already {self.condition}.",
                advise("The sheet has the details", suggest("show", name=name).labelled("See the sheet")),
                field="condition",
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
