"""Holds, evasions and other effects as buttons."""

from collections.abc import Iterator

from cli.verbs.controls import Button, Group, Menu
from ledger.advice import TO_FILL, retry, suggest
from ledger.common.clock import span
from ledger.entry import Entry
from ledger.faserip.fights.holds import holds_by, holds_on
from ledger.faserip.forms import GRAPPLING
from ledger.faserip.health.recovery import WaitCutShort
from ledger.faserip.state import Faserip


def wrestling(state: Faserip, who: str) -> Group:
    """What can be done about the holds that the character is in, or has on others."""
    named, holds, buttons = state.named(who), holds_on(state, who), []
    if holds:
        buttons.append(Button(suggest("escape", name=named).labelled("Escape")))
    for _, hold in holds:
        holder = state.named(hold.by)
        buttons.append(Button(suggest("release", name=holder, held=named).labelled(f"{holder.name} lets go")))
    for other, hold in holds_by(state, who):
        held = state.named(other)
        grapple = suggest("attack", who=(named,), target=(held,), form=GRAPPLING)
        if hold.bars:
            buttons.append(Button(grapple.labelled(f"Squeeze {held.name}"), "Strength, with no roll"))
        else:
            buttons.append(Button(grapple.labelled(f"Hold {held.name} fast"), "try for a full hold"))
        buttons.append(Button(suggest("release", name=named, held=held).labelled(f"Let go of {held.name}")))
    holders = " and ".join(state.name_of(hold.by) for _, hold in holds)
    return Group(f"Held by {holders}" if holds else "Holding", buttons)


def close_combat(state: Faserip, who: str) -> Iterator[Button]:
    named = state.named(who)
    yield Button(suggest("attack", who=(named,), form=GRAPPLING).labelled("Grapple"), "for a hold")
    yield Button(suggest("defend", name=named, how="evade", attacker=TO_FILL).labelled("Evade"))


def whom_to_evade(state: Faserip, who: str) -> Menu:
    """The other side first."""
    sides = state.fight.sides if state.fight else {}
    able = [other for other in state.in_play() if other != who and state.is_up(other)]
    opponents = [other for other in able if other in sides and sides[other] != sides.get(who)]
    runs = {"": opponents, "Others": [other for other in able if other not in opponents]}
    groups = [
        Group(
            title if opponents else "",
            [Button(retry(attacker=(one,)).labelled(one.name)) for one in map(state.named, run)],
        )
        for title, run in runs.items()
    ]
    return Menu("Evade whom?", groups, rolls=True)


def effects(state: Faserip, who: str) -> Group:
    """The Judge's: a new one, and the end of each that is not between two fighters."""
    named = state.named(who)
    add = suggest("effect add", name=(named,), trait="*").labelled("Add an effect")
    ends = (
        suggest("effect end", name=(named,), trait=effect.label or effect.trait or "*").labelled(
            f"End {effect.label}" if effect.label else f"End the effect on {effect.trait or 'all rolls'}"
        )
        for effect in state.heroes[who].effects.values()
        if not effect.other
    )
    return Group("Effects", [Button(add, "a shift, poison or regeneration", form=True), *map(Button, ends)])


def rest_of_the_wait(entry: Entry) -> Iterator[Button]:
    """The rest of a downtime is no plain wait, since it would be paid."""
    for cut in entry.events_of(WaitCutShort) if entry.verb == "wait" else ():
        in_turns = cut.turn and cut.seconds % cut.turn == 0
        count, unit = (cut.seconds // cut.turn, "turns") if in_turns else (cut.seconds, "seconds")
        yield Button(
            suggest("wait", count=count, unit=unit).labelled("Wait the rest"), span(cut.seconds, cut.turn)
        )
