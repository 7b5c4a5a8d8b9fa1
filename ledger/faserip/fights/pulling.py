"""Pulling a blow before the die (R7)."""

from ledger.advice import advise, retry
from ledger.errors import Refusal
from ledger.faserip.forms import can_kill, color_to_hit
from ledger.faserip.ranks import COLORS
from ledger.faserip.state import Faserip


def check_pull(state: Faserip, form: str, pull: str, need: str | None) -> None:
    unpulled = retry(pull=None).labelled("Without pulling it")
    if can_kill(state, form):
        raise Refusal(
            f"An attack that can kill, as {form} can, cannot be pulled.",
            advise("A kill can be softened after the die, for Karma", unpulled),
            field="pull",
        )
    least = max(color_to_hit(state, form), need or COLORS[0], key=COLORS.index)
    if COLORS.index(pull) < COLORS.index(least):
        raise Refusal(
            f"It needs {least}, so pulled to {pull} it could only miss.",
            advise("Pull it less", retry(pull=least).labelled(f"Pull it to {least}"), unpulled),
            field="pull",
        )
