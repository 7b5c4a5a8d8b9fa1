"""Karma for keeping up appearances, charity and crimes (K7-K11)."""

from typing import Annotated, Literal

from ledger.advice import TO_FILL, FieldName, advise, retry, suggest
from ledger.common.clock import WEEK
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.faserip.conditions import check_conscious
from ledger.faserip.fields import check_not_given
from ledger.faserip.karma.awards import Rewarding
from ledger.faserip.payments import forfeit, lose
from ledger.faserip.rolls.actions import IntensityOpt, need_against
from ledger.faserip.rolls.feats import Outcome, Rolling, consequence, make_roll
from ledger.faserip.rolls.shifts import ColumnsOpt, TalentOpt, column_for
from ledger.faserip.state import POPULARITY, RESOURCES, Faserip, RollStakes
from ledger.faserip.traits import find_trait
from ledger.grammar import Amount, Label, arg, opt
from ledger.model.decision import Decision
from ledger.names import listed, pick

Role = Literal["stop", "arrest", "commit", "allow", "escape"]
CHARITY = ("donation", "good-deed", "appearance")
ROLE_PHRASES = {
    "stop": "stopped",
    "arrest": "arrest for",
    "commit": "committed",
    "allow": "allowed",
    "escape": "escape from",
}
_OPTIONAL = ("role", "count", "value", "failed", "trait", "vs", "cs", "talent", "gain", "loss")


def deed_kinds(state: Faserip) -> list[str]:
    crimes = state.family("crimes")
    rescue = ["rescue"] if "imperilment" in crimes else []
    return [
        *state.family("deeds"),
        *CHARITY,
        "inverse-popularity",
        *crimes,
        *rescue,
    ]


class WeeklyDeedDone(Personal):
    kind = "weekly_deed_done"

    deed: str

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].weekly[self.deed] = state.clock // WEEK


def _check_week(decision: Decision[Faserip], who: str, kind: str) -> None:
    week = decision.state.clock // WEEK
    if decision.state.heroes[who].weekly.get(kind) == week:
        raise Refusal(
            f'{decision.name(who)} has already gained for "{kind}" this game week.',
            f"The next begins on day {week * 7 + 8} of the game clock.",
            field="kind",
            about=[decision.state.named(who)],
        )


@consequence("deed")
def _deed_rolled(decision: Decision[Faserip], outcome: Outcome) -> None:
    if outcome.success:
        _charity_done(decision, outcome.who, outcome.stakes)


def _charity_done(decision: Decision[Faserip], who: str, stakes: RollStakes) -> None:
    if stakes.subject == "donation":
        decision.emit(WeeklyDeedDone(who=who, deed=stakes.subject))
    decision.gain(who, stakes.amount, "deed", stakes.subject, session=stakes.session)


class Deed(Rewarding, Rolling):
    """Give or take Karma for a deed or a crime, by the table in `rules`.

    KIND is dependable, commitment, in-character, hilarity, donation, good-deed, appearance, inverse-popularity,
    rescue, or a crime such as robbery or violent-crime.
    """

    verb = "deed"
    example = "deed Ada robbery --role arrest"
    exclusive = (("split", "each"), ("gain", "loss"))

    kind: Annotated[Label, arg("KIND", refers="deed")]
    role: Annotated[Role | None, opt("The part played in a crime. Default: stop.")] = None
    count: Annotated[Amount | None, opt("How many were in peril, or how many crimes.", "N")] = None
    value: Annotated[Label | None, opt("What the property was worth.", "RANK", refers="rank")] = None
    failed: Annotated[bool, opt("The character fell short, and loses.")] = False
    trait: Annotated[Label | None, opt("What a good deed rolls.", "TRAIT", refers="trait")] = None
    vs: IntensityOpt = None
    cs: ColumnsOpt = 0
    talent: TalentOpt = None
    gain: Annotated[bool, opt("The crime is a gain, whatever the ethos.")] = False
    loss: Annotated[bool, opt("The crime is a loss, whatever the ethos.")] = False

    def decide(self, decision: Decision[Faserip]) -> None:
        kind = pick(self.kind, deed_kinds(decision.state), "deed")
        if kind in decision.state.family("deeds"):
            settle = self._listed_deed
        elif kind in CHARITY:
            settle = self._charity
        elif kind == "inverse-popularity":
            settle = self._inverse
        else:
            settle = self._crime
        for who in self.who:
            with decision.separately():
                settle(decision, who, kind)

    def _check_fields(self, kind: str, *allowed: str) -> None:
        check_not_given(self, (name for name in _OPTIONAL if name not in allowed), f'"{kind}"')

    def _lose(self, decision: Decision[Faserip], who: str, due: int, reason: str) -> None:
        lose(decision, who, due // len(self.who) if self.split else due, "deed", reason, self.for_session)

    def _listed_deed(self, decision: Decision[Faserip], who: str, kind: str) -> None:
        gain, loss, weekly, forfeits = (
            decision.state.rules.get(f"deeds.{kind}.{it}", 0) for it in ("gain", "loss", "weekly", "forfeits")
        )
        self._check_fields(
            kind, "failed" if loss else "", "role" if forfeits and self.role == "commit" else ""
        )
        if forfeits:
            forfeit(decision, who, "deed", kind, self.for_session)
        elif self.failed or (loss and not gain):
            self._lose(decision, who, loss, f"{kind}, failed" if gain else kind)
        else:
            if weekly:
                _check_week(decision, who, kind)
                decision.emit(WeeklyDeedDone(who=who, deed=kind))
            self.reward(decision, who, gain, "deed", kind)

    def _charity(self, decision: Decision[Faserip], who: str, kind: str) -> None:
        terms = {"donation": ["vs"], "good-deed": ["trait", "vs"], "appearance": []}[kind]
        self._check_fields(kind, *terms, "cs", "talent")
        trait, worth = self._charity_terms(decision, who, kind)
        stakes = RollStakes("deed", kind, self.share(decision, worth), session=self.for_session)
        if not trait:
            check_not_given(self, ("cs", "talent"), f'"{kind}" without a roll')
            _charity_done(decision, who, stakes)
            return
        check_conscious(decision.state, who)
        column = column_for(decision.state, who, trait, cs=self.cs, talent=self.talent)
        need = need_against(column.rank, decision.state.ladder.column(self.vs)) if self.vs else "red"
        decision.quote(f"{kind} would gain {stakes.amount} Karma", gain=stakes.amount)
        make_roll(decision, who, trait, column, need, self.boost(decision), stakes)

    def _charity_terms(self, decision: Decision[Faserip], who: str, kind: str) -> tuple[str, int]:
        """The trait to roll, if any, and what success is worth."""
        least = decision.state.number("charity.least")
        if kind == "appearance":
            score = decision.state.heroes[who].traits[POPULARITY]
            if score <= 0:
                raise Refusal(
                    f"An appearance needs a positive Popularity, and {decision.name(who)}'s is {score}.",
                    field="kind",
                    about=[decision.state.named(who)],
                )
            return POPULARITY, min(score, decision.state.number("charity.appearance_most") or score)
        if kind == "donation":
            _check_week(decision, who, kind)
            return (RESOURCES, max(least, decision.state.ladder.number(self.vs))) if self.vs else ("", least)
        if self.trait and self.vs:
            return find_trait(decision.state, who, self.trait), decision.state.ladder.number(self.vs)
        if self.trait or self.vs:
            raise Refusal(
                (
                    "A good deed that needs a roll takes both ",
                    FieldName("trait"),
                    " and ",
                    FieldName("vs"),
                    ".",
                ),
                "Give both, or neither.",
                field="vs" if self.trait else "trait",
            )
        return "", least

    def _inverse(self, decision: Decision[Faserip], who: str, kind: str) -> None:
        self._check_fields(kind)
        hero = decision.state.heroes[who]
        score = hero.traits[POPULARITY]
        if not ((hero.ethos == "good" and score < 0) or (hero.ethos == "evil" and score > 0)):
            name = decision.state.named(who)
            penalty = suggest("penalize", who=(name,), amount=TO_FILL, reason=TO_FILL)
            raise Refusal(
                f"{name.name} is {hero.ethos}, with Popularity {score}. Inverse Popularity is for a good "
                "character below zero, or an evil one above.",
                advise("Anything else is a penalty", penalty.labelled("Penalize")),
                field="kind",
                about=[name],
            )
        lose(decision, who, abs(score), "deed", kind, self.for_session)

    def _crime(self, decision: Decision[Faserip], who: str, kind: str) -> None:
        role = self.role or "stop"
        crime = "imperilment" if kind == "rescue" and kind not in decision.state.family("crimes") else kind
        by_value = decision.state.rules.get(f"crimes.{crime}.by_value")
        self._check_fields(
            kind,
            "count",
            "gain",
            "loss",
            "value" if by_value else "",
            "role" if crime == kind or role == "stop" else "",
        )
        if role not in (roles := decision.state.rules["karma.roles"]):
            raise Refusal(
                f'These rules have no role "{role}".', f"Choose {listed(roles, 'or')}.", field="role"
            )
        ethos = decision.state.heroes[who].ethos
        way = "gain" if self.gain else "loss" if self.loss else decision.state.word(f"ethos.{ethos}.{role}")
        if way == "ask":
            house_rule = suggest("rules set", settings=(f"ethos.{ethos}.{role}=gain",))
            raise Refusal(
                f"The rules do not say whether {decision.name(who)}, who is {ethos}, gains or loses by this.",
                advise(
                    "Decide this once",
                    retry(gain=True).labelled("It is a gain"),
                    retry(loss=True).labelled("It is a loss"),
                ),
                advise("Or make a house rule", house_rule.labelled("Make it always a gain")),
                about=[decision.state.named(who)],
            )
        reason = kind if crime != kind else f"{ROLE_PHRASES[role]} {kind}"
        if self.count:
            reason += f" x{self.count}"
        if way == "gain":
            self.reward(decision, who, self._worth(decision.state, crime, role), "deed", reason)
        else:
            self._lose(decision, who, self._worth(decision.state, crime, role), reason)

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
