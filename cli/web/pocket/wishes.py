"""What a player can ask for from home, each with its slip."""

from collections.abc import Iterator
from typing import NamedTuple

from cli.verbs.controls import Button, Group
from cli.verbs.forms import fields_of
from cli.verbs.games import game_of
from cli.verbs.slips import blank, slip
from cli.verbs.verb import write_verb
from ledger.advice import TO_FILL, Suggestion, suggest
from ledger.common.career import unit_of
from ledger.model.counters import balances
from projections.view import View

# By verb, the blank that says what is paid.
COSTS = {"spend": "amount", "advance": "price", "buy": "price"}


class Blank(NamedTuple):
    """`mark` stands for it in the slip. If it `costs`, its value is the price."""

    mark: str
    label: str
    number: bool
    costs: bool


class Wish(NamedTuple):
    """A plan holds one raise of each `trait`. Savings do not pay for what comes `from_earnings`."""

    label: str
    detail: str
    price: int | None
    slip: str
    blanks: list[Blank]
    trait: str
    from_earnings: bool


def wishes(view: View, hero: str) -> dict[str, list[Wish]]:
    """By the title of their group: the game's own purchases, and then what every game has."""
    groups = [*game_of(view.system.name).controls().between_sessions(view, hero), _usual(view, hero)]
    return {group.title: list(_wishes(view, hero, group)) for group in groups if group.buttons}


def _usual(view: View, hero: str) -> Group:
    named, unit = view.state.named(hero), unit_of(view.system)
    asked = (
        suggest("spend", name=named, amount=TO_FILL, reason=TO_FILL).labelled(f"Spend {unit}"),
        suggest("award", who=(named,), amount=TO_FILL, reason=TO_FILL).labelled("Ask for an award"),
        suggest("goal", name=named, what=TO_FILL, price=TO_FILL).labelled("Set a goal"),
        suggest("correct", entry=TO_FILL, amount=TO_FILL).labelled("Ask to correct a line of the statement"),
        suggest("note", text=TO_FILL).labelled("Tell the Judge something"),
        suggest("thread open", title=TO_FILL, promise=(named,)).labelled("Make a promise"),
    )
    spend, award = asked[:2]
    in_counters = (
        way.filled(counter=name).labelled(f"{words} {name}")
        for name in balances(view.state, hero)
        for way, words in ((spend, "Spend"), (award, "Ask for"))
    )
    return Group("Anything else", list(map(Button, (*asked, *in_counters))))


def _wishes(view: View, hero: str, group: Group) -> Iterator[Wish]:
    controls, pays = game_of(view.system.name).controls(), view.system.purse(view.state).counter
    for asked, detail, _ in group.buttons:
        assert isinstance(asked, Suggestion)
        # The plan adds up only what comes out of the purse that pays for advancement.
        is_planned = asked.verb not in ("spend", "bank") or asked.fields.get("counter", "") == pays
        cost = COSTS.get(asked.verb) if is_planned else None
        blanks = [
            Blank(blank(field.param), field.label, field.number, field.param.name == cost)
            for field in fields_of(write_verb(view.system.commands[asked.verb]), controls)
            if asked.fields.get(field.param.name) is TO_FILL
        ]
        # As plain text, since a template would put a blank's mark in other words.
        text = "".join(iter(slip(view, hero, asked)))
        trait = str(asked.fields.get("trait", ""))
        price = asked.price if is_planned else None
        yield Wish(asked.label, detail, price, text, blanks, trait, asked.verb == "spend")
