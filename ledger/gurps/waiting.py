"""What the passing of time does: rest, and the end of stunts, outages and cripplings."""

from ledger.common import clock, waiting
from ledger.gurps.characters.abilities import CameOnline
from ledger.gurps.characters.fatigue import rest
from ledger.gurps.characters.powers import PowerRecovered
from ledger.gurps.repeats import FailuresForgotten
from ledger.gurps.state import GurpsDecision
from ledger.gurps.stunts.attempts import StuntLapsed
from ledger.gurps.stunts.uses import UsesRefreshed


def _end_timed_effects(decision: GurpsDecision, who: str, new_day: bool) -> None:
    sheet, now = decision.state.sheets[who], decision.state.clock
    if sheet.failures:
        decision.emit(FailuresForgotten(who=who))
    for name, stunt in list(sheet.stunts.items()):
        # At the very second that it ends, a stunt can still be maintained.
        if stunt.spent or (stunt.until is not None and stunt.until < now):
            decision.emit(StuntLapsed(who=who, name=name, unused=not stunt.spent))
    for name, power in sheet.powers.items():
        if power.crippled_until is not None and power.crippled_until <= now:
            decision.emit(PowerRecovered(who=who, power=name))
    for name, ability in sheet.abilities.items():
        if ability.offline_until is not None and ability.offline_until <= now:
            decision.emit(CameOnline(who=who, ability=name))
        if new_day and ability.used:
            decision.emit(UsesRefreshed(who=who, ability=name, uses=ability.used))


class Passing(waiting.Passing):
    def pass_time(self, decision: GurpsDecision, seconds: int, turn: int) -> None:
        day = decision.state.clock // clock.DAY
        super().pass_time(decision, seconds, turn)
        for who in decision.state.in_time():
            _end_timed_effects(decision, who, new_day=decision.state.clock // clock.DAY > day)
            rest(decision, who, seconds)


class Wait(Passing, waiting.Wait):
    """Move the game clock by turns, seconds, minutes, hours, days or weeks. Everyone rests meanwhile."""

    verb = "wait"
    example = "wait 30 minutes"


class Turn(Passing, waiting.Turn):
    """Move the game clock by one turn, which is a second."""

    verb = "turn"
