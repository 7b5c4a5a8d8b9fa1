"""The color that beats an intensity (R3, R8)."""

from ledger.advice import advise, retry
from ledger.errors import Refusal
from ledger.faserip.ranks import COLORS, Rank
from ledger.faserip.state import Faserip
from ledger.spans import cited, say

# What an automatic roll needs: the lowest color, which any die gives.
ANY_DIE = COLORS[0]


def need_against(column: Rank, intensity: Rank) -> str:
    return "green" if column.place > intensity.place else "yellow" if column == intensity else "red"


def need_to_beat(state: Faserip, column: Rank, intensity: Rank) -> str:
    """The same, under rules by which it may be automatic."""
    if state.rules["feats.automatic"] and column.place - intensity.place >= state.number(
        "feats.automatic_from"
    ):
        return ANY_DIE
    return need_against(column, intensity)


def need_for_feat(state: Faserip, who: str, column: Rank, vs: str) -> str:
    """The same for what someone attempts, which may be automatic or impossible. `who` is empty for a bare rank."""
    intensity = state.ladder.column(vs)
    above = intensity.place - column.place
    if state.rules["feats.impossible"] and above >= state.number("feats.impossible_from"):
        subject = f"{state.name_of(who)}'s {column.name}" if who else column.name
        raise Refusal(
            say(f"{subject} cannot beat an intensity of {intensity.name}", cited("feats.impossible"), "."),
            advise("If the Judge allows a try", retry(vs=None, need="red").labelled("Roll for red")),
            field="vs",
        )
    return need_to_beat(state, column, intensity)
