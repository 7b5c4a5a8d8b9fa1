"""What every game's menu of a character has."""

from collections.abc import Sequence

from cli.verbs.controls import Button, Group, Menu, Option
from ledger.advice import Named, retry, suggest
from ledger.model.state import State
from projections.view import View


def audiences(state: State) -> Option:
    """For the Judge alone, or for one hero's player too."""
    heroes = (who for who in state.in_play() if who in state.roster and not state.roster[who].npc)
    whispers = (retry(whisper=(who,)).labelled(f"Whisper to {state.name_of(who)}") for who in heroes)
    return Option("Secret", [retry(secret=True).labelled("Secret"), *whispers], rare=True)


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
