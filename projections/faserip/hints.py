"""What a reply adds once: a wait cut short, idle banking, healing not given, a stunt nearly mastered, and the like.

Every write loads this, so the rules behind a hint are imported only when it may be due.
"""

from collections.abc import Iterator

from ledger.advice import Advice, advise, suggest
from ledger.common.clock import WEEK
from ledger.entry import Entry
from ledger.faserip.state import Faserip
from ledger.names import listed
from projections.view import View

_MAY_BRING_FAME = ("deed", "victory", "defeat", "approve", "pay", "pass", "use")
_FAME = [f"popularity.{occasion}" for occasion in ("victory", "rescue", "charity", "public_defeat")]


def hints(view: View[Faserip], entry: Entry) -> Iterator[Advice]:
    if view.state.undecided and entry.verb in ("wait", "downtime"):
        yield advise("The clock stopped at this roll. Once it is settled, wait out any time that is left")
    if entry.verb == "bank" and entry.command["amount"] > 1 and (counter := view.state.word("advance.pays")):
        undo = "ask the Judge to undo it" if view.players else "undo it"
        yield advise(
            f"Banked Karma buys nothing here, since {counter} pays for advancement. To have it back, {undo}"
        )
    yield from _healing_not_given(view, entry)
    if any(event.kind.startswith("stunt_") for event in entry.events):
        yield from _stunts(view, entry)
    if entry.verb in _MAY_BRING_FAME and not view.players and any(map(view.state.number, _FAME)):
        from projections.faserip.popularity import offers

        yield from offers(view, entry)
    if entry.verb == "downtime":
        yield from _donations(view)


def _donations(view: View[Faserip]) -> Iterator[Advice]:
    state, week = view.state, view.state.clock // WEEK
    late = [
        state.named(who) for who in view.resolver.party() if state.heroes[who].weekly.get("donation") != week
    ]
    if late:
        deed = suggest("deed", who=tuple(late), kind="donation").labelled("Record donations")
        have = "has" if len(late) == 1 else "have"
        yield advise(f"{listed(hero.name for hero in late)} {have} not donated this week", deed)


def _healing_not_given(view: View[Faserip], entry: Entry) -> Iterator[Advice]:
    """On the dying `heal` is aid, which restores no Health (H4)."""
    if entry.verb != "heal" or not (amount := entry.command.get("amount")) or view.players:
        return
    from ledger.faserip.health.wounds import HealthRegained

    healed = {regained.who for regained in entry.events_of(HealthRegained)}
    track = {"mental": True} if entry.command.get("mental") else {}
    for name in (view.state.named(who) for who in entry.command["who"] if who not in healed):
        again = suggest("heal", who=(name,), amount=amount, **track).labelled(f"Heal {amount:,} now")
        yield advise(f"This only stopped {name.name} dying, and did not restore the {amount:,} Health", again)


def _stunts(view: View[Faserip], entry: Entry) -> Iterator[Advice]:
    from ledger.faserip.rolls.stunts import StuntEvent, StuntFailed

    state, events = view.state, entry.events_of(StuntEvent)
    for who, name in dict.fromkeys((event.who, event.stunt) for event in events):
        if state.heroes[who].stunts[name].successes == state.number("stunts.mastery") - 1:
            yield advise(f'"{name}" is one success from mastery')
    for event in events:
        if isinstance(event, StuntFailed) and event.first and not view.players:
            forbid = suggest("stunt forbid", name=state.named(event.who), stunt=event.stunt)
            yield advise("To rule it out", forbid.labelled("Forbid the stunt"))
