"""Whether a command that is decided again in another copy comes out as it did at the table."""

from collections.abc import Callable
from itertools import zip_longest

from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.event import Event, left_waiting
from ledger.names import listed
from ledger.telling import in_one_line

# The keys of `Event.as_roll` that say how a roll came out. Its column or target may differ, if these do not.
OUTCOME = ("die", "dice", "color", "result", "success", "successes", "critical", "botch")


def check_same_rolls(old: Entry, new: Entry, id_here: Callable[[str], str]) -> None:
    """The table has played on from each roll, so one that comes out otherwise is refused."""
    for there, here in zip_longest(_rolls(old), _rolls(new)):
        if _outcome(there) != _outcome(here):
            raise Refusal(
                f"Its roll would turn out differently.\nThere: {_told(old, there)}\nHere: {_told(new, here)}"
            )
    if [die.who and id_here(die.who) for die in old.dice] != [die.who for die in new.dice]:
        raise Refusal("Its roll would turn out differently: one of its dice would be someone else's.")
    # No later entry of the other copy makes this decision, so it would hold up all that follow.
    if waiting := set(left_waiting(new.events)) - set(map(id_here, left_waiting(old.events))):
        names = listed(sorted(new.names_then[who] for who in waiting))
        raise Refusal(f"It would leave {names} with a roll to settle, which the other copy never had.")


def other_effect(old: Entry, new: Entry) -> str:
    """What it does here, if that is another amount or another kind of thing. Otherwise it is empty."""
    if list(map(_effect, old.events)) == list(map(_effect, new.events)):
        return ""
    if added := _only_in(new, old):
        return f"It has another effect here: {added}"
    lost = _only_in(old, new)
    return lost and f"This part of it does not happen here: {lost}"


def _only_in(entry: Entry, other: Entry) -> str:
    effects = list(map(_effect, other.events))
    own = (event for event in entry.events if _effect(event) not in effects)
    return "; ".join(_told(entry, event) for event in own if event.tell(entry.names_then))


def outcomes(entry: Entry) -> list[list[object]]:
    """How each roll came out that the entry made or settled."""
    return [_outcome(event) for event in _rolls(entry)]


def amount_of(event: Event) -> object:
    """What it pays, deals or heals, or None."""
    return getattr(event, "amount", None)


def _effect(event: Event) -> tuple[str, object]:
    return event.kind, amount_of(event)


def _rolls(entry: Entry) -> list[Event]:
    return [event for event in entry.events if event.as_roll()]


def _outcome(event: Event | None) -> list[object]:
    roll = event.as_roll() if event else None
    return [roll.get(key) for key in OUTCOME] if roll else []


def _told(entry: Entry, event: Event | None) -> str:
    if event is None:
        return "no such roll"
    return " ".join(in_one_line(entry, event).split())
