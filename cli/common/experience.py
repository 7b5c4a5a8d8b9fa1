"""Experience as buttons: awards, the grid that ends a session, and raising a trait."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from cli.common.sheets import retire
from cli.verbs.controls import Button, Controls, Group, Menu, Opens, Option, S
from ledger.advice import TO_FILL, Named, retry, suggest
from ledger.common.experience import Raise
from ledger.model.state import State
from ledger.names import capitalized
from projections.view import View

AWARD_MENU, SPEND_MENU = "award", "spend"
AWARD_THE_PARTY = Button(Opens(AWARD_MENU, label="Award"))


class ExperienceControls(Controls[S]):
    """The controls of a game whose heroes earn points, and spend them on their traits."""

    # What the points are called, the usual reasons for an award, and what earns one at a session's end.
    unit: ClassVar[str]
    reasons: ClassVar[Sequence[str]]
    merits: ClassVar[Sequence[str]]

    def raises(self, state: S, who: str) -> Mapping[str, Sequence[Raise]]:
        """By the title of their group."""
        raise NotImplementedError

    def menu(self, view: View[S], name: str, who: str) -> Menu | None:
        if name == AWARD_MENU:
            awards = self._awards(who=(view.state.named(who),))
            return Menu(f"Award {view.name(who)}", [Group("", awards, keypad=capitalized(self.unit))])
        return self._spend_menu(view, who) if name == SPEND_MENU else None

    def table_menu(self, view: View[S], name: str) -> Menu | None:
        if name != AWARD_MENU:
            return None
        heroes = {
            who: retry(who=(view.state.named(who),)).labelled(view.name(who))
            for who in view.player_characters()
        }
        present = [heroes[who] for who in view.resolver.party()]
        return Menu(
            "Award the party",
            [Group("", self._awards(), keypad=f"{capitalized(self.unit)} each")],
            [Option("Who", list(heroes.values()), several=True, picked=present)],
        )

    def session_awards(self, view: View[S], who: str) -> Sequence[Button]:
        """A point for each merit that is ticked, and any number more."""
        hero = view.state.named(who)
        ticks = [
            suggest("award", who=(hero,), amount=1, reason=merit).labelled(capitalized(merit), 1)
            for merit in self.merits
        ]
        return [*map(Button, ticks), for_the_evening(hero, f"More {self.unit}")]

    def between_sessions(self, view: View[S], who: str) -> Iterator[Group]:
        hero = view.state.named(who)
        for title, offered in self.raises(view.state, who).items():
            yield Group(title, [_ask_for(hero, step) for step in offered])

    def _awards(self, **subject: object) -> list[Button]:
        reasons = {**{capitalized(reason): reason for reason in self.reasons}, "Other…": TO_FILL}
        return [
            Button(suggest("award", **subject, amount=TO_FILL, reason=reason).labelled(label))
            for label, reason in reasons.items()
        ]

    def _spend_menu(self, view: View[S], who: str) -> Menu:
        """The buyer may name another price than the usual."""
        hero, purse = view.state.named(who), view.system.purse(view.state)
        held = purse.held(view.state, who)
        groups = [
            Group(title, [_buy(hero, step, held) for step in offered if held])
            for title, offered in self.raises(view.state, who).items()
        ]
        other = suggest("spend", name=hero, amount=TO_FILL, reason=TO_FILL).labelled("Something else…")
        if purse.counter:
            other = other.labelled(f"Something else, for {self.unit}…")
        return Menu(
            f"{hero.name} has {held:,} {purse.counter or self.unit}",
            [*groups, Group("At any price", [Button(other)])],
            [Option("The price", [retry(price=TO_FILL).labelled("At another price")])],
        )


def for_the_evening(hero: Named, label: str) -> Button:
    """The cell of the session's grid that takes any amount."""
    return Button(suggest("award", who=(hero,), amount=TO_FILL, reason="the evening's play").labelled(label))


def upkeep(state: State, who: str, unit: str) -> Iterator[Button]:
    """A hero earns and spends, and a foe retires."""
    if state.roster[who].npc:
        yield retire(state.named(who))
    else:
        yield Button(Opens(AWARD_MENU, who, "Award"))
        yield Button(Opens(SPEND_MENU, who, f"Spend {unit}"))


def _ask_for(hero: Named, step: Raise) -> Button:
    """A usual price is left unsaid, so that the one in force at the approval is paid."""
    price = None if step.price else TO_FILL
    advance = suggest("advance", name=hero, trait=step.trait, to=step.now + 1, price=price)
    return Button(advance.labelled(step.trait, step.price), f"{step.now} to {step.now + 1}")


def _buy(hero: Named, step: Raise, held: int) -> Button:
    """If the usual price is more than is `held`, the button asks for one."""
    price, detail = step.price, f"{step.now} to {step.now + 1}"
    if price and price > held:
        price, detail = None, f"{detail}, usually costs {price}"
    advance = suggest("advance", name=hero, trait=step.trait, to=step.now + 1, price=price or TO_FILL)
    return Button(advance.labelled(step.trait, price), detail)
