"""What the table must decide or should not forget: an open roll, someone dying, a stunt nearly mastered.

Every write loads this, so the rules behind a reminder are imported only when it may be due.
"""

from collections.abc import Iterator

from ledger.advice import Advice, advise, suggest
from ledger.common.clock import WEEK
from ledger.entry import Entry
from ledger.faserip.conditions import turns_left, ways_to_survive
from ledger.faserip.state import DEAD, DYING, Faserip
from ledger.names import counted, listed
from projections.faserip.fights import advice
from projections.view import View


def reminders(view: View[Faserip], entry: Entry) -> Iterator[Advice]:
    """What is said after the reply to an entry."""
    state = view.state
    for who in filter(view.sees, state.undecided):
        if not view.players or who in entry.names:
            yield from open_roll(view, who)
    for who in state.due:
        if not view.players or who in entry.names:
            yield from advice.due_check(view, who)
    yield from advice.unfinished_attacks(view)
    yield from advice.drafted_awards(view, entry)
    if state.undecided and entry.verb in ("wait", "downtime"):
        yield advise("The clock stopped at this roll. Once it is settled, wait out any time that is left")
    # An import of thousands must not look at every sheet for each of them.
    if entry.batch is None:
        for who in state.in_play():
            hero = state.heroes[who]
            if DYING in (hero.body.condition, hero.mind.condition) and view.sees(who):
                yield from _dying(state, who)
    yield from _healing_not_given(view, entry)
    if any(it.kind.startswith("stunt_") for it in entry.events):
        yield from _stunts(view, entry)
    if entry.verb == "downtime":
        yield from _donations(view)


def choices(view: View[Faserip], who: str) -> Iterator[Advice]:
    """An open roll or a due check holds its character, so nothing else is offered until it is settled."""
    if not (hero := view.state.heroes.get(who)):
        return
    if hero.open_roll:
        yield from open_roll(view, who)
    elif hero.due:
        yield from advice.due_check(view, who)
    else:
        yield from _dying(view.state, who)
        if not (view.state.due or view.state.undecided):
            yield from advice.unfinished_attacks(view, who)


def open_roll(view: View[Faserip], who: str) -> Iterator[Advice]:
    """A secret roll is not in the players' state, so its prices cannot give the die away."""
    if view.state.heroes[who].open_roll:
        from ledger.faserip.rolls.feats import ways_to_settle

        yield advise(
            f"{view.name(who)} must {what_settles(view.state, who)}", *ways_to_settle(view.state, who)
        )


def what_settles(state: Faserip, who: str) -> str:
    """The choice that an open roll puts, in words."""
    from ledger.faserip.rolls.feats import ways_to_soften

    roll = state.heroes[who].open_roll
    return "soften or pass" if roll and ways_to_soften(state, who, roll) else "pay or pass"


def _dying(state: Faserip, who: str) -> Iterator[Advice]:
    hero = state.heroes[who]
    for mental, status in ((False, "dying"), (True, "fading")):
        if hero.track(mental).condition == DYING and hero.body.condition != DEAD:
            left = counted(turns_left(state, who, mental), "turn")
            yield advise(
                f"{state.name_of(who)} is {status}, {left} left", *ways_to_survive(state, who, mental)
            )


def _donations(view: View[Faserip]) -> Iterator[Advice]:
    state = view.state
    party = view.resolver.party()
    if late := [
        state.named(it) for it in party if state.heroes[it].weekly.get("donation") != state.clock // WEEK
    ]:
        deed = suggest("deed", who=tuple(late), kind="donation").labelled("Record donations")
        yield advise(
            f"{listed(it.name for it in late)} {'has' if len(late) == 1 else 'have'} not donated this week",
            deed,
        )


def _healing_not_given(view: View[Faserip], entry: Entry) -> Iterator[Advice]:
    """On the dying `heal` is aid, which restores no Health (H4)."""
    if entry.verb != "heal" or not (amount := entry.command.get("amount")) or view.players:
        return
    from ledger.faserip.health.wounds import HealthRegained

    healed = {it.who for it in entry.events if isinstance(it, HealthRegained)}
    track = {"mental": True} if entry.command.get("mental") else {}
    for name in (view.state.named(who) for who in entry.command["who"] if who not in healed):
        again = suggest("heal", who=(name,), amount=amount, **track).labelled(f"Heal {amount:,} now")
        yield advise(f"This only stopped {name.name} dying, and did not restore the {amount:,} Health", again)


def _stunts(view: View[Faserip], entry: Entry) -> Iterator[Advice]:
    from ledger.faserip.rolls.stunts import StuntEvent, StuntFailed

    state, events = view.state, [it for it in entry.events if isinstance(it, StuntEvent)]
    for who, name in dict.fromkeys((it.who, it.stunt) for it in events):
        if state.heroes[who].stunts[name].successes == state.number("stunts.mastery") - 1:
            yield advise(f'"{name}" is one success from mastery')
    for event in events:
        if isinstance(event, StuntFailed) and event.first and not view.players:
            forbid = suggest("stunt forbid", name=state.named(event.who), stunt=event.stunt)
            yield advise("To rule it out", forbid.labelled("Forbid the stunt"))
