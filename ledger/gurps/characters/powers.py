"""Powers, their Talents, and crippling."""

from contextlib import suppress
from typing import Annotated, ClassVar, cast

from pydantic import Field

from ledger.advice import TO_FILL, advise, retry, suggest
from ledger.audience import EVERYONE, Audience
from ledger.command import Command, FollowUp, Past
from ledger.common.amending.secrecy import audience_of_latest
from ledger.common.characters import begin_edit
from ledger.common.clock import parse_duration, span
from ledger.errors import Malformed, Refusal
from ledger.grammar import USUAL, WHY, Label, NameArg, Wording, arg, opt
from ledger.gurps.characters.editing import already_has
from ledger.gurps.state import GurpsDecision, GurpsState, Power, SheetChange
from ledger.names import Names, same
from ledger.spans import FieldName, say

Talent = Annotated[int, Field(ge=0, le=100)]
_MISNAMED = advise("Check the name and the power.")
PowerArg = Annotated[Label, arg("POWER", refers="power")]


class PowerGained(SheetChange):
    kind = "power_gained"
    told = "{who} has the power {power} ({source}), Talent {talent}"
    writing = ("power",)

    power: str
    source: str
    talent: int = 0

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].powers[self.power] = Power(self.source, self.talent)


class PowerRevised(SheetChange):
    kind = "power_revised"
    told = "{who}'s {power} is now {source}, Talent {talent}"
    writing = ("power",)

    power: str
    source: str
    talent: int

    def apply(self, state: GurpsState) -> None:
        power = state.sheets[self.who].powers[self.power]
        power.source, power.talent = self.source, self.talent


class CripplingCheckOwed(SheetChange):
    kind = "crippling_check_owed"
    told = "{who} owes a crippling check on {power}"
    tone = "warn"
    touching = ("power",)

    power: str

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].powers[self.power].check_owed = True


class PowerSpared(SheetChange):
    kind = "power_spared"
    told = "{who} passes the crippling check on {power}"
    tone = "good"
    touching = ("power",)

    power: str

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].powers[self.power].check_owed = False


class PowerCrippled(SheetChange):
    kind = "power_crippled"
    tone = "bad"
    touching = ("power",)

    power: str
    # None is for good.
    seconds: int | None = None

    def apply(self, state: GurpsState) -> None:
        power = state.sheets[self.who].powers[self.power]
        power.check_owed, power.crippled = False, True
        power.crippled_until = None if self.seconds is None else state.clock + self.seconds

    def tell(self, names: Names) -> str:
        length = "good" if self.seconds is None else span(self.seconds)
        return f"{names[self.who]}'s {self.power} is crippled for {length}"


class PowerRecovered(SheetChange):
    kind = "power_recovered"
    told = "{who}'s {power} works again"
    tone = "good"
    touching = ("power",)

    power: str

    def apply(self, state: GurpsState) -> None:
        power = state.sheets[self.who].powers[self.power]
        power.crippled, power.crippled_until = False, None


def owe_check(decision: GurpsDecision, who: str, power: str) -> None:
    """After a critical failure. An ability of no power owes no check."""
    if power and decision.state.rules["crippling"]:
        decision.emit(CripplingCheckOwed(who=who, power=power))


class AddPower(Command):
    """Give a character a power. Only powers of one source can be combined."""

    verb = "power add"
    caption = "Add a power"
    section = "Characters"
    example = "power add Ada Light --source super --talent 2"

    name: NameArg
    power: Annotated[Label, arg("POWER")]
    source: Annotated[Label, opt("Such as super, psionic or divine.", "SOURCE", refers="source")]
    talent: Annotated[Talent, opt("Levels of the power's Talent.", "N"), USUAL] = 0

    def decide(self, decision: GurpsDecision) -> None:
        if held := same(self.power, decision.state.sheets[self.name].powers):
            raise already_has(decision.state, self.name, "power", held)
        decision.emit(PowerGained(who=self.name, power=self.power, source=self.source, talent=self.talent))


class EditPower(Command):
    """Change a power's source or Talent, with a note of why."""

    verb = "power edit"
    caption = "Edit a power"
    remarks_wording: ClassVar = {"note": WHY}
    section = "Characters"
    example = 'power edit Ada Light --talent 3 --note "bought with 5 points"'

    name: NameArg
    power: PowerArg
    source: Annotated[Label, opt("Such as super, psionic or divine.", "SOURCE", refers="source"), USUAL] = ""
    talent: Annotated[Talent | None, opt("Levels of its Talent.", "N"), USUAL] = None

    def decide(self, decision: GurpsDecision) -> None:
        name = decision.state.power_named(self.name, self.power)
        power = decision.state.sheets[self.name].powers[name]
        source, talent = self.source or power.source, power.talent if self.talent is None else self.talent
        if (source, talent) == (power.source, power.talent):
            raise Refusal(
                f"That would change nothing about {name}.",
                say("Give another ", FieldName("source"), " or ", FieldName("talent"), "."),
            )
        begin_edit(decision, self.name)
        decision.emit(PowerRevised(who=self.name, power=name, source=source, talent=talent))


class Cripple(FollowUp):
    """Record the result of a crippling check. A crippled power's abilities are unavailable."""

    verb = "cripple"
    caption = "Crippling check"
    section = "Stunts"
    example = 'cripple Ada Light --for "3 days"'
    exclusive = (("length", "permanent", "no", "lift"),)

    name: NameArg
    power: PowerArg
    length: Annotated[
        Label | None,
        opt('It is crippled for this long, such as "3 days".', "TIME", flag="--for"),
        Wording("Crippled for", usual=True),
    ] = None
    permanent: Annotated[bool, opt("It is crippled for good."), Wording("For good", usual=True)] = False
    no: Annotated[bool, opt("The check was passed."), Wording("The check was passed", usual=True)] = False
    lift: Annotated[bool, opt("End a crippling now."), Wording("End the crippling now", usual=True)] = False

    def audience_followed(self, history: Past) -> Audience:
        state = cast(GurpsState, history.state)
        with suppress(Refusal):
            power = state.power_named(self.name, self.power)
            if state.sheets[self.name].powers[power].check_owed:
                return audience_of_latest(history, CripplingCheckOwed, self.name, power=power)
        return EVERYONE

    def decide(self, decision: GurpsDecision) -> None:
        if not (self.length or self.permanent or self.no or self.lift):
            raise Malformed(
                "The result of the crippling check is missing.",
                advise(
                    "Say how it went",
                    retry(no=True).labelled("Passed"),
                    retry(length=TO_FILL).labelled("Crippled for a time"),
                    retry(permanent=True).labelled("Crippled for good"),
                ),
            )
        who, name = self.name, decision.state.power_named(self.name, self.power)
        power = decision.state.sheets[who].powers[name]
        if self.no and not power.check_owed:
            lift = retry(no=None, lift=True).labelled(f"Restore {name}")
            advice = advise("It is crippled, and that can be ended", lift) if power.crippled else _MISNAMED
            raise decision.state.refusal(who, f"owes no check on {name}.", advice, field="power")
        if self.lift and not power.crippled:
            passed = retry(lift=None, no=True).labelled("Passed")
            advice = advise("A check is owed, and can be passed", passed) if power.check_owed else _MISNAMED
            raise Refusal(f"{decision.name(who)}'s {name} is not crippled.", advice, field="power")
        if self.no:
            decision.emit(PowerSpared(who=who, power=name))
        elif self.lift:
            decision.emit(PowerRecovered(who=who, power=name))
        elif not decision.state.rules["crippling"]:
            switch_on = suggest("rules set", settings=("crippling=true",)).labelled("Switch crippling on")
            raise Refusal("Crippling is switched off at this table.", advise("Change the rule", switch_on))
        else:
            seconds = parse_duration(decision.state, self.length) if self.length else None
            decision.emit(PowerCrippled(who=who, power=name, seconds=seconds))
