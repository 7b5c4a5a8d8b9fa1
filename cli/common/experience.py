"""Experience as buttons: awards, the grid that ends a session, and raising a trait."""

from cli.verbs.controls import Button, Group, Menu, Option
from ledger.advice import TO_FILL, retry, suggest
from ledger.common.experience import Raise
from ledger.model.state import State
from projections.view import View

AWARD_MENU, SPEND_MENU = "award", "spend"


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
    """`raises` are by the title of their group. The buyer may name another price than the usual."""
    named, held = view.state.named(who), view.state.balance(who, view.system.earnings)
    groups = [
        Group(title, [_buy(view.state, who, it, held) for it in offered if held])
        for title, offered in raises.items()
    ]
    other = suggest("spend", name=named, amount=TO_FILL, reason=TO_FILL).labelled("Something else…")
    return Menu(
        f"{named.name} has {held:,} {unit}",
        [*groups, Group("At any price", [Button(other)])],
        [Option("The price", [retry(price=TO_FILL).labelled("At another price")])] if held else [],
    )


def _buy(state: State, who: str, step: Raise, held: int) -> Button:
    """If the usual price is more than is `held`, the button asks for one."""
    price, detail = step.price, f"{step.now} to {step.now + 1}"
    if price and price > held:
        price, detail = None, f"{detail}, usually costs {price}"
    advance = suggest(
        "advance", name=state.named(who), trait=step.trait, to=step.now + 1, price=price or TO_FILL
    )
    return Button(advance.labelled(step.trait, price), detail)


def _title(reason: str) -> str:
    return reason[0].upper() + reason[1:]
