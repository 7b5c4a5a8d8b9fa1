"""An open roll or a due check holds those whom it concerns, and the clock, until it is settled (R5, F3, F6)."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ledger.advice import advise, suggest
from ledger.command import Command
from ledger.common.story import Check
from ledger.common.waiting import Passing
from ledger.errors import Refusal
from ledger.faserip.fights.ending import FightEnded
from ledger.faserip.health.checks import Resist, check_title, ways_to_resist
from ledger.faserip.health.using import MakeUse
from ledger.faserip.rolls.actions import Pass, Pay, Soften
from ledger.faserip.rolls.feats import may_pay
from ledger.faserip.rolls.uses import AFTER_THE_DIE, uses_of
from ledger.faserip.state import Faserip
from ledger.model.decision import Decision


@contextmanager
def sparing_the_held(decision: Decision[Faserip], command: Command) -> Iterator[None]:
    """Refuses a command that names someone who is held, or whose events turn out to involve them."""
    held = _refusals(decision.state, command)
    _check(held, held if isinstance(command, Passing) else command.mentions())
    yield
    # The end of a fight only names its fighters, and leaves what they have to settle as it is.
    events = (event for event in decision.events if not isinstance(event, FightEnded))
    _check(held, (who for event in events for who in event.involves()))


def _check(held: dict[str, Refusal], involved: Iterable[str]) -> None:
    for who in involved:
        if who in held:
            raise held[who]


def _refusals(state: Faserip, command: Command) -> dict[str, Refusal]:
    """Why each character who is held cannot be touched by this command. A `check` only looks."""
    softens = isinstance(command, Soften) and state.open_attack(command.name)
    if softens or command.aside or isinstance(command, Pay | Pass | MakeUse | Resist | Check):
        return {}
    held = {who: _check_is_due(state, who) for who in state.due}
    for who in state.undecided:
        held[who] = _roll_is_open(state, who, f"{state.name_of(who)} has an open roll.")
        roll = state.heroes[who].open_roll
        for target in roll.stakes.targets if roll else ():
            cause = f"{state.name_of(who)}'s attack on {state.name_of(target)} is still open."
            held[target] = _roll_is_open(state, who, cause)
    return held


def _roll_is_open(state: Faserip, who: str, cause: str) -> Refusal:
    # No prices are given: they would give away the die of a secret roll.
    name, roll = state.named(who), state.heroes[who].open_roll
    ways = [suggest("pay", name=name).labelled("Pay")] if roll and may_pay(state, who, roll) else []
    ways += [
        suggest("use", name=name, use=use.name).labelled(use.title) for use in uses_of(state, AFTER_THE_DIE)
    ]
    if state.open_attack(who):
        ways.append(suggest("soften", name=name).labelled("Soften"))
    return Refusal(cause, advise("Settle it first", *ways, suggest("pass", name=name).labelled("Pass")))


def _check_is_due(state: Faserip, who: str) -> Refusal:
    check = state.heroes[who].due
    assert check is not None
    first = advise("Make it first, with Karma or without", *ways_to_resist(state, who))
    return state.refusal(who, f"has a {check_title(check)} due.", first)
