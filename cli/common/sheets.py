"""What every game's menu of a character has."""

from collections.abc import Sequence

from cli.verbs.controls import Button, Group, Menu, Option
from ledger.advice import Named, retry, suggest

SECRET = Option("Secret", [retry(secret=True).labelled("Secret")], rare=True)


def retire(foe: Named) -> Button:
    return Button(suggest("character retire", who=(foe,)).labelled("Retire"))


def targets(opponents: Sequence[Button], others: Sequence[Button], rolls: bool = False) -> Menu:
    return Menu(
        "Attack whom?", [Group("", opponents), Group("Others" if opponents else "", others)], rolls=rolls
    )
