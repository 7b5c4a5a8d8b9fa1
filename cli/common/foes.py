"""Foes as buttons: those who wait for a fight, those who have retired, and new ones."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice

from cli.verbs.controls import Button, Group, Menu, Option
from ledger.advice import suggest
from ledger.common.characters import CharacterRetired
from ledger.entry import events_in
from ledger.names import created_in, key
from projections.view import View

MENU = "foes"
# How many of the latest retirements are looked through, and how many buttons are offered.
LOOKED_THROUGH, MOST_OFFERED = 60, 12


def menu(
    view: View,
    title: str,
    stock: Iterable[Button],
    initiative: Group | None = None,
    options: Sequence[Option] = (),
    may_return: Callable[[str], bool] = lambda who: True,
) -> Menu:
    """`initiative` begins the fight, in a game that keeps one, and `options` say who is in it."""
    other = Button(suggest("character add", npc=True).labelled("Another foe…"), form=True)
    retired = islice(_retired(view, may_return), MOST_OFFERED)
    groups = [Group("Bring back", list(retired)), Group("New foes", [*stock, other])]
    return Menu(title, [initiative, *groups] if initiative else groups, options)


def family(view: View, who: str) -> str:
    """What "Thug 1" and "Thug 2" have in common."""
    return view.state.roster[who].group or re.sub(r" \d+$", "", view.name(who))


def families(view: View, foes: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for who in foes:
        found.setdefault(family(view, who), []).append(who)
    return found


def label(view: View, members: Sequence[str]) -> str:
    """One foe's name, or their family's with how many they are."""
    if len(members) == 1:
        return view.name(members[0])
    return f"{family(view, members[0])} \N{MULTIPLICATION SIGN}{len(members)}"


def numbered(view: View, stem: str) -> str:
    """The first of "Thug 1", "Thug 2" and so on that is free."""
    return next(name for number in count(1) if not view.resolver.exactly(name := f"{stem} {number}"))


def new_foe(view: View, kind: str, detail: str, **sheet: object) -> Button:
    name = numbered(view, kind)
    return Button(suggest("character add", name=name, npc=True, **sheet).labelled(f"Add {name}"), detail)


def names_taken(view: View) -> set[str]:
    """The keys of the names and groups that are in play."""
    return {key(listing.group or listing.name) for listing in view.state.current().values()}


def lately_retired(view: View) -> list[str]:
    """Newest first. They are found in the log, which spares reading everyone who ever retired."""
    entries = islice(view.entries(tag=f"kind:{CharacterRetired.kind}", newest_first=True), LOOKED_THROUGH)
    left = (event.who for _, event in events_in(entries, CharacterRetired))
    return [who for who in dict.fromkeys(left) if view.state.roster[who].retired]


def _retired(view: View, may_return: Callable[[str], bool]) -> Iterator[Button]:
    """By family, newest first."""
    roster, taken = view.state.roster, names_taken(view)
    away = [who for who in lately_retired(view) if roster[who].npc]
    for members in families(view, away).values():
        newest = max(members, key=created_in)
        if roster[newest].minion:
            if key(roster[newest].group or view.name(newest)) not in taken:
                yield _fresh_minions(view, [who for who in members if created_in(who) == created_in(newest)])
        elif able := sorted(
            (who for who in members if may_return(who) and not roster[who].minion), key=view.name
        ):
            back = suggest("character return", who=tuple(map(view.state.named, able)))
            yield Button(back.labelled(label(view, able)), "as they left")


def _fresh_minions(view: View, members: Sequence[str]) -> Button:
    """Minions do not return. As many are added again, with the same sheet."""
    model = view.state.named(members[0])
    group = view.state.roster[model.id].group
    several = {"count": len(members)} if group else {}
    again = suggest("character add", name=group or model.name, like=model, npc=True, minion=True, **several)
    return Button(again.labelled(label(view, members)), "unhurt")
