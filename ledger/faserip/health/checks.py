"""The checks that an attack calls for, rolled at once or left due (F5, F6, F12, J2)."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto

from ledger.advice import Suggestion, advise, suggest
from ledger.audience import EVERYONE, Audience
from ledger.command import Past
from ledger.common.amending.secrecy import HasSequels, latest_entry
from ledger.event import Event, Hidden, Personal
from ledger.faserip.fight_state import Check
from ledger.faserip.forms import KILL, STUN
from ledger.faserip.health.dying import kill_check, knock_out
from ledger.faserip.payments import from_each_source
from ledger.faserip.ranks import COLORS
from ledger.faserip.rolls.declaring import Declaring, ways_to_declare
from ledger.faserip.rolls.feats import ASK, Boost, SettledFeat, make_roll, pays_after
from ledger.faserip.rolls.intensity import need_to_beat
from ledger.faserip.rolls.shifts import column_for
from ledger.faserip.state import Faserip, RollStakes, Shift, stamina
from ledger.grammar import NameArg
from ledger.model.decision import Decision
from ledger.names import Names


class Deferral(Enum):
    """When a check is left due, for a player's character who has Karma to declare."""

    NEVER = auto()
    UNLESS_GIVEN = auto()
    ALWAYS = auto()

    @classmethod
    def after(cls, boost: Boost) -> "Deferral":
        """For a check that follows from a roll which was made with this."""
        return cls.NEVER if boost.at_once else cls.UNLESS_GIVEN


def check_name(result: str) -> str:
    return f"{result.capitalize()} check"


def check_title(check: Check) -> str:
    """Its name, with the trait if it is not the usual one."""
    return check_name(check.result) + (f" on {check.threat.trait}" if check.threat else "")


def trait_for(check: Check) -> str:
    return check.threat.trait if check.threat else stamina(check.mental)


class CheckFellDue(Personal, HasSequels):
    kind = "check_fell_due"
    tone = "warn"

    check: Check

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].due = self.check
        state.due.append(self.who)

    def holds(self) -> dict[str, bool]:
        return {self.who: True}

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} has a {check_title(self.check)} due"

    def without_sheets(self, hidden: Hidden) -> Event | None:
        if not (threat := self.check.threat) or hidden(self.who):
            return super().without_sheets(hidden)
        return self.model_copy(update={"check": replace(self.check, threat=threat.without_sheets(hidden))})

    def sequels(self, history: Past, number: int) -> Iterator[int]:
        """The entries that made this check, even if they were then undone."""
        for entry in history.entries(number, tag=f"who:{self.who}", struck=True):
            if any(faced.who == self.who for faced in entry.events_of(CheckFaced)):
                yield entry.number
                if history.stands(entry.number):
                    return


class CheckFaced(Personal):
    """The roll that follows it is the check that was due."""

    kind = "check_faced"

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].due = None
        state.due.remove(self.who)

    def holds(self) -> dict[str, bool]:
        return {self.who: False}


class Slammed(Personal):
    """The roll before it tells the result, unless the reader may not see the roll."""

    kind = "slammed"

    result: str
    roll_hidden: bool = False

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} is slammed: {self.result}" if self.roll_hidden else ""

    def without_sheets(self, hidden: Hidden) -> Event:
        return self.model_copy(update={"roll_hidden": True}) if hidden(self.who) else self


def may_declare(state: Faserip, who: str) -> bool:
    """Whether a player could put a use on this character's check, or Karma: their own, or a team pool's."""
    if state.roster[who].npc:
        return False
    return any(map(state.spendable, (who, *state.pools_open_to(who)))) or any(ways_to_declare(state, who))


def waiting_last(state: Faserip, targets: Iterable[str]) -> list[str]:
    """Those whose checks may wait come last, or they would take the faces that were meant for the others."""
    return sorted(targets, key=lambda who: may_declare(state, who))


def call_for(decision: Decision[Faserip], who: str, check: Check, boost: Boost, deferral: Deferral) -> None:
    purpose = f"{trait_for(check)} ({check_name(check.result)})"
    waits = deferral is Deferral.ALWAYS or (
        deferral is Deferral.UNLESS_GIVEN and not decision.has_face(100, purpose, who)
    )
    if waits and boost.limit is None and may_declare(decision.state, who):
        decision.emit(CheckFellDue(who=who, check=check))
    else:
        _roll(decision, who, check, boost)


def _roll(
    decision: Decision[Faserip], who: str, check: Check, boost: Boost, bought: Iterable[Shift] = ()
) -> None:
    if check.result == KILL:
        kill_check(decision, who, check.mental, boost, check.occasion, check.edged, bought)
        return
    state, trait = decision.state, trait_for(check)
    column = column_for(state, who, trait, others=bought, check=True)
    need = "yellow" if check.result == STUN else None
    if check.threat:
        need = need_to_beat(state, column.rank, state.ladder.of(check.threat.intensity))
    stakes = RollStakes(check_name(check.result), mental=check.mental, threat=check.threat)
    make_roll(decision, who, trait, column, need, boost, stakes)


def stun_rolled(decision: Decision[Faserip], outcome: SettledFeat) -> None:
    if outcome.color in ("white", "green"):
        turns = decision.roll(10, "turns stunned", outcome.who) if outcome.color == "white" else 1
        knock_out(decision, outcome.who, outcome.stakes.mental, turns)


def slam_rolled(decision: Decision[Faserip], outcome: SettledFeat) -> None:
    result = decision.state.words("slam.results")[COLORS.index(outcome.color)]
    decision.emit(Slammed(who=outcome.who, result=result))


def ways_to_resist(state: Faserip, who: str) -> tuple[Suggestion, ...]:
    """With Karma declared, from each source that has any, with each use, and then without."""
    name, deposit = state.named(who), state.number("karma.deposit")
    declared = suggest("resist", name=name, karma=ASK).labelled("Resist with Karma", deposit)
    with_karma = () if pays_after(state, who) else from_each_source(state, who, declared, 1)
    plain = suggest("resist", name=name).labelled("Resist")
    return (*with_karma, *ways_to_declare(state, who, plain), plain)


class Resist(Declaring):
    """Make the Kill, Stun, Slam or Resist check that is due, with Karma if it is declared."""

    verb = "resist"
    caption = "Make a due check"
    section = "Fights"
    example = "resist Ada --karma 30"
    player_options = ("karma", "pool", "use")

    name: NameArg

    def default_audience(self, history: Past) -> Audience:
        """The check would give a secret blow away to the others, but the hero's player has to make it."""
        state = history.state
        assert isinstance(state, Faserip)
        entry = latest_entry(history, CheckFellDue, self.name) if self.name in state.due else None
        audience = history.audience(entry) if entry else EVERYONE
        return audience if state.roster[self.name].npc else audience.widened(self.name)

    def decide(self, decision: Decision[Faserip]) -> None:
        if not (check := decision.state.heroes[self.name].due):
            see = advise("See how the fight stands", suggest("fight").labelled("See the fight"))
            raise decision.state.refusal(self.name, "has no check due.", see, field="name")
        decision.emit(CheckFaced(who=self.name))
        bought = self.buy_shifts(decision, self.name, trait_for(check))
        _roll(decision, self.name, check, self.boost(decision), bought)
