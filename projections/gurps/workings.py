"""The rules behind a sheet's numbers, for `why`."""

from collections.abc import Iterator

from ledger.gurps.state import GurpsState
from projections.view import View


def rules_behind(view: View[GurpsState], who: str, keys: tuple[str, ...]) -> Iterator[str]:
    state = view.state
    rule = state.number
    match keys:
        case ("fp",):
            yield f"Waiting restores 1 FP each {rule('fatigue.rest_minutes')} minutes, up to the full amount."
        case ("hp",):
            yield f"Each FP lost below zero also costs {rule('fatigue.injury')} HP."
        case ("tired",):
            yield f"A character is tired under 1/{rule('fatigue.tired_under')} of full FP."
        case ("unconscious",):
            yield f"{view.name(who)} is unconscious at -{state.sheets[who].attributes['FP']} FP."
        case ("total_points",):
            yield "The total is the unspent points plus those spent."
        case ("abilities", _, "available"):
            yield "An ability is unavailable while it is offline, out of uses, or its power is crippled."
        case ("powers", _, "check_owed"):
            yield "A critical failure on a stunt owes a crippling check, until its result is recorded."
