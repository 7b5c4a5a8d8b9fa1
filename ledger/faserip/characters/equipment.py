"""The facts that describe a character, and give them gear, attacks and armor (E1, F3, F4)."""

from ledger.event import Personal
from ledger.faserip.state import Attack, Faserip, Rating
from ledger.features import USES, WRITES, Feature
from ledger.names import Names, listed
from ledger.spans import joined, say, term

# The features of the kind `TEXT`, which are named for their fields on the sheet.
TEXT, DESCRIPTIONS = "text", ("real_name", "about")


class Described(Personal):
    """A field that is None stays as it was."""

    kind = "described"

    real_name: str | None = None
    about: str | None = None

    def features(self) -> list[Feature]:
        return [Feature(WRITES, TEXT, field) for field in DESCRIPTIONS if getattr(self, field) is not None]

    def may_hide(self) -> bool:
        return self.secret or bool(self.real_name)

    def apply(self, state: Faserip) -> None:
        hero = state.heroes[self.who]
        if self.real_name is not None:
            hero.real_name = self.real_name
        if self.about is not None:
            hero.about = self.about

    def tell(self, names: Names) -> list[str]:
        lines = []
        if self.real_name is not None:
            lines.append(f"{names[self.who]}'s real name is {self.real_name or 'no longer on the sheet'}")
        if self.about is not None:
            lines.append(f"{names[self.who]}'s description is {'rewritten' if self.about else 'removed'}")
        return lines


class GearGained(Personal):
    kind = "gear_gained"
    writing = ("gear as trait",)

    gear: str
    number: int | None = None

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].gear[self.gear] = self.number

    def tell(self, names: Names) -> str:
        rank = "" if self.number is None else f" at {self.number}"
        return f"{names[self.who]} carries {self.gear}{rank}"


class AttackListed(Personal):
    kind = "attack_listed"
    writing = ("name as attack",)

    name: str
    attack: Attack

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].attacks[self.name] = self.attack

    def tell(self, names: Names) -> str:
        form = [term(self.attack.form)] if self.attack.form else []
        words = joined(", ", [*form, *self.attack.qualities])
        return say(f"{names[self.who]} has the attack {self.name} (", words, ")")


class ProtectionSet(Personal):
    """Armor, a force field, or all the kinds of damage that the trait named by `rating` protects `against`."""

    kind = "protection_set"

    rating: Rating
    force_field: bool = False
    against: tuple[str, ...] | None = None

    def features(self) -> list[Feature]:
        if self.against is None:
            return []
        return [Feature(WRITES, "protection", str(self.rating)), Feature(USES, "trait", str(self.rating))]

    def apply(self, state: Faserip) -> None:
        if self.against:
            state.heroes[self.who].protections[str(self.rating)] = self.against
        elif self.against is not None:
            del state.heroes[self.who].protections[str(self.rating)]
        elif self.force_field:
            state.heroes[self.who].force_field = self.rating
        else:
            state.heroes[self.who].armor = self.rating

    def tell(self, names: Names) -> str:
        if self.against is not None:
            return f"{names[self.who]}'s {self.rating} protects against {listed(self.against) or 'nothing'}"
        what = "force field" if self.force_field else "armor"
        return names[self.who] + (f"'s {what} is {self.rating}" if self.rating else f" has no {what}")
