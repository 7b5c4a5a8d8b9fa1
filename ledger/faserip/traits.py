"""Finding a trait, and lasting changes to it (H1, J3, E7)."""

from collections.abc import Collection
from typing import Annotated, Any, Self

from ledger.advice import advise, suggest
from ledger.audience import Audience
from ledger.command import Past
from ledger.common.several import ForSeveral, each_of
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.faserip.identity import audience_for, means_civilian
from ledger.faserip.prices import price_of_attempt, quoted
from ledger.faserip.ranks import HIGHEST, Ladder, is_rank
from ledger.faserip.state import (
    ABILITIES,
    CIVILIAN,
    MENTAL,
    PHYSICAL,
    POPULARITY,
    Faserip,
    Hero,
    Rating,
    stamina,
)
from ledger.grammar import ReasonArg, Signed, Wording, arg
from ledger.model.decision import Decision
from ledger.names import Names, key, pick, same
from ledger.spans import ARROW, say

LETTERS = {ability[0].lower(): ability for ability in ABILITIES}

TraitArg = Annotated[str, arg("TRAIT", refers="trait")]


def rollable(hero: Hero) -> list[str]:
    """The character's traits, ranked gear and mastered stunts."""
    return [*hero.ranked, *(name for name, stunt in hero.stunts.items() if stunt.mastered)]


def pick_trait(text: str, traits: Collection[str], what: str, field: str = "") -> str:
    """An ability by its letter, or one of `traits` by its name."""
    return LETTERS.get(key(text)) or pick(text, traits, what, field)


def read_rating(ladder: Ladder, text: str, traits: Collection[str], field: str) -> Rating:
    """A rank's number, or else the name of one of `traits`. An exact rank wins: `In` is Incredible (E7)."""
    return ladder.number(text) if is_rank(text) else pick_trait(text, traits, "rank or trait", field)


def find_trait(state: Faserip, who: str, text: str, stunts: bool = True) -> str:
    """The trait that was typed, by its letter or the start of its name. With `stunts`, all that rolls counts."""
    hero = state.heroes[who]
    if ability := LETTERS.get(key(text)):
        return ability
    if (stunt := same(text, hero.stunts)) and not (stunts and hero.stunts[stunt].mastered):
        attempt = suggest("stunt try", name=state.named(who), stunt=stunt)
        attempt = attempt.labelled("Try the stunt", quoted(price_of_attempt, state, who, stunt))
        advice = (
            advise("It is not mastered yet", attempt) if stunts else f"It follows {hero.stunts[stunt].power}."
        )
        raise Refusal(f'"{stunt}" is a stunt of {state.name_of(who)}\'s.', advice, field="trait")
    if not stunts and (gear := same(text, hero.gear)) and not same(text, hero.traits):
        edit = suggest("character edit", name=state.named(who), gear=(f"{gear}={hero.current(gear)}",))
        raise Refusal(
            f'"{gear}" is gear, which is never advanced or adjusted.',
            advise("Write its new rank on the sheet", edit.labelled("Edit the gear")),
            field="trait",
        )
    return pick(text, rollable(hero) if stunts else hero.traits, f"trait of {state.name_of(who)}'s")


def find_personal(state: Faserip, who: str, text: str, stunts: bool = True) -> str:
    """`find_trait`, or the civilian Popularity, for a command that then keeps itself to that hero's player."""
    return CIVILIAN if means_civilian(state, who, text) else find_trait(state, who, text, stunts)


def check_new_trait(state: Faserip, who: str, name: str) -> None:
    """Refuses a name that a trait, stunt, ranked gear or effect has, or that is the letter of an ability."""
    hero = state.heroes[who]
    if taken := LETTERS.get(key(name)) or same(name, [*hero.ranked, *hero.stunts, *hero.effects]):
        raise state.refusal(who, f'already has "{taken}". Choose another name.')


def _lasting(hero: Hero, trait: str) -> int:
    return hero.current(trait) if hero.is_civilian(trait) else hero.traits[trait]


class TraitMoved(Personal):
    """The base of every lasting change to a trait's number. `number` and `rank` are the outcome, for telling."""

    using = ("trait",)

    trait: str
    change: int
    number: int
    rank: str

    @classmethod
    def to(cls, number: int, state: Faserip, who: str, trait: str, **fields: Any) -> Self:
        change, rank = number - _lasting(state.heroes[who], trait), state.ladder.of(abs(number)).name
        return cls(who=who, trait=trait, change=change, number=number, rank=rank, **fields)

    def apply(self, state: Faserip) -> None:
        hero = state.heroes[self.who]
        if hero.is_civilian(self.trait) and hero.civilian_popularity is not None:
            hero.civilian_popularity += self.change
            return
        hero.traits[self.trait] += self.change
        if self.trait not in ABILITIES:
            return
        mental = self.trait in MENTAL
        track = hero.track(mental)
        if track.points:
            track.points = max(1, track.points + self.change)
        is_lowered = self.trait == stamina(mental) and track.lowered is not None
        if is_lowered and hero.current(self.trait) >= hero.traits[self.trait]:
            track.lowered = None
        if self.trait in PHYSICAL:
            track.negative_lost = min(track.negative_lost, hero.maximum())

    def tell(self, names: Names) -> str:
        before = f"{names[self.who]}'s {self.trait} {self.number - self.change}"
        return say(before, ARROW, f"{self.number} ({self.rank})")


class TraitAdjusted(TraitMoved):
    kind = "trait_adjusted"

    reason: str

    def tell(self, names: Names) -> str:
        return say(super().tell(names), self.reason and f": {self.reason}")


def adjust(decision: Decision[Faserip], who: str, trait: str, change: int, reason: str) -> None:
    number = _lasting(decision.state.heroes[who], trait) + change
    least = -HIGHEST if trait in (POPULARITY, CIVILIAN) else 0
    if not least <= number <= HIGHEST:
        raise Refusal(
            f"{decision.name(who)}'s {trait} would be {number:,}.", f"Keep it from {least:,} to {HIGHEST:,}."
        )
    decision.emit(TraitAdjusted.to(number, decision.state, who, trait, reason=reason))


class Adjust(ForSeveral):
    """Change a trait for good by a signed number, free of charge."""

    verb = "adjust"
    section = "Characters"
    example = 'adjust Ada popularity -5 "bad press"'

    trait: TraitArg
    change: Annotated[Signed, arg("N"), Wording(hint="Such as 5 or -5.")]
    reason: ReasonArg

    def default_audience(self, history: Past) -> Audience:
        usual = super().default_audience(history)
        return usual.within(audience_for(history, each_of(self.name), self.trait))

    def decide(self, decision: Decision[Faserip]) -> None:
        if not self.change:
            raise Refusal(
                "An adjustment of 0 changes nothing.", "Give a number such as 5 or -5.", field="change"
            )
        for who in each_of(self.name):
            trait = find_personal(decision.state, who, self.trait, stunts=False)
            adjust(decision, who, trait, self.change, self.reason)
