"""What a `soften` did to a roll that was made earlier."""

from collections.abc import Iterator

from ledger.entry import Entry
from ledger.faserip.forms import find_form
from ledger.faserip.ranks import COLORS
from ledger.faserip.rolls.results import RollResult
from ledger.faserip.state import Faserip
from projections.view import View


def softened_result(view: View[Faserip], entry: Entry) -> Iterator[str]:
    """After a `soften` that only charged: what the character's latest roll has become, if it was an attack."""
    who = entry.command.get("name")
    if not who or entry.events_of(RollResult):
        return
    if entry.skipped or not (view.sees(who) and view.history.stands(entry.number)):
        return
    lowered = 0
    for earlier in view.entries(upto=entry.number, tag=f"who:{who}", newest_first=True):
        if earlier.verb == "soften" and earlier.command.get("name") == who:
            lowered += earlier.command.get("colors", 1)
        rolls = [roll for roll in earlier.events_of(RollResult) if roll.who == who]
        if rolls or earlier.session != entry.session:
            results = _results_of(view, earlier, rolls[-1]) if rolls else None
            if results and earlier.session == entry.session:
                place = max(0, COLORS.index(rolls[-1].color) - lowered)
                yield f"{view.name(who)}'s {rolls[-1].result} becomes {results[place]} ({COLORS[place]})"
                return
            break
    yield f"{view.name(who)} has no recorded attack to lower, so this only charged the Karma"


def _results_of(view: View[Faserip], entry: Entry, roll: RollResult) -> list[str] | None:
    """The row of results of a roll that was made with a form, by `roll` or `stunt try`."""
    if not roll.result or roll.purpose not in ("action", "stunt"):
        return None
    if "attack" not in entry.command:  # It was settled later, so the form is in the entry that rolled it.
        earlier = view.entries(upto=entry.number - 1, tag=f"who:{roll.who}", newest_first=True)
        entry = next((rolled for rolled in earlier if rolled.verb in ("roll", "stunt try")), entry)
    form = entry.command.get("attack")
    return view.state.words(f"attacks.{find_form(view.state, form)}") if form else None
