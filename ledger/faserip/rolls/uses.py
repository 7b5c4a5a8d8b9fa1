"""A table's own ways to spend: what each does, what it costs a hero, and paying for it (U5)."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ledger.advice import TO_FILL, Suggestion, advise, suggest
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.faserip.payments import spend
from ledger.faserip.prices import Price, by_formula, quoted
from ledger.faserip.settings import SETTINGS
from ledger.faserip.state import Faserip
from ledger.model.counters import has_counters
from ledger.model.decision import Decision
from ledger.model.settings import Rules
from ledger.names import Names, counted, key, pick

SHIFT, DAMAGE, REROLL, COLOR, HEAL, STORY = "shift", "damage", "reroll", "color", "heal", "story"
BEFORE_THE_DIE, AFTER_THE_DIE, AT_ANY_TIME = (SHIFT, DAMAGE), (REROLL, COLOR), (HEAL, STORY)


class Use(NamedTuple):
    """Without a `counter` it is paid in Karma."""

    name: str
    effect: str
    amount: int
    counter: str

    @property
    def title(self) -> str:
        return self.name.replace("-", " ").replace("_", " ").capitalize()

    @property
    def does(self) -> str:
        return what_it_does(self.effect, self.amount)


def what_it_does(effect: str, amount: int) -> str:
    return {
        SHIFT: f"+{amount} CS",
        DAMAGE: f"damage up {counted(amount, 'rank')}",
        REROLL: "a new die",
        COLOR: "one color better",
        HEAL: f"{amount:,} Health",
        STORY: "",
    }[effect]


class UseMade(Personal):
    """The events around it pay for it and carry it out."""

    kind = "use_made"

    use: str
    effect: str
    amount: int = 1

    def tell(self, names: Names) -> str:
        does = what_it_does(self.effect, self.amount)
        return f'{names[self.who]} uses "{self.use}"' + (f": {does}" if does else "")


_known: tuple[Rules, Mapping[str, Use]] = {}, {}


def uses_of(state: Faserip, effects: Iterable[str] = ()) -> list[Use]:
    """The table's uses, or those with these effects. Rules never change in place, so the latest are kept."""
    global _known
    rules, found = _known
    if rules is not state.rules:
        rows = SETTINGS.rows(state.rules, "uses")
        found = {name: Use(name, row["effect"], row["amount"], row["in"]) for name, row in rows.items()}
        _known = state.rules, found
    return [use for use in found.values() if not effects or use.effect in effects]


def find_use(state: Faserip, text: str) -> Use:
    """The one that was meant, in any case and with spaces for hyphens."""
    if not (known := {use.name: use for use in uses_of(state)}):
        make = suggest("rules set", settings=TO_FILL).labelled("Set a house rule")
        raise Refusal(
            f'This table has no uses, so there is no "{text}".',
            advise("A house rule makes one", make),
            field="use",
        )
    return known[pick(key(text).replace(" ", "-"), known, "use", "use")]


def price_of_use(state: Faserip, who: str, use: Use) -> Price:
    setting = f"uses.{use.name}.price"
    formula = state.rules.get(setting, "0")
    return Price(int(formula)) if formula.isdecimal() else by_formula(state, who, setting)


def covers(state: Faserip, who: str, pool: str, use: Use) -> bool:
    """Whether this is a team pool that can pay for the hero's use."""
    price = quoted(price_of_use, state, who, use)
    return pool in state.pools_open_to(who) and price is not None and price <= state.spendable(pool)


def ways_to_pay(state: Faserip, who: str, use: Use, way: Suggestion, pool: str = "") -> Iterator[Suggestion]:
    """`way` with the name and price, if the hero or the pool on the roll can pay. Or else, from each that can."""
    if (price := quoted(price_of_use, state, who, use)) is None:
        return
    label = f"{use.title} ({use.does})" if use.does else use.title
    if use.counter:
        if has_counters(state, who) and price <= state.balance(who, use.counter):
            yield way.labelled(f"{label}, in {use.counter}", price)
    elif price <= state.spendable(who) or covers(state, who, pool, use):
        yield way.labelled(label, price)
    else:
        for team in map(state.named, state.pools_open_to(who)):
            if price <= state.spendable(team.id):
                yield way.filled(pool=team).labelled(f"{label} from {team.name}", price)


def pay_for(decision: Decision[Faserip], who: str, use: Use, pool: str = "") -> None:
    """From its counter, or else as for a roll: luck first, or from a team pool."""
    decision.emit(UseMade(who=who, use=use.name, effect=use.effect, amount=use.amount))
    price = price_of_use(decision.state, who, use).recorded(decision)
    if use.counter:
        from ledger.common.counters import pay

        pay(decision, who, use.counter, price, "use", use.name)
    else:
        spend(decision, who, price, "use", use.name, pool, luck=True)
