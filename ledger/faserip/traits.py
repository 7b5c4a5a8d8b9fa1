"""Finding a trait, the column that it rolls on, and lasting changes to it (H1, J3, S4)."""

from typing import Annotated

from ledger.advice import advise, suggest
from ledger.command import Command
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.faserip.ranks import HIGHEST, Rank
from ledger.faserip.state import ABILITIES, MENTAL, PHYSICAL, POPULARITY, Faserip, Hero, stamina
from ledger.grammar import NameArg, ReasonArg, Signed, arg
from ledger.model.decision import Decision
from ledger.names import Names, key, pick, same

LETTERS = {ability[0].lower(): ability for ability in ABILITIES}

TraitArg = Annotated[str, arg("TRAIT", refers="trait")]


def rollable(hero: Hero) -> list[str]:
    """The character's traits and mastered stunts."""
    return [*hero.traits, *(name for name, stunt in hero.stunts.items() if stunt.mastered)]


def find_trait(state: Faserip, who: str, text: str, stunts: bool = True) -> str:
    """The trait that was typed, by its letter or the start of its name. With `stunts`, mastered ones count."""
    hero = state.heroes[who]
    if ability := LETTERS.get(key(text)):
        return ability
    if (stunt := same(text, hero.stunts)) and not (stunts and hero.stunts[stunt].mastered):
        attempt = suggest("stunt try", name=state.named(who), stunt=stunt)
        if stunts:
            advice = advise(
                "It is not mastered yet", attempt.labelled("Try the stunt", state.number("stunts.cost"))
            )
        else:
            advice = advise(f"It follows {hero.stunts[stunt].power}.")
        raise Refusal(
            f'"{stunt}" is a stunt of {state.name_of(who)}\'s.',
            advice,
            field="trait",
            about=[state.named(who)],
        )
    return pick(text, rollable(hero) if stunts else hero.traits, f"trait of {state.name_of(who)}'s")


def check_new_trait(state: Faserip, who: str, name: str) -> None:
    """Refuses a name that a trait or stunt has, or that is the letter of an ability."""
    hero = state.heroes[who]
    if taken := LETTERS.get(key(name)) or same(name, [*hero.traits, *hero.stunts]):
        raise Refusal(
            f'{state.name_of(who)} already has "{taken}". Choose another name.', about=[state.named(who)]
        )


def column_of(state: Faserip, who: str, trait: str, columns: int = 0) -> Rank:
    """With effects and a stunt's own shift. All shifts are summed before the ladder's ends stop them."""
    hero = state.heroes[who]
    number, shift = _number_and_shift(hero, trait)
    return state.ladder.shifted(state.ladder.of(abs(number)), shift + columns)


def _number_and_shift(hero: Hero, trait: str) -> tuple[int, int]:
    if stunt := hero.stunts.get(trait):
        number, shift = _number_and_shift(hero, stunt.power) if stunt.number is None else (stunt.number, 0)
        shift += stunt.columns
    else:
        number, shift = hero.current(trait), 0
    if effect := hero.effects.get(trait):
        return (number, shift + effect.columns) if effect.number is None else (effect.number, 0)
    return number, shift


class TraitMoved(Personal):
    """The base of every lasting change to a trait's number. `number` and `rank` are the outcome, for telling."""

    trait: str
    change: int
    number: int
    rank: str

    def apply(self, state: Faserip) -> None:
        hero = state.heroes[self.who]
        hero.traits[self.trait] += self.change
        if self.trait not in ABILITIES:
            return
        mental = self.trait in MENTAL
        track = hero.track(mental)
        if track.points:
            track.points = max(1, track.points + self.change)
        if (
            self.trait == stamina(mental)
            and track.lowered is not None
            and track.lowered >= hero.traits[self.trait]
        ):
            track.lowered = None
        if self.trait in PHYSICAL:
            track.negative_lost = min(track.negative_lost, hero.maximum())

    def moved(self, names: Names) -> str:
        return f"{names[self.who]}'s {self.trait} {self.number - self.change} -> {self.number} ({self.rank})"


class TraitAdjusted(TraitMoved):
    kind = "trait_adjusted"

    reason: str

    def tell(self, names: Names) -> str:
        return f"{self.moved(names)}: {self.reason}"


def adjust(decision: Decision[Faserip], who: str, trait: str, change: int, reason: str) -> None:
    number = decision.state.heroes[who].traits[trait] + change
    least = -HIGHEST if trait == POPULARITY else 0
    if not least <= number <= HIGHEST:
        raise Refusal(
            f"{decision.name(who)}'s {trait} would be {number:,}.",
            f"Keep it from {least:,} to {HIGHEST:,}.",
            about=[decision.state.named(who)],
        )
    rank = decision.state.ladder.of(abs(number)).name
    decision.emit(TraitAdjusted(who=who, trait=trait, change=change, number=number, rank=rank, reason=reason))


class Adjust(Command):
    """Change a trait for good by a signed number, free of charge."""

    verb = "adjust"
    section = "Characters"
    example = 'adjust Ada popularity -5 "bad press"'

    name: NameArg
    trait: TraitArg
    change: Annotated[Signed, arg("N")]
    reason: ReasonArg

    def decide(self, decision: Decision[Faserip]) -> None:
        if not self.change:
            raise Refusal(
                "An adjustment of 0 changes nothing.", "Give a number such as 5 or -5.", field="change"
            )
        adjust(
            decision,
            self.name,
            find_trait(decision.state, self.name, self.trait, stunts=False),
            self.change,
            self.reason,
        )
