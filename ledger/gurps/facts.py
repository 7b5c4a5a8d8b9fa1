"""A GURPS sheet as facts."""

from collections.abc import Iterator
from typing import Any

from ledger.gurps.characters.editing import ATTRIBUTES, BASED_ON
from ledger.gurps.state import SWITCHES, GurpsState
from ledger.model.facts import Fact, Facts, Fields, SheetFacts, items_in

# An ability's parts that one option states.
_OPTIONS = ("power", "level", "type", "damage", "fp_cost", "uses", *SWITCHES)
_ENHANCEMENT, _LIMITATION = "enhancement ", "limitation "


class GurpsFacts(SheetFacts[GurpsState]):
    """Will, Per, HP and FP move with their attributes, so their facts are how far they stand from those."""

    verbs = ("power add", "power edit", "ability add", "ability edit", "ability remove")

    def read(self, state: GurpsState, who: str) -> Facts:
        sheet = state.sheets[who]
        facts: dict[Fact, Any] = {
            Fact(name): score - sheet.attributes.get(BASED_ON.get(name, ""), 0)
            for name, score in sheet.attributes.items()
        }
        facts |= {Fact("skill", name): level for name, level in sheet.skills.items()}
        facts |= {Fact("trait", name): True for name in sheet.traits}
        for name, power in sheet.powers.items():
            facts |= {Fact("power", name): power.source, Fact("power", name, "Talent"): power.talent}
        for name, ability in sheet.abilities.items():
            parts = {option: getattr(ability, option) or None for option in _OPTIONS}
            parts |= {"": ability.points, "level": ability.level}
            parts |= {_ENHANCEMENT + text: level for text, level in ability.enhancements.items()}
            parts |= {_LIMITATION + text: True for text in ability.limitations}
            facts |= {Fact("ability", name, part): value for part, value in parts.items()}
        return facts

    def figures(self, state: GurpsState, who: str) -> dict[Fact, int]:
        return {Fact(name): state.sheets[who].attributes[name] for name in BASED_ON}

    def edits(self, state: GurpsState, who: str, wanted: Facts) -> Iterator[Fields]:
        now = self.read(state, who)
        facts = {**now, **wanted}
        edit: Fields = {}
        if any(Fact(name) in wanted for name in ATTRIBUTES):
            edit = {name.lower(): max(0, _score(facts, name)) for name in ATTRIBUTES}
        for item in (*items_in(wanted, "skill"), *items_in(wanted, "trait")):
            if facts[item] is None:
                edit.setdefault("drop", []).append(item.name)
            else:
                spelled = item.name if item.sort == "trait" else f"{item.name}={facts[item]}"
                edit.setdefault(f"{item.sort}s", []).append(spelled)
        if edit:
            yield {"verb": "character edit", "name": who, **edit}
        for item in items_in(wanted, "power"):
            if facts.get(item):
                verb = "power edit" if item in now else "power add"
                talent = facts[Fact("power", item.name, "Talent")]
                yield {"verb": verb, "name": who, "power": item.name, "source": facts[item], "talent": talent}
        for item in items_in(wanted, "ability"):
            named = {"name": who, "ability": item.name}
            if facts.get(item) is not None:
                parts = {fact.part: value for fact, value in wanted.items() if fact.whole == item}
                yield {"verb": "ability edit" if item in now else "ability add", **named, **_options(parts)}
            elif item in now:
                yield {"verb": "ability remove", **named}

    def in_words(self, state: GurpsState, who: str, fact: Fact, value: Any) -> str:
        if fact.sort in BASED_ON:
            return str(state.sheets[who].attributes[BASED_ON[fact.sort]] + value)
        return f"{value} points" if fact.sort == "ability" and not fact.part else ""


def _score(facts: Facts, name: str) -> int:
    score: int = facts[Fact(name)] + (facts[Fact(BASED_ON[name])] if name in BASED_ON else 0)
    return score


def _options(parts: dict[str, Any]) -> Fields:
    """The options that give an ability's parts these values."""
    options: Fields = {}
    for part, value in parts.items():
        text = (
            part.removeprefix(_ENHANCEMENT)
            if part.startswith(_ENHANCEMENT)
            else part.removeprefix(_LIMITATION)
        )
        if part == "fp_cost":
            options[part] = value or 0
        elif value is None:
            options.setdefault("drop", []).append(text)
        elif part.startswith(_ENHANCEMENT):
            options.setdefault("enhancements", []).append(f"{text}={value}")
        elif part.startswith(_LIMITATION):
            options.setdefault("limitations", []).append(text)
        else:
            options[part or "points"] = value
    return options


FACTS = GurpsFacts()
