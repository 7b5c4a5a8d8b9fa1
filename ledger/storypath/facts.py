"""A Storypath sheet as facts."""

from collections.abc import Iterator
from typing import Any

from ledger.model.facts import Fact, Facts, Fields, SheetFacts, items_in
from ledger.storypath.characters.editing import WEAPON_KINDS
from ledger.storypath.derived import rating
from ledger.storypath.state import StorypathState

# The facts that one option states, which is named as their field of the sheet.
_OPTIONS = {
    Fact(name.replace("_", " ")): name for name in ("tier", "soft_armor", "hard_armor", "scale", "pool")
}
_NONE = "no tags"


class StorypathFacts(SheetFacts[StorypathState]):
    def read(self, state: StorypathState, who: str) -> Facts:
        sheet = state.sheets[who]
        facts: dict[Fact, Any] = {fact: getattr(sheet, name) for fact, name in _OPTIONS.items()}
        for trait in (*state.words("traits.attributes"), *state.words("traits.skills")):
            facts[Fact("", trait)] = rating(state, who, trait)
        for name, weapon in sheet.weapons.items():
            for part, is_kind in (("", False), ("kind", True)):
                tags = sorted(tag for tag in weapon.tags if (tag in WEAPON_KINDS) == is_kind)
                facts[Fact("weapon", name, part)] = ",".join(tags) or _NONE
        return facts

    def edits(self, state: StorypathState, who: str, wanted: Facts) -> Iterator[Fields]:
        edit: Fields = {name: wanted[fact] for fact, name in _OPTIONS.items() if fact in wanted}
        for item in items_in(wanted, ""):
            edit.setdefault("traits", []).append(f"{item.name}={wanted[item]}")
        now = self.read(state, who)
        for item in items_in(wanted, "weapon"):
            kind = Fact("weapon", item.name, "kind")
            parts = {fact: wanted.get(fact, now.get(fact)) for fact in (item, kind)}
            # An edit keeps a part that it does not give, so one that loses a part is discarded first.
            if any(
                now.get(fact) not in (None, tags) and tags in (None, _NONE) for fact, tags in parts.items()
            ):
                edit.setdefault("discard", []).append(item.name)
            if parts[item]:
                tags = ",".join(tags for tags in parts.values() if tags not in (None, _NONE))
                edit.setdefault("weapons", []).append(f"{item.name}={tags}")
        if edit:
            yield {"verb": "character edit", "name": who, **edit}


FACTS = StorypathFacts()
