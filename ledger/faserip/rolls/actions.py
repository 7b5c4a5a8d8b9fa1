"""The verbs of an ordinary roll: `roll`, `pay`, `pass` and `soften` (R3-R6, J5)."""

from contextlib import suppress
from typing import Annotated, Literal, Self, cast

from msgspec.structs import replace
from pydantic import Field

from ledger.advice import TO_FILL, advise, retry, suggest
from ledger.audience import EVERYONE, Audience
from ledger.command import Past
from ledger.common.amending.secrecy import latest_entry
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.faserip.conditions import check_can_act
from ledger.faserip.forms import can_kill, find_form
from ledger.faserip.identity import audience_for
from ledger.faserip.payments import PoolOpt, check_member, spend
from ledger.faserip.ranks import COLORS, named_rank
from ledger.faserip.rolls.declaring import Declaring
from ledger.faserip.rolls.feats import (
    ASK,
    MayWait,
    color_of,
    make_roll,
    may_pay,
    offers,
    pays_after,
    settle,
    ways_to_settle,
)
from ledger.faserip.rolls.intensity import need_for_feat
from ledger.faserip.rolls.results import Rolled
from ledger.faserip.rolls.shifts import Column, ColumnsOpt, TalentOpt, column_for, shifted
from ledger.faserip.state import Faserip, OpenRoll, RollStakes, Shift
from ledger.faserip.traits import find_personal
from ledger.grammar import Label, NameArg, WhoArg, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.names import counted, listed

Color = Literal["green", "yellow", "red"]
IntensityOpt = Annotated[
    Label | None, opt("The intensity to beat.", "RANK", refers="rank"), Wording("Intensity")
]
FormOpt = Annotated[
    str,
    opt("Name the result of this kind of attack.", "ATTACK", flag="--as", refers="attack"),
    Wording("As an attack"),
]


class Roll(Declaring):
    """Roll a trait on the Universal Table, or a bare rank such as Remarkable.

    A TRAIT is an ability or its letter, a power, gear, Resources, Popularity or a mastered stunt.
    With a secret identity it may be civilian-popularity, which is whispered to that hero.
    """

    verb = "roll"
    section = "Rolls"
    example = "roll Ada agility --need yellow --karma 30 -d 50"
    player_options = ("karma", "pool", "cs", "need", "vs", "attack", "talent", "use")
    exclusive = (("need", "vs"),)

    who: WhoArg
    trait: Annotated[str, arg("TRAIT", refers="trait")] = ""
    cs: ColumnsOpt = 0
    need: Annotated[Color | None, opt("The color that succeeds, if not green."), Wording("Needs")] = None
    vs: IntensityOpt = None
    attack: FormOpt = ""
    talent: TalentOpt = None

    def resolved(self, history: Past, today: str) -> Self:
        if self._splits_a_rank(history):
            bare = self.model_copy(update={"who": (f"{self.who[0]} {self.trait}",), "trait": ""})
            return bare.resolved(history, today)
        if self.trait:
            return super().resolved(history, today)._without_those_down(history, self.who)
        text = ",".join(self.who)
        is_rank = text[:1].isdecimal() or named_rank(text) is not None
        named = [who for who in map(history.resolver.exactly, self.who) if who]
        if named and not is_rank:
            raise Refusal(
                f"Which trait does {listed(map(history.state.name_of, named))} roll?",
                advise("Name one, such as Agility", retry(trait=TO_FILL).labelled("Choose a trait")),
            )
        if self.pool:
            raise Refusal("A bare rank has no pool.", "Name a character and a trait.", field="pool")
        if self.use:
            raise Refusal("A bare rank cannot pay for a use.", "Name a character and a trait.", field="use")
        if self.talent:
            raise Refusal("A bare rank has no talents.", "Name a character and a trait.", field="talent")
        return self

    def default_audience(self, history: Past) -> Audience:
        return audience_for(history, self.who, self.trait)

    def _splits_a_rank(self, history: Past) -> bool:
        """`roll Shift X` and `roll Class 1000` need no quotes."""
        first = ",".join(self.who)
        return (
            first.lower() in ("shift", "class")
            and named_rank(first + self.trait) is not None
            and not history.resolver.exactly(first)
        )

    def _without_those_down(self, history: Past, typed: tuple[str, ...]) -> Self:
        """Ruling: when a group rolls, those of it who cannot act are passed over, unless they were named."""
        state = cast(Faserip, history.state)
        named = {history.resolver.exactly(text) for text in typed}
        able = tuple(
            who for who in self.who if who in named or not state.roster[who].group or state.can_act(who)
        )
        return self.model_copy(update={"who": able}) if able else self

    def decide(self, decision: Decision[Faserip]) -> None:
        state = decision.state
        form = find_form(state, self.attack) if self.attack else ""
        if not self.trait:
            rank = state.ladder.column(",".join(self.who))
            self._roll(decision, "", "", shifted(state, rank, [Shift(self.cs, "circumstances")]), form)
            return
        for who in self.who:
            check_can_act(state, who)
            trait = find_personal(state, who, self.trait)
            bought = self.buy_shifts(decision, who, trait)
            column = column_for(state, who, trait, cs=self.cs, form=form, talent=self.talent, others=bought)
            with decision.separately():
                self._roll(decision, who, trait, column, form)

    def _roll(self, decision: Decision[Faserip], who: str, trait: str, column: Column, form: str) -> None:
        need = need_for_feat(decision.state, who, column.rank, self.vs) if self.vs else self.need
        make_roll(decision, who, trait, column, need, self.boost(decision), RollStakes(), form)


def _open_roll(decision: Decision[Faserip], who: str) -> OpenRoll:
    state = decision.state
    if not (roll := state.heroes[who].open_roll):
        declared = suggest("roll", who=(state.named(who),), trait=TO_FILL, karma=ASK)
        advice = (
            advise("A roll that fails stays open if its hero can afford to succeed, and it is not secret.")
            if pays_after(state, who)
            else advise("Karma is declared before the die", declared.labelled("Roll with Karma"))
        )
        raise state.refusal(who, "has no open roll.", advice, field="name")
    return roll


def _why_cannot_buy(state: Faserip, roll: OpenRoll, color: str | None) -> str:
    column, total = state.ladder.named(roll.column), roll.die + roll.karma
    color = color or next((color for color in COLORS if column.needs(color) > total), COLORS[-1])
    if (short := column.needs(color) - total) <= 0:
        return "the roll is already there"
    if roll.stakes.cap and COLORS.index(color) > COLORS.index(roll.stakes.cap):
        return f"the blow is pulled to {roll.stakes.cap}"
    if roll.pool and state.pools[roll.pool].locked:
        return f'team pool "{state.name_of(roll.pool)}" is locked'
    if roll.need and COLORS.index(color) < COLORS.index(roll.need) and roll.stakes.purpose != "Stun check":
        return f"the roll needs {roll.need}"
    return f"it would take {short} more Karma"


class Settling(MayWait):
    """The base of the verbs that settle an open roll."""

    section = "Rolls"

    name: NameArg

    def default_audience(self, history: Past) -> Audience:
        """Settling a secret roll is secret too, because its event repeats the die."""
        entry = latest_entry(history, Rolled, self.name)
        return history.audience(entry) if entry else EVERYONE

    def unattended(self, history: Past) -> Self:
        """Under any rules, it may pay an attack up to a kill, or bring on another roll."""
        return self.model_copy(update={"at_once": True})


class Pay(Settling):
    """Pay the Karma that an open roll is short by."""

    verb = "pay"
    example = "pay Ada --to yellow"
    player_options = ("to", "pool")

    to: Annotated[Color | None, opt("The color to reach, if not the one needed or the next.")] = None
    pool: Annotated[
        str, opt("Pay the rest from this team pool.", "POOL", refers="pool"), Wording("Team pool")
    ] = ""

    def decide(self, decision: Decision[Faserip]) -> None:
        roll = _open_roll(decision, self.name)
        if not may_pay(decision.state, self.name, roll):
            raise decision.state.refusal(
                self.name,
                "declared no Karma before this die.",
                advise("Settle it another way", *ways_to_settle(decision.state, self.name)),
                field="name",
            )
        if self.pool:
            check_member(decision.state, self.name, self.pool)
        roll = replace(roll, pool=self.pool or roll.pool)
        prices = offers(decision.state, self.name, roll)
        color: str | None = self.to
        if color is None:
            color = roll.need if roll.need in prices or not prices else next(iter(prices))
        if color is None or color not in prices:
            why = _why_cannot_buy(decision.state, roll, color)
            raise decision.state.refusal(
                self.name,
                f"cannot buy {color or 'a better color'}: {why}.",
                advise("Settle it another way", *ways_to_settle(decision.state, self.name, self.pool)),
                field="to",
            )
        settle(decision, self.name, roll, prices[color], at_once=self.at_once)
        if self.at_once and (kill := decision.state.open_attack(self.name)):
            settle(decision, self.name, kill, at_once=True)


class Pass(Settling):
    """Let an open roll stand as it fell. The deposit stays spent."""

    verb = "pass"
    example = "pass Ada"
    player_options = ()

    def decide(self, decision: Decision[Faserip]) -> None:
        settle(decision, self.name, _open_roll(decision, self.name), at_once=self.at_once)


class SoftenedFreely(Personal):
    kind = "softened_freely"
    told = "{who} pulls the blow, which is free since {form} cannot kill"

    form: str


def _form_last_rolled(history: Past, who: str) -> str:
    """That of the character's latest roll, if it was a plain one of this session with a form."""
    state, entry = cast(Faserip, history.state), latest_entry(history, Rolled, who)
    if (
        not entry
        or entry.verb not in ("roll", "stunt try")
        or entry.session != history.entry(history.number).session
    ):
        return ""
    with suppress(Refusal):
        return find_form(state, entry.command["attack"]) if "attack" in entry.command else ""
    return ""


class Soften(Settling):
    """Lower the result of one's own attack, after the dice. An open attack then lands.

    It costs Karma if the attack's form can kill.
    """

    verb = "soften"
    example = "soften Ada"
    player_options = ("colors", "pool")

    colors: Annotated[int, Field(ge=1, le=3), opt("By how many colors.", "N")] = 1
    pool: PoolOpt = ""
    # That of the plain roll which it lowers, if the form cannot kill.
    form: str = ""

    def resolved(self, history: Past, today: str) -> Self:
        stored, state = super().resolved(history, today), cast(Faserip, history.state)
        form = _form_last_rolled(history, stored.name) if state.rules["karma.soften_free"] else ""
        return stored.model_copy(update={"form": "" if not form or can_kill(state, form) else form})

    def default_audience(self, history: Past) -> Audience:
        is_open = cast(Faserip, history.state).open_attack(self.name) is not None
        return super().default_audience(history) if is_open else EVERYONE

    def decide(self, decision: Decision[Faserip]) -> None:
        state, name = decision.state, decision.name(self.name)
        roll = state.open_attack(self.name)
        if roll and self.colors > (above := COLORS.index(color_of(state, roll))):
            raise Refusal(
                f"{name}'s attack is {COLORS[above]}, and nothing is lower than white.",
                advise("Settle it another way", *ways_to_settle(state, self.name)),
                field="colors",
            )
        if not roll and state.fight and self.name in state.fight.attacked:
            raise Refusal(
                f"{name}'s attack has landed, so it is too late to soften it.",
                "An attack stays open to be softened if it comes up kill, or if Karma is asked after the die.",
                "One that cannot kill can be pulled beforehand.",
            )
        form = roll.attack if roll else self.form
        is_free = (
            state.rules["karma.soften_free"] and form in state.family("attacks") and not can_kill(state, form)
        )
        if is_free:
            decision.emit(SoftenedFreely(who=self.name, form=form))
        else:
            price = self.colors * state.number("karma.soften")
            reason = f"softening an attack by {counted(self.colors, 'color')}"
            spend(decision, self.name, price, "soften", reason, self.pool, luck=True)
        if roll:
            settle(decision, self.name, roll, lowered=self.colors, at_once=self.at_once)
