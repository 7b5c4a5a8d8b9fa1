"""Power stunts: approved, practised and at last mastered (S1-S4)."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from ledger.advice import Advice, advise, suggest
from ledger.command import Command
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.faserip.conditions import check_can_act
from ledger.faserip.fight_state import AttackTerms
from ledger.faserip.payments import spend
from ledger.faserip.prices import price_of_attempt
from ledger.faserip.rolls.actions import FormOpt
from ledger.faserip.rolls.declaring import Declaring
from ledger.faserip.rolls.feats import Boost, SettledFeat, make_roll
from ledger.faserip.rolls.shifts import Column, ColumnsOpt, TalentOpt, column_for
from ledger.faserip.state import Faserip, RollStakes, Stunt
from ledger.faserip.traits import check_new_trait
from ledger.grammar import Amount, Count, Label, NameArg, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.names import Names, pick
from ledger.spans import FieldName, say

StuntArg = Annotated[Label, arg("STUNT", refers="stunt")]


class StuntEvent(Personal):
    using: ClassVar[tuple[str, ...]] = ("stunt as trait",)

    stunt: str

    def of(self, state: Faserip) -> Stunt:
        return state.heroes[self.who].stunts[self.stunt]

    def tags(self) -> Iterable[str]:
        return (*super().tags(), f"stunts:{self.who}")


class StuntApproved(StuntEvent):
    kind = "stunt_approved"
    writing = ("stunt as trait",)
    using = ("power as trait",)

    power: str
    columns: int = 0
    number: int | None = None
    successes: int = 0

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].stunts[self.stunt] = Stunt(
            self.power, self.columns, self.number, self.successes
        )

    def tell(self, names: Names) -> str:
        carried = f", with {self.successes} carried over" if self.successes else ""
        return f'{names[self.who]} may practise "{self.stunt}", a stunt of {self.power}{carried}'


class StuntAttempted(StuntEvent):
    kind = "stunt_attempted"

    fee: int

    def apply(self, state: Faserip) -> None:
        self.of(state).attempts += 1
        self.of(state).spent += self.fee


class StuntSucceeded(StuntEvent):
    """`success` is which one it is, out of the `goal` that masters the stunt."""

    kind = "stunt_practice_succeeded"
    told = '"{stunt}": success {success} of {goal}'
    tone = "good"

    success: int
    goal: int

    def apply(self, state: Faserip) -> None:
        self.of(state).successes += 1


class StuntFailed(StuntEvent):
    kind = "stunt_practice_failed"

    first: bool = False

    def tell(self, names: Names) -> str:
        return "The first attempt failed, so the Judge may forbid the stunt" if self.first else ""


class StuntMastered(StuntEvent):
    kind = "stunt_mastered"
    told = '{who} has MASTERED "{stunt}": it is now free to roll'
    tone = "good"

    def apply(self, state: Faserip) -> None:
        self.of(state).mastered = True


class StuntForbidden(StuntEvent):
    kind = "stunt_forbidden"
    told = '{who} may no longer try "{stunt}"'

    def apply(self, state: Faserip) -> None:
        self.of(state).forbidden = True


class StuntAllowed(StuntEvent):
    kind = "stunt_allowed"
    told = '{who} may try "{stunt}" again'

    def apply(self, state: Faserip) -> None:
        self.of(state).forbidden = False


def stunt_rolled(decision: Decision[Faserip], outcome: SettledFeat) -> None:
    who, name = outcome.who, outcome.stakes.subject
    stunt, goal = decision.state.heroes[who].stunts[name], decision.state.number("stunts.mastery")
    if not outcome.success:
        decision.emit(StuntFailed(who=who, stunt=name, first=stunt.attempts == 1 and not stunt.successes))
        return
    decision.emit(StuntSucceeded(who=who, stunt=name, success=stunt.successes + 1, goal=goal))
    if stunt.successes >= goal:
        decision.emit(StuntMastered(who=who, stunt=name))


def advise_allowing(state: Faserip, who: str, stunt: str) -> Advice:
    allow = suggest("stunt allow", name=state.named(who), stunt=stunt)
    return advise("The ban can be lifted", allow.labelled("Allow the stunt"))


def pay_for_attempt(decision: Decision[Faserip], who: str, name: str, pool: str, field: str) -> None:
    """Pays for an attempt at a stunt that is not mastered, and counts it. `field` is the one that names it."""
    state = decision.state
    if state.heroes[who].stunts[name].forbidden:
        raise Refusal(f'The Judge has forbidden "{name}".', advise_allowing(state, who, name), field=field)
    check_can_act(state, who)
    fee = price_of_attempt(state, who, name)
    spend(decision, who, fee.amount, "stunt", name, pool)
    decision.emit(StuntAttempted(who=who, stunt=name, fee=fee.recorded(decision)))


def roll_stunt(
    decision: Decision[Faserip],
    who: str,
    name: str,
    column: Column,
    boost: Boost,
    form: str = "",
    attack: AttackTerms | None = None,
) -> SettledFeat | None:
    """The roll of an attempt. If it stays open, the `attack` is made once it has been made to work."""
    need = decision.state.stunt_needs(decision.state.heroes[who].stunts[name].successes)
    return make_roll(decision, who, name, column, need, boost, RollStakes("stunt", name, attack=attack), form)


class StuntCommand(Command):
    section = "Stunts"

    name: NameArg
    stunt: StuntArg

    def find_stunt(self, decision: Decision[Faserip]) -> tuple[str, Stunt]:
        stunts = decision.state.heroes[self.name].stunts
        name = pick(self.stunt, stunts, f"stunt of {decision.name(self.name)}'s")
        return name, stunts[name]


class AddStunt(StuntCommand):
    """Record that the Judge approves a stunt."""

    verb = "stunt add"
    requested_as = 'the stunt "{stunt}", from {power}'
    example = 'stunt add Ada "Sonic Boom" --power Flight'

    power: Annotated[Label, opt("The power that it comes from.", "POWER", refers="power")]
    duplicates_cost: Annotated[
        Amount | None,
        opt("The cost per rank of a power that it copies.", "N"),
        Wording("Cost of the power that it copies"),
    ] = None
    rank: Annotated[Label | None, opt("Its rank, if not the power's.", "RANK", refers="rank")] = None
    successes: Annotated[Count, opt("Progress carried over from paper.", "N")] = 0

    def decide(self, decision: Decision[Faserip]) -> None:
        check_new_trait(decision.state, self.name, self.stunt)
        powers, goal = decision.state.heroes[self.name].powers, decision.state.number("stunts.mastery")
        power = pick(self.power, powers, f"power of {decision.name(self.name)}'s")
        if self.successes > goal:
            raise Refusal(
                f"{goal} successes master a stunt.",
                say("Give ", FieldName("successes"), f" {goal} or fewer."),
                field="successes",
            )
        decision.emit(
            StuntApproved(
                who=self.name,
                stunt=self.stunt,
                power=power,
                columns=min(0, powers[power] - (self.duplicates_cost or 0)),
                number=decision.state.ladder.number(self.rank) if self.rank else None,
                successes=self.successes,
            )
        )
        if self.successes == goal:
            decision.emit(StuntMastered(who=self.name, stunt=self.stunt))


class TryStunt(StuntCommand, Declaring):
    """Pay for an attempt at a stunt, and roll it. Karma on the roll is extra."""

    verb = "stunt try"
    example = 'stunt try Ada "Sonic Boom" --karma 40'
    player_options = ("karma", "pool", "cs", "attack", "talent", "use")

    cs: ColumnsOpt = 0
    attack: FormOpt = ""
    talent: TalentOpt = None

    def decide(self, decision: Decision[Faserip]) -> None:
        state, who, (name, stunt) = decision.state, self.name, self.find_stunt(decision)
        if stunt.mastered:
            roll = suggest("roll", who=(state.named(who),), trait=name).labelled("Roll it")
            cause = f'{decision.name(who)} has mastered "{name}", so it is free.'
            raise Refusal(cause, advise("Roll it like any trait", roll), field="stunt")
        pay_for_attempt(decision, who, name, self.pool, "stunt")
        form = pick(self.attack, state.family("attacks"), "attack") if self.attack else ""
        bought = self.buy_shifts(decision, who, name)
        column = column_for(state, who, name, cs=self.cs, form=form, talent=self.talent, others=bought)
        roll_stunt(decision, who, name, column, self.boost(decision), form)


class ForbidStunt(StuntCommand):
    """Bar further attempts at a stunt that has never worked."""

    verb = "stunt forbid"
    example = 'stunt forbid Ada "Sonic Boom"'

    def decide(self, decision: Decision[Faserip]) -> None:
        state, (name, stunt) = decision.state, self.find_stunt(decision)
        if stunt.forbidden:
            raise Refusal(
                f'"{name}" is already forbidden.', advise_allowing(state, self.name, name), field="stunt"
            )
        if stunt.successes:
            worked = f'"{name}" has worked, so {decision.name(self.name)} may develop it.'
            raise Refusal(f"{worked} It cannot be forbidden now.", field="stunt")
        decision.emit(StuntForbidden(who=self.name, stunt=name))


class AllowStunt(StuntCommand):
    """Allow a forbidden stunt again."""

    verb = "stunt allow"
    example = 'stunt allow Ada "Sonic Boom"'

    def decide(self, decision: Decision[Faserip]) -> None:
        name, stunt = self.find_stunt(decision)
        if not stunt.forbidden:
            raise Refusal(f'"{name}" is not forbidden, so there is nothing to allow.', field="stunt")
        decision.emit(StuntAllowed(who=self.name, stunt=name))
