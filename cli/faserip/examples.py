"""What a table's formulas come to in a few everyday cases, for a made-up hero and by the rules that play uses."""

from collections.abc import Iterator, Sequence

from cli.verbs.games import Example
from ledger.faserip import prices
from ledger.faserip.karma.raises import Rise
from ledger.faserip.karma.victories import worth_to
from ledger.faserip.prices import Price
from ledger.faserip.state import ABILITIES, Faserip, Hero, Stunt
from ledger.model.formulas import tags_in
from ledger.model.settings import Rules

_WHO, _POWER, _STUNT = "hero", "Flight", "Loop"
_NUMBER = 30
# For each kind of raise: a trait of that kind, and what to call it.
_TRAITS = {
    "ability": (ABILITIES[0], "An ability"),
    "power": (_POWER, "A power"),
    "resources": ("Resources", "Resources"),
    "popularity": ("Popularity", "Popularity"),
}


def examples(rules: Rules, key: str) -> list[Example]:
    family, name, *_ = [*key.split("."), ""]
    if family not in ("formulas", "advance") or (formula := rules.get(f"formulas.{name}")) is None:
        return []
    tagged = {tag: _amounts(rules, name, [tag]) for tag in tags_in(formula)}
    return [
        Example(case, amount, {tag: amounts.get(case, amount) for tag, amounts in tagged.items()})
        for case, amount in _amounts(rules, name, []).items()
    ]


def _amounts(rules: Rules, name: str, tags: Sequence[str]) -> dict[str, int]:
    traits = dict.fromkeys((*ABILITIES, *(trait for trait, _ in _TRAITS.values())), _NUMBER)
    hero = Hero(traits, powers={_POWER: 1}, stunts={_STUNT: Stunt(_POWER)}, tags=list(tags))
    state = Faserip(rules=rules, heroes={_WHO: hero})
    cases = _raises(state, *_TRAITS[name]) if name in _TRAITS else _others(state, name)
    return {case: price.amount for case, price in cases if price}


def _raises(state: Faserip, trait: str, called: str) -> Iterator[tuple[str, Price | None]]:
    for start, enters_rank in ((10, False), (20, True), (40, False)):
        state.heroes[_WHO].traits[trait] = start
        rise = Rise(state, _WHO, trait)
        to = rise.next_rank if enters_rank else rise.next_step
        yield f"{called} from {start} to {to:,}", rise.price(to) if to <= rise.ceiling else None


def _others(state: Faserip, name: str) -> Iterator[tuple[str, Price | None]]:
    match name:
        case "talent":
            for tier in range(1, min(state.number("buy.talent_tiers"), 3) + 1):
                yield f"A talent at tier {tier}", prices.price_of_talent(state, _WHO, tier)
        case "contact":
            for number in (6, 30):
                yield f"A contact with Resources of {number}", prices.price_of_contact(state, _WHO, number)
        case "new_power":
            for number in (6, 30):
                yield f"A new power at {number}", prices.price_of_power(state, _WHO, number)
        case "stunt":
            for successes in (0, 5):
                case = f"A stunt of a power at {_NUMBER}, after {successes} successes"
                state.heroes[_WHO].stunts[_STUNT].successes = successes
                yield case, prices.price_of_attempt(state, _WHO, _STUNT)
        case "victory":
            for worth in (20, 75):
                case = f"A foe worth {worth}, to a hero whose best is {_NUMBER}"
                yield case, worth_to(state, _WHO, (), [worth])
        case "gain" | "loss":
            for usual in (10, 100):
                yield f"A {name} of {usual}", prices.price_of(state, _WHO, name, usual)
