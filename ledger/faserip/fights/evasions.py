"""Evading one attacker, and the opening that it gives (F14)."""

from collections.abc import Sequence

from ledger.faserip.forms import AUTOHIT, MISS, columns_in
from ledger.faserip.rolls.effects import begin_effect, end_effect
from ledger.faserip.state import ATTACKS, Faserip, Shift
from ledger.model.decision import Decision


def evade(decision: Decision[Faserip], who: str, attacker: str, result: str) -> None:
    state = decision.state
    # The attacker may have left while the roll was open.
    if state.roster[attacker].retired or not state.is_up(attacker):
        return
    forces = AUTOHIT if result == AUTOHIT else MISS
    begin_effect(decision, who, label="evasion", against=attacker, seconds=0, bars=ATTACKS, forces=forces)
    if columns := columns_in(result):
        # It is there from now, but the evasion bars any attack until the next turn.
        seconds = 2 * state.number("clock.turn")
        begin_effect(decision, who, label="opening", against=attacker, seconds=seconds, columns=columns)


def is_evading(state: Faserip, who: str) -> bool:
    return any(effect.forces for effect in state.heroes[who].effects.values())


def take_openings(decision: Decision[Faserip], who: str, targets: Sequence[str]) -> list[Shift]:
    """Uses up the attacker's openings against these. Ruling: one roll against several gains nothing by them."""
    effects = decision.state.heroes[who].effects.values()
    openings = [effect for effect in effects if effect.against in targets and effect.columns]
    for opening in openings:
        end_effect(decision, who, opening)
    return [Shift(opening.columns, opening.label) for opening in openings if len(targets) == 1]
