"""What every game's menu of a character has."""

from collections.abc import Sequence

from cli.verbs.controls import Button, Group, Menu, Option
from ledger.advice import Named, retry, suggest
from projections.view import View

SECRET = Option("Secret", [retry(secret=True).labelled("Secret")], rare=True)


def retire(foe: Named) -> Button:
    return Button(suggest("character retire", who=(foe,)).labelled("Retire"))


def bring_back(view: View, who: str) -> list[Button]:
    """For someone who is absent or retired. Minions do not return."""
    listing, back = view.state.roster[who], suggest("character return", who=(view.state.named(who),))
    can_return = listing.absent or (listing.retired and not listing.minion)
    return [Button(back.labelled("Bring back"))] if can_return else []


def targets(opponents: Sequence[Button], others: Sequence[Button], rolls: bool = False) -> Menu:
    return Menu(
        "Attack whom?", [Group("", opponents), Group("Others" if opponents else "", others)], rolls=rolls
    )
