"""A FASERIP sheet as facts."""

from collections.abc import Iterator
from typing import Any

from ledger.common.lists import NOTE
from ledger.event import Event
from ledger.faserip.characters.items import SWITCHES
from ledger.faserip.characters.sheet import HealthStated
from ledger.faserip.state import ABILITIES, POPULARITY, RESOURCES, Faserip
from ledger.model.accounts import Transfer
from ledger.model.facts import Fact, Facts, Fields, SheetFacts, items_in

HEALTH = Fact("Health")
# Each balance, with its account and its option.
_BALANCES = {
    Fact("earned Karma"): ("earned", "earned"),
    Fact("luck"): ("luck", "luck"),
    Fact("banked Karma"): ("advancement", "banked"),
}
# The facts that one option states, with its name and what it is given for no value.
_OPTIONS = {
    Fact(POPULARITY): ("popularity", 0),
    Fact("ethos"): ("ethos", "good"),
    Fact("real name"): ("real_name", ""),
    Fact("description"): ("about", ""),
    Fact("lost Endurance ranks"): ("lost_ranks", 0),
}
_RATINGS = {Fact(RESOURCES): "resources", Fact("armor"): "armor", Fact("force field"): "force_field"}
_CIVILIAN = Fact("civilian Popularity")
_STARTING = Fact("starting Karma")
_FEATURES = ("stunt", "power", "talent", "contact", "quirk", "gear", "attack")


class HeroFacts(SheetFacts[Faserip]):
    verbs = ("stunt forbid", "stunt allow")
    purchases = ("advance", "buy")
    amounts = (*_BALANCES, HEALTH)

    def read(self, state: Faserip, who: str) -> Facts:
        hero, ladder = state.heroes[who], state.ladder
        lost = ladder.of(hero.traits["Endurance"]).place - ladder.of(hero.current("Endurance")).place
        facts: dict[Fact, Any] = {
            Fact(name): hero.traits[name] for name in (*ABILITIES, RESOURCES, POPULARITY)
        }
        facts |= {
            Fact("ethos"): hero.ethos,
            Fact("real name"): hero.real_name or None,
            Fact("description"): hero.about or None,
            Fact("lost Endurance ranks"): lost,
            Fact("armor"): hero.armor or None,
            Fact("force field"): hero.force_field or None,
            _CIVILIAN: hero.civilian_popularity,
            _STARTING: hero.starting_karma,
        }
        for name, cost in hero.powers.items():
            facts |= {Fact("power", name): hero.traits[name], Fact("power", name, "cost"): cost}
        for name, talent in hero.talents.items():
            facts[Fact("talent", name)] = f"tier {talent.tier}"
            facts[Fact("talent", name, "helps")] = talent.helps or None
        facts |= {Fact("contact", name): True for name in hero.contacts}
        facts |= {Fact("quirk", name): True for name in hero.quirks}
        facts |= {Fact("tag", name): True for name in hero.tags}
        facts |= {Fact("gear", name): True if rank is None else rank for name, rank in hero.gear.items()}
        for name, attack in hero.attacks.items():
            facts[Fact("attack", name)] = attack.form or "none"
            facts[Fact("attack", name, "damage")] = attack.damage
            for part in ("trait", "kind", "material", "resisted_by"):
                facts[Fact("attack", name, part)] = getattr(attack, part) or None
            for part in SWITCHES:
                facts[Fact("attack", name, part)] = "yes" if getattr(attack, part) else None
        for sort, notes in hero.notes.items():
            facts |= {Fact(sort, name, NOTE): note or None for name, note in notes.items()}
        facts |= {Fact("protection", name): ",".join(kinds) for name, kinds in hero.protections.items()}
        for name, stunt in hero.stunts.items():
            facts[Fact("stunt", name)] = stunt.power
            facts[Fact("stunt", name, "attempts")] = stunt.attempts
            facts[Fact("stunt", name, "successes")] = stunt.successes
            facts[Fact("stunt", name, "forbidden")] = stunt.forbidden
        return facts

    def figures(self, state: Faserip, who: str) -> dict[Fact, int]:
        balances = {fact: state.balance(who, account) for fact, (account, _) in _BALANCES.items()}
        return balances | {HEALTH: state.heroes[who].body.points}

    def added(self, event: Event, who: str) -> Iterator[tuple[Fact, int]]:
        if isinstance(event, HealthStated) and event.who == who:
            yield HEALTH, event.change
        elif isinstance(event, Transfer) and event.cause in ("edit", "opening", "starting"):
            posted = dict(event.postings())
            for fact, (account, _) in _BALANCES.items():
                if amount := posted.get(f"{who}:{account}"):
                    yield fact, amount

    def edits(self, state: Faserip, who: str, wanted: Facts) -> Iterator[Fields]:
        hero, now = state.heroes[who], self.read(state, who)
        facts = {**now, **wanted}
        edit: Fields = {
            name: facts[fact] or blank for fact, (name, blank) in _OPTIONS.items() if fact in wanted
        }
        edit |= {name: str(facts[fact] or 0) for fact, name in _RATINGS.items() if fact in wanted}
        if any(Fact(ability) in wanted for ability in ABILITIES):
            edit["stats"] = " ".join(str(facts[Fact(ability)]) for ability in ABILITIES)
        if _CIVILIAN in wanted:
            score = wanted[_CIVILIAN]
            edit |= {"public_identity": True} if score is None else {"civilian_popularity": score}
        if _STARTING in wanted:
            edit["starting_karma"] = (
                hero.maximum(mental=True) if facts[_STARTING] is None else facts[_STARTING]
            )
        for fact, (account, option) in _BALANCES.items():
            if fact in wanted:
                edit[option] = max(0, state.balance(who, account) + wanted[fact])
        if HEALTH in wanted:
            grown = sum(facts[Fact(ability)] for ability in ABILITIES[:4]) - hero.maximum()
            edit["health"] = max(0, min(hero.maximum(), hero.body.points + wanted[HEALTH]) + grown)
        for sort in _FEATURES:
            for item in items_in(wanted, sort):
                if facts.get(item) is None:
                    edit.setdefault("drop", []).extend([f"{sort}:{item.name}"] if item in now else ())
                elif sort != "stunt":
                    edit.setdefault(sort, []).append(_spelled(item, facts) + _extras(item, now, facts))
        for item in items_in(wanted, "protection"):
            # It goes with its trait, which the other copy may have dropped.
            if _is_ranked(item.name, facts):
                edit.setdefault("protection", []).append(f"{item.name}={facts.get(item) or 'none'}")
        for item in items_in(wanted, "tag"):
            if facts.get(item) or item in now:
                edit.setdefault("tag" if facts.get(item) else "untag", []).append(item.name)
        if edit := {name: value for name, value in edit.items() if value != []}:
            yield {"verb": "character edit", "name": who, **edit}
        for item in items_in(wanted, "stunt"):
            yield from _stunt_edits(who, item, now, facts)

    def in_words(self, state: Faserip, who: str, fact: Fact, value: Any) -> str:
        ranked = (
            fact in _RATINGS
            or fact.sort in (*ABILITIES, "power", "gear")
            or fact.part in ("damage", "material")
        )
        if ranked and type(value) is int and fact.part != "cost":
            return f"{state.ladder.of(value).name} ({value})"
        return ""


def _is_ranked(name: str, facts: Facts) -> bool:
    return any(type(facts.get(fact)) is int for fact in (Fact(name), Fact("power", name), Fact("gear", name)))


def _spelled(item: Fact, facts: Facts) -> str:
    """A feature as its option takes it."""
    name, value = item.name, facts[item]

    def part(called: str) -> Any:
        return facts.get(Fact(item.sort, name, called))

    if item.sort == "power":
        return f"{name}={value},cost={part('cost') or 1}"
    if item.sort == "talent":
        return f"{name},tier={value.removeprefix('tier ')},helps={part('helps') or 'none'}"
    if item.sort == "attack":
        damage = "none" if part("damage") is None else part("damage")
        return f"{name}={value},damage={damage},trait={part('trait') or 'none'}"
    return name if value is True else f"{name}={value}"


def _extras(item: Fact, now: Facts, facts: Facts) -> str:
    """The details that older rules lack, so each is spelled only if it changes."""
    details = (
        Fact(item.sort, item.name, part) for part in ("kind", "material", "resisted_by", *SWITCHES, NOTE)
    )
    return "".join(
        f",{fact.part}={facts.get(fact) or 'none'}" for fact in details if facts.get(fact) != now.get(fact)
    )


def _stunt_edits(who: str, item: Fact, now: Facts, facts: Facts) -> Iterator[Fields]:
    if facts.get(item) is None:
        return
    stunt, forbidden = {"name": who, "stunt": item.name}, Fact("stunt", item.name, "forbidden")
    if item not in now:
        successes = facts[Fact("stunt", item.name, "successes")]
        yield {"verb": "stunt add", **stunt, "power": facts[item], "successes": successes}
    if facts[forbidden] != now.get(forbidden, False):
        yield {"verb": "stunt forbid" if facts[forbidden] else "stunt allow", **stunt}


FACTS = HeroFacts()
