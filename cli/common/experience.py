"""Experience as buttons: awards, the grid that ends a session, and raising a trait."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from cli.verbs.controls import Button, Group, Menu, Option
from ledger.advice import TO_FILL, Advice, Suggestion, advise, retry, suggest
from ledger.entry import Entry
from ledger.model.accounts import Transfer
from ledger.model.state import State
from projections.view import View

AWARD_MENU, SPEND_MENU = "award", "spend"
# A raise that was paid for is offered to the Judge for so many entries.
RAISES_LAST = 40
_RAISE = re.compile(r"(.+) to (\d{1,4})")

# Given whose trait and its new rating: the edit that writes it down, or None if the sheet needs none.
Writer = Callable[[str, str, int], Suggestion | None]


class Raise(NamedTuple):
    """The next point of a trait. Without a `price`, the buyer enters one."""

    trait: str
    now: int
    price: int | None


def award_menu(view: View, who: str, unit: str, reasons: tuple[str, ...]) -> Menu:
    """For one character, or else for whoever of the party stays picked."""
    state = view.state
    subject = {"who": (state.named(who),)} if who else {}
    buttons = [
        Button(suggest("award", **subject, amount=TO_FILL, reason=it).labelled(_title(it))) for it in reasons
    ]
    buttons.append(Button(suggest("award", **subject, amount=TO_FILL, reason=TO_FILL).labelled("Other…")))
    if who:
        return Menu(f"Award {view.name(who)}", [Group("", buttons, keypad=unit)])
    heroes = [retry(who=(state.named(it),)).labelled(view.name(it)) for it in view.player_characters()]
    party = [view.name(it) for it in view.resolver.party()]
    return Menu(
        "Award the party",
        [Group("", buttons, keypad=f"{unit} each")],
        [Option("Who", heroes, several=True, picked=party)],
    )


def session_awards(state: State, who: str, unit: str, merits: tuple[str, ...]) -> list[Button]:
    """A point for each merit that is ticked, and any number more."""
    named = (state.named(who),)
    ticks = [suggest("award", who=named, amount=1, reason=it).labelled(_title(it), 1) for it in merits]
    more = suggest("award", who=named, amount=TO_FILL, reason="the evening's play").labelled(f"More {unit}")
    return [Button(it) for it in (*ticks, more)]


def spend_menu(view: View, who: str, unit: str, raises: dict[str, list[Raise]]) -> Menu:
    """`raises` are by the title of their group. No rule checks a price, so the buyer may give another."""
    named, held = view.state.named(who), view.state.balance(who, view.system.earnings)
    groups = [
        Group(title, [_buy(view.state, who, it, held) for it in offered if held])
        for title, offered in raises.items()
    ]
    other = suggest("spend", name=named, amount=TO_FILL, reason=TO_FILL).labelled("Something else…")
    return Menu(
        f"{named.name} has {held:,} {unit}",
        [*groups, Group("At any price", [Button(other)])],
        [Option("The price", [retry(amount=TO_FILL).labelled("At another price")])] if held else [],
    )


def raises_paid(view: View, entry: Entry, write: Writer) -> Iterator[Advice]:
    """Spending changes no sheet, so each raise that an entry paid for needs the Judge's edit."""
    for paid in (it for it in entry.events if isinstance(it, Transfer) and it.cause == "spending"):
        who, found = paid.source.partition(":")[0], _RAISE.fullmatch(paid.reason)
        if found and who in view.in_play() and (edit := write(who, found[1], int(found[2]))):
            noted = suggest(edit.verb, **edit.fields, note=f"bought in #{entry.number}")
            text = f"{view.name(who)} has paid to raise {paid.reason}"
            yield advise(text, noted.labelled(f"Raise {paid.reason}"))


def raises_unwritten(view: View, write: Writer) -> Iterator[Advice]:
    if view.players:
        return
    after = max(0, view.number - RAISES_LAST)
    for who in view.player_characters():
        for entry in view.entries(after, tag=f"account:{who}:{view.system.earnings}"):
            yield from raises_paid(view, entry, write)


def _buy(state: State, who: str, it: Raise, held: int) -> Button:
    """If the usual price is more than is `held`, the button asks for one."""
    price, detail = it.price, f"{it.now} to {it.now + 1}"
    if price and price > held:
        price, detail = None, f"{detail}, usually costs {price}"
    spend = suggest(
        "spend", name=state.named(who), amount=price or TO_FILL, reason=f"{it.trait} to {it.now + 1}"
    )
    return Button(spend.labelled(it.trait, price), detail)


def _title(reason: str) -> str:
    return reason[0].upper() + reason[1:]
