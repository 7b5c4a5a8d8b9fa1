"""A secret identity, and the Popularity of whoever is under the mask (C3)."""

from collections.abc import Iterable, Sequence
from typing import cast

from ledger.advice import advise, suggest
from ledger.audience import EVERYONE, Audience, whisper_to
from ledger.command import Past
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.faserip.state import CIVILIAN, Faserip
from ledger.names import Names, key


def identity_tag(who: str) -> str:
    return f"identity:{who}"


class IdentitySet(Personal):
    """An identity is `kept` secret, or becomes public. `popularity` is the civilian one, for those who may know it."""

    kind = "identity_set"

    kept: bool = True
    popularity: int | None = None

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].civilian_popularity = self.popularity

    def tags(self) -> Iterable[str]:
        return (*super().tags(), identity_tag(self.who))

    def may_hide(self) -> bool:
        return True

    def tell(self, names: Names) -> str:
        if not self.kept:
            return f"{names[self.who]}'s identity is public"
        score = "" if self.popularity is None else f", with civilian Popularity {self.popularity:,}"
        return f"{names[self.who]} has a secret identity{score}"


def means_civilian(state: Faserip, who: str, text: str) -> bool:
    """Whether what was typed for a trait is the civilian Popularity. The start of any other name comes first."""
    typed, whole = key(text.replace("-", " ").replace("_", " ")), key(CIVILIAN)
    if not (typed and whole.startswith(typed)):
        return False
    hero = state.heroes[who]
    if any(key(name).startswith(key(text)) for name in (*hero.ranked, *hero.stunts)):
        return False
    if hero.civilian_popularity is None and typed == whole:
        mask = suggest("character edit", name=state.named(who), secret_identity=True)
        advice = advise("Give them one", mask.labelled("Give a secret identity"))
        raise state.refusal(
            who, "has no secret identity, and so no civilian Popularity.", advice, field="trait"
        )
    return hero.civilian_popularity is not None


def audience_for(history: Past, characters: Sequence[str], trait: str) -> Audience:
    """A roll or an adjustment of the civilian Popularity would show it, so it is a whisper to that hero."""
    state = cast(Faserip, history.state)
    masked = [who for who in characters if who in state.heroes and means_civilian(state, who, trait)]
    heroes = [who for who in masked if not state.roster[who].npc]
    if heroes and len(characters) > 1:
        raise Refusal("A civilian Popularity is for that hero's player alone.", "Name one hero at a time.")
    return whisper_to(*heroes) if heroes else EVERYONE
