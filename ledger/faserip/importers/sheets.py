"""What rosters, stat blocks and actors have in common: a sheet on its way to `character add`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ledger.errors import Refusal
from ledger.faserip import state
from ledger.faserip.characters.adding import AddCharacter
from ledger.faserip.importers.spelling import power_in, rank_in
from ledger.faserip.ranks import HIGHEST
from ledger.faserip.traits import LETTERS
from ledger.grammar import LONGEST_NAME
from ledger.importers import Intake, Options, Row, Source
from ledger.importers.files.cells import number_in, quoted
from ledger.model.state import CHARACTER
from ledger.names import key, listed, pick, same

T = TypeVar("T")
ABILITIES = tuple(ability.lower() for ability in state.ABILITIES)
_ABSENT = ("", "-", "\u2013", "\u2014")


@dataclass
class Sheet:
    campaign: state.Faserip
    name: str
    player: str = ""
    npc: bool = False
    traits: dict[str, int] = field(default_factory=dict)
    powers: dict[str, int] = field(default_factory=dict)
    talents: list[str] = field(default_factory=list)
    contacts: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @property
    def max_health(self) -> int:
        return sum(self.traits[ability] for ability in state.PHYSICAL)

    def read_abilities(self, cells: Mapping[str, str]) -> None:
        faults = []
        for ability in state.ABILITIES:
            text = cells.get(ability.lower(), "")
            if (number := self._rank(ability, text)) is None:
                faults.append(f"{ability} {quoted(text)} is not a rank" if text else f"{ability} is missing")
            else:
                self.traits[ability] = number
        if faults:
            whose = f" for {self.name}" if self.name else ""
            raise Refusal("; ".join(faults) + whose)

    def read_figure(self, figure: str, text: str) -> None:
        """Health, Karma, Resources or Popularity. Of two, as in `150/40`, the first is the hero's."""
        if text in _ABSENT:
            return
        label, first = figure.capitalize(), text.partition("/")[0]
        number = number_in(first)
        if number is None:
            number = number_in(first.partition("(")[0])
        if figure in ("health", "karma"):
            self._check_total(label, text, number)
            return
        if number is None or abs(number) > HIGHEST or (number < 0 and label == state.RESOURCES):
            number = self._rank(label, first, prose=True)
        if number is None:
            self.doubts.append(f"{label} {quoted(text)} cannot be read, so it is left at the default")
        else:
            self.traits[label] = number

    def read_power_line(self, text: str) -> None:
        self.read_power(*power_in(self.campaign.ladder, text))

    def read_power(self, name: str, rank: str) -> None:
        name = name[: LONGEST_NAME - 16].strip()
        if key(name) in LETTERS or same(name, (*state.ABILITIES, state.RESOURCES, state.POPULARITY)):
            name += " (power)"
        if (number := self._rank(name, rank, prose=True)) is None or not name:
            given = f": {quoted(rank)} is not a rank" if rank else ": it has no rank"
            self.doubts.append(f"the power {quoted(name)} is left out{given}")
        elif same(name, self.powers):
            self.doubts.append(f"the power {quoted(name)} is listed twice, and the first is kept")
        else:
            self.powers[name] = number
            if not number:
                self.doubts.append(f"the power {quoted(name)} is given as 0")

    def command(self, name: str, **more: Any) -> AddCharacter:
        values = {
            "name": name,
            "stats": " ".join(str(self.traits[ability]) for ability in state.ABILITIES),
            "power": [f"{power}={number}" for power, number in self.powers.items()],
            "talent": [it[:LONGEST_NAME] for it in self.talents if it],
            "contact": [it[:LONGEST_NAME] for it in self.contacts if it],
            "resources": str(self.traits[state.RESOURCES]) if state.RESOURCES in self.traits else None,
            "popularity": self.traits.get(state.POPULARITY),
        }
        return AddCharacter.of(values | more | ({"player": self.player} if self.player else {}))

    def differences(self, hero: state.Hero) -> list[str]:
        numbers = {key(trait): number for trait, number in hero.traits.items()}
        changed = [it for it, number in (self.traits | self.powers).items() if numbers.get(key(it)) != number]
        known = {key(it) for it in (*hero.talents, *hero.contacts)} | {""}
        return changed + [it for it in (*self.talents, *self.contacts) if key(it[:LONGEST_NAME]) not in known]

    def _rank(self, label: str, text: str, prose: bool = False) -> int | None:
        reading = rank_in(self.campaign.ladder, text, prose)
        if reading and reading.at_odds:
            self.doubts.append(
                f"{label} {quoted(text)} has a number outside its rank, and the number is kept"
            )
        return reading.number if reading else None

    def _check_total(self, label: str, text: str, stated: int | None) -> None:
        parts = state.PHYSICAL if label == "Health" else state.MENTAL
        if stated != (total := sum(self.traits[ability] for ability in parts)):
            letters = " + ".join(part[0] for part in parts)
            self.doubts.append(f"{label} is given as {quoted(text)}, but {letters} is {total}, which stands")


def chosen(found: list[T], name_of: Callable[[T], str], source: Source, intake: Intake) -> list[T]:
    """All that were found, or only the one that the `character` option names."""
    if source.options.character and len(found) > 1:
        name = pick(
            source.options.character, dict.fromkeys(filter(None, map(name_of, found))), "character in it"
        )
        found = [next(it for it in found if name_of(it) == name)]
        intake.explain(f"Only {name} is taken, as asked.")
    intake.expect(len(found))
    return found


def add_sheet(
    row: Row, sheet: Sheet, options: Options, identity: object = None, **more: Any
) -> tuple[str, bool]:
    """The character's id, and whether they are new. With an `identity`, a changed sheet is still theirs."""
    intake, name = row.intake, sheet.name
    if options.character and not key(name).startswith(key(options.character)):
        name = options.character
    content = identity or (sheet.traits, sheet.powers, sheet.talents, sheet.contacts)
    if not row.is_new("character", key(name), content):
        who = row.who
        if identity:
            _warn_of_differences(row, sheet, who)
    elif who := _namesake(intake, name, sheet, any_sheet=bool(identity)):
        intake.report.known += 1
        _warn_of_differences(row, sheet, who)
    else:
        receipt = row.execute(sheet.command(row.free_name(name), npc=sheet.npc or options.npc, **more))
        for doubt in sheet.doubts:
            row.warn(doubt)
        intake.claimed.add(who := next(iter(receipt.entry.names)))
        return who, True
    intake.claimed.add(who)
    return who, False


def _namesake(intake: Intake, name: str, sheet: Sheet, any_sheet: bool) -> str:
    """The same character, if they came into the campaign some other way."""
    who = intake.resolver.exactly(name, CHARACTER)
    if not who or who in intake.claimed or intake.state.roster[who].retired:
        return ""
    alike = set(sheet.differences(intake.state.heroes[who])).isdisjoint(state.ABILITIES)
    return who if alike or any_sheet else ""


def _warn_of_differences(row: Row, sheet: Sheet, who: str) -> None:
    if differing := sheet.differences(row.intake.state.heroes[who]):
        row.warn(
            f"{row.intake.state.name_of(who)} is already here and differs in {listed(differing)}. "
            "The sheet is left as it is: edit the character to change it."
        )
