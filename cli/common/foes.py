"""Foes as buttons: a new one that numbers itself, and those who have retired."""

import re
from collections.abc import Callable, Iterator
from itertools import count, islice

from cli.verbs.controls import Button
from ledger.advice import suggest
from ledger.common.characters import CharacterRetired
from projections.view import View

# How many of the latest retirements are looked through, and how many buttons are offered.
LOOKED_THROUGH, MOST_OFFERED = 60, 12
OTHER_FOE = Button(suggest("character add", npc=True).labelled("Another foe…"), form=True)


def family(name: str) -> str:
    """What "Thug 1" and "Thug 2" have in common."""
    return re.sub(r" \d+$", "", name)


def with_count(name: str, number: int) -> str:
    return f"{name} \N{MULTIPLICATION SIGN}{number}" if number > 1 else name


def new_foe(view: View, kind: str, detail: str, **sheet: object) -> Button:
    name = next(it for it in (f"{kind} {number}" for number in count(1)) if not view.resolver.exactly(it))
    return Button(suggest("character add", name=name, npc=True, **sheet).labelled(f"Add {name}"), detail)


def retired_foes(view: View, may_return: Callable[[str], bool] = lambda who: True) -> Iterator[Button]:
    """By family, newest first. They are found in the log, which spares reading everyone who ever retired."""
    state = view.state
    families: dict[str, set[str]] = {}
    for entry in islice(view.entries(tag=f"kind:{CharacterRetired.kind}", newest_first=True), LOOKED_THROUGH):
        for who in (it.who for it in entry.events if isinstance(it, CharacterRetired)):
            if state.roster[who].npc and state.roster[who].retired and may_return(who):
                families.setdefault(family(state.name_of(who)), set()).add(who)
    for name, them in islice(families.items(), MOST_OFFERED):
        named = tuple(sorted(map(state.named, them), key=lambda it: it.name))
        label = with_count(name, len(named)) if named[1:] else named[0].name
        yield Button(suggest("character return", who=named).labelled(label), "as they left")
