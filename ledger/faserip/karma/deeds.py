"""Karma for keeping up appearances, charity and crimes (K7-K11, K13, K14)."""

from typing import Annotated, Literal

from ledger.advice import TO_FILL, advise, suggest
from ledger.errors import Refusal
from ledger.faserip.conditions import check_can_act
from ledger.faserip.fields import check_not_given, check_only
from ledger.faserip.karma.awards import Rewarding
from ledger.faserip.karma.charity import (
    CHARITY,
    WeeklyDeedDone,
    charity_done,
    charity_roll,
    charity_worth,
    check_week,
)
from ledger.faserip.karma.ethos import RULINGS, Rulings, gain_or_loss, keep_as_house_rules, read_rulings
from ledger.faserip.payments import lose
from ledger.faserip.prices import share_of
from ledger.faserip.rolls.actions import IntensityOpt
from ledger.faserip.rolls.feats import Rolling, make_roll
from ledger.faserip.rolls.intensity import need_for_feat
from ledger.faserip.rolls.shifts import ColumnsOpt, TalentOpt, column_for
from ledger.faserip.state import POPULARITY, Faserip, RollStakes
from ledger.grammar import Amount, Label, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.names import listed, pick
from ledger.spans import say, term

Role = Literal["stop", "arrest", "commit", "allow", "escape"]
ROLE_PHRASES = {
    "stop": "stopped",
    "arrest": "arrest for",
    "commit": "committed",
    "allow": "allowed",
    "escape": "escape from",
}


def deed_kinds(state: Faserip) -> list[str]:
    crimes = state.family("crimes")
    rescue = ["rescue"] if "imperilment" in crimes else []
    return [*state.family("deeds"), *CHARITY, "inverse-popularity", *crimes, *rescue]


class Deed(Rewarding, Rolling):
    """Give or take Karma for a deed or a crime, by the table in the rules.

    KIND is dependable, commitment, in-character, hilarity, donation, good-deed, appearance, inverse-popularity,
    rescue, or a crime such as robbery or violent-crime.
    """

    verb = "deed"
    requested_as = "the deed {kind}"
    example = "deed Ada robbery --role arrest"
    exclusive = (("split", "each"), ("gain", "loss"))

    kind: Annotated[Label, arg("KIND", refers="deed"), Wording("Deed")]
    role: Annotated[Role | None, opt("The part played in a crime. Default: stop.")] = None
    count: Annotated[Amount | None, opt("How many were in peril, or how many crimes or areas.", "N")] = None
    value: Annotated[Label | None, opt("What the property was worth.", "RANK", refers="rank")] = None
    failed: Annotated[bool, opt("The character fell short, and loses."), Wording("Fell short")] = False
    trait: Annotated[
        Label | None,
        opt("What a good deed rolls.", "TRAIT", refers="trait"),
        Wording("Trait to roll", usual=True),
    ] = None
    vs: Annotated[IntensityOpt, Wording("Intensity", usual=True)] = None
    cs: ColumnsOpt = 0
    talent: TalentOpt = None
    gain: Annotated[bool, opt("The crime is a gain, whatever the ethos.")] = False
    loss: Annotated[bool, opt("The crime is a loss, whatever the ethos.")] = False
    ruling: Annotated[
        Rulings, opt("What it is for an ethos that the rules leave open.", RULINGS, many=True)
    ] = ()
    house_rule: Annotated[Rulings, opt("The same, kept for this role from now on.", RULINGS, many=True)] = ()

    def decide(self, decision: Decision[Faserip]) -> None:
        kind = pick(self.kind, deed_kinds(decision.state), "deed", "kind", whole=True)
        if kind in decision.state.family("deeds"):
            settle = self._listed_deed
        elif kind in CHARITY:
            settle = self._charity
        elif kind == "inverse-popularity":
            settle = self._inverse
        else:
            settle = self._crime
            keep_as_house_rules(decision, self.role or "stop", read_rulings(self.house_rule, "house_rule"))
        for who in self.who:
            with decision.separately():
                settle(decision, who, kind)

    def _check_fields(self, kind: str, *allowed: str) -> None:
        check_only(self, ("kind", *allowed), f'"{kind}"')

    def _lose(self, decision: Decision[Faserip], who: str, due: int, reason: str) -> None:
        lose(decision, who, due // len(self.who) if self.split else due, "deed", reason, self.for_session)

    def _listed_deed(self, decision: Decision[Faserip], who: str, kind: str) -> None:
        state = decision.state
        gain, loss, weekly, forfeits, by_count = (
            state.rules.get(f"deeds.{kind}.{column}", 0)
            for column in ("gain", "loss", "weekly", "forfeits", "by_count")
        )
        self._check_fields(
            kind,
            "failed" if loss else "",
            "role" if forfeits and self.role == "commit" else "",
            "count" if by_count else "",
        )
        count, reason = self.count or 1, f"{kind} x{self.count}" if self.count else kind
        if forfeits and state.heroes[who].ethos == "evil" and state.rules["karma.evil_forfeits_nothing"]:
            decision.gain(who, 0, "deed", f"{kind}, which costs the evil nothing")
        elif forfeits:
            lose(decision, who, None, "deed", kind, self.for_session)
        elif self.failed or (loss and not gain):
            self._lose(decision, who, loss * count, f"{reason}, failed" if gain else reason)
        else:
            if weekly:
                check_week(decision, who, kind)
                decision.emit(WeeklyDeedDone(who=who, deed=kind))
            self.reward(decision, who, gain * count, "deed", reason)

    def _charity(self, decision: Decision[Faserip], who: str, kind: str) -> None:
        terms = {"donation": ["vs"], "good-deed": ["trait", "vs"], "appearance": []}[kind]
        self._check_fields(kind, *terms, "cs", "talent")
        state = decision.state
        if not (trait := charity_roll(decision, who, kind, self.trait, self.vs)):
            check_not_given(self, ("cs", "talent"), f'"{kind}" without a roll')
            charity_done(decision, who, self._stakes(decision, who, kind, ""))
            return
        check_can_act(state, who)
        column = column_for(state, who, trait, cs=self.cs, talent=self.talent)
        need = need_for_feat(state, who, column.rank, self.vs) if self.vs else "red"
        stakes = self._stakes(decision, who, kind, need)
        gain = share_of(state, who, "gain", stakes.amount).amount
        decision.quote(say(term(kind), f" would gain {gain} Karma"), gain=gain)
        make_roll(decision, who, trait, column, need, self.boost(decision), stakes)

    def _stakes(self, decision: Decision[Faserip], who: str, kind: str, need: str) -> RollStakes:
        worth = charity_worth(decision.state, who, kind, self.vs, need)
        return RollStakes("deed", kind, self.share(decision, worth), session=self.for_session)

    def _inverse(self, decision: Decision[Faserip], who: str, kind: str) -> None:
        self._check_fields(kind)
        hero = decision.state.heroes[who]
        score = hero.traits[POPULARITY]
        if not ((hero.ethos == "good" and score < 0) or (hero.ethos == "evil" and score > 0)):
            penalty = suggest("penalize", who=(decision.state.named(who),), amount=TO_FILL, reason=TO_FILL)
            raise decision.state.refusal(
                who,
                f"is {hero.ethos}, with Popularity {score}. Inverse Popularity is for a good "
                "character below zero, or an evil one above.",
                advise("Anything else is a penalty", penalty.labelled("Penalize")),
                field="kind",
            )
        lose(decision, who, abs(score), "deed", kind, self.for_session)

    def _crime(self, decision: Decision[Faserip], who: str, kind: str) -> None:
        state, role = decision.state, self.role or "stop"
        crime = "imperilment" if kind == "rescue" and kind not in state.family("crimes") else kind
        self._check_fields(
            kind,
            *("count", "gain", "loss", "ruling", "house_rule"),
            "value" if state.rules.get(f"crimes.{crime}.by_value") else "",
            "role" if crime == kind or role == "stop" else "",
        )
        if role not in (roles := state.rules["karma.roles"]):
            raise Refusal(
                f'These rules have no role "{role}".', f"Choose {listed(roles, 'or')}.", field="role"
            )
        reason = kind if crime != kind else f"{ROLE_PHRASES[role]} {kind}"
        if self.count:
            reason += f" x{self.count}"
        if self._way(state, who, role, rescue=crime == "imperilment" and role == "stop") == "loss":
            self._lose(decision, who, self._worth(state, crime, role), reason)
            return
        if (
            state.heroes[who].ethos == "evil"
            and role == "commit"
            and state.rules["karma.evil_gains_as_stopping"]
        ):
            role = "stop"
        self.reward(decision, who, self._worth(state, crime, role), "deed", reason)

    def _way(self, state: Faserip, who: str, role: str, rescue: bool) -> str:
        """Whether the crime is a "gain" or a "loss" for the character."""
        if self.gain or self.loss:
            return "gain" if self.gain else "loss"
        if rescue and state.heroes[who].ethos != "evil" and state.rules["karma.rescue_gains"]:
            return "gain"
        return gain_or_loss(state, who, role, self.who, self.ruling, self.house_rule)

    def _worth(self, state: Faserip, crime: str, role: str) -> int:
        count = self.count or 1
        fixed: int | None = state.rules.get(f"crimes.{crime}.{role}")
        if fixed is not None:
            return fixed * count
        whole: int = (
            max(state.rules.get(f"crimes.{crime}.worth", 0), state.ladder.number(self.value or "0")) * count
        )
        most: int = state.rules.get(f"crimes.{crime}.most") or whole
        return min(whole, most) * state.number(f"shares.{role}") // 100
