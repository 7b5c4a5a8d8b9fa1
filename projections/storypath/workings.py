"""The rules behind the numbers that no single entry sets, for `why`."""

from collections.abc import Iterator

from ledger.storypath import derived
from ledger.storypath.rolls import momentum
from ledger.storypath.state import StorypathState
from projections.view import View


def rules_behind(view: View[StorypathState], who: str, keys: tuple[str, ...]) -> Iterator[str]:
    state = view.state
    match keys[0]:
        case "momentum" | "limit":
            each = state.number("momentum.per_character")
            yield f"The pool holds {each} for each player character: {momentum.capacity(state)}."
        case "defense":
            least = state.number("combat.defense")
            yield f"Defense is what a defense bought this round, less any pin, and never below {least}."
        case "injury_slots" | "conditions" | "status":
            slots = ", ".join(derived.injury_slots(state, who))
            yield f"Stamina {derived.rating(state, who, 'Stamina')} gives the slots {slots}. One more is Taken Out."
        case "soft_armor":
            yield "Soft armor is the sheet's, unless it is sundered, and what bracing bought this round."
        case "unspent":
            yield "Successes past the Difficulty stay open until they are spent or the roll closes."
