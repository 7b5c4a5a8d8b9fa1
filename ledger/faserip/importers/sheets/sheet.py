"""Reading one value of a sheet. Whatever is doubtful is left out, and said to be."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ledger.faserip import state
from ledger.faserip.characters.items import SHAPES
from ledger.faserip.importers.sheets.draft import Draft
from ledger.faserip.importers.spelling import (
    LONGEST_LABEL,
    RankReading,
    is_nothing,
    mentions,
    rank_in,
    tidy_name,
    without_materials,
)
from ledger.faserip.ranks import HIGHEST
from ledger.faserip.traits import LETTERS
from ledger.grammar import LONGEST_NAME, LONGEST_TEXT
from ledger.importers import Finding
from ledger.importers.files.cells import number_in, quoted
from ledger.importers.report import SelfPlaced
from ledger.names import key, listed, same

# As many of each list as `character add` takes.
MOST_FEATURES = 200
# A command would take any of these names for a detail of the item before.
_DETAILS = SHAPES["power"].reserved
_ALTERNATIVE = re.compile(r"^(?:[/>~-]+|or|to) ?")
# What is said of a protection ends at a stop, or where it turns to what is not protected against.
_UNPROTECTED = re.compile(
    r"(?i)(?<!\bvs)(?<!\bv)\.|;|-\d|\b(?:but|not?|except|less|half|useless|weak|vulnerable)\b"
)
_AGAINST = re.compile(
    r"(?i)(?:protect|armou?r|resist).*?\b(?:vs?|versus|against|from)\b(.*)|(\bphysical\b.*)protect"
)
_KINDS = ("physical", "fire", "heat", "cold", "electricity", "radiation", "sonic", "toxins", "magic")
_ARMOR = re.compile(r"(?:body )?armou?r(?: skin)?\W*", re.IGNORECASE)


@dataclass
class Sheet(Draft):
    # Whether `show` wrote it. Its description is whole, and what is not read is the state of play.
    is_our_own: bool = False

    @property
    def max_health(self) -> int:
        return self.total(state.PHYSICAL)

    def total(self, abilities: Iterable[str]) -> int:
        return sum(self.traits.get(ability, 0) for ability in abilities)

    def describe(self, text: str) -> None:
        """Keep words that no field holds. A line that gave several fields is kept once."""
        if self.description[-1:] != [text]:
            self.description.append(text)

    def leave(self, text: str, where: str = "", section: str = "", kind: type[Finding] = Finding) -> None:
        """List text as not read, and keep it in the description. `section` is the list that it was in."""
        self.unread.append(kind(where, text))
        self.partial.add(section)
        if not self.is_our_own:
            self.describe(text)

    def leave_field(self, label: str, value: str, where: str, section: str = "") -> None:
        self.leave(f"{label}: {value}", where, section, SelfPlaced if label == where else Finding)

    def read_abilities(self, cells: Mapping[str, str], places: Mapping[str, str] = {}) -> None:
        for ability in state.ABILITIES:
            text, where = cells.get(ability.lower(), ""), places.get(ability.lower(), "")
            reading = self.rank(ability, text, prose=True)
            if not reading or (reading.rest and self._is_ambiguous(reading)):
                fault = f"{quoted(text)} is not a rank" if text else "is missing"
                self.faults.append(f"{ability} {fault}")
                self.unread += [Finding(where, text)] * bool(text)
                continue
            self.traits[ability] = reading.number
            if reading.rest:
                self.leave_field(ability, text, where)
                self.doubts.append(f"{ability} {quoted(text)} is taken as {reading.number}")

    def _is_ambiguous(self, reading: RankReading) -> bool:
        """Whether what follows an ability makes a second value of it, as in Rm/In, or a sentence."""
        second = rank_in(self.campaign.ladder, _ALTERNATIVE.sub("", reading.rest), prose=True)
        is_second = second is not None and (second.named or reading.rest[0] == "/")
        return is_second or (not reading.named and reading.rest[0].isalnum())

    def read_figure(self, figure: str, text: str, where: str = "") -> None:
        """Resources or Popularity, of which the first of two is the hero's. Or a total to check: Health or Karma."""
        if is_nothing(text):
            return
        label, number = figure.capitalize(), number_in(re.split(r"/|(?<=.)\(", text)[0])
        if figure in ("health", "karma"):
            self._check_total(label, text, number)
            return
        whole = number is not None and number == number_in(text)
        if (number is None or number > 0) and (reading := self.rank(label, text, prose=True)):
            number, whole = reading.number, not reading.rest
        elif number is not None and (abs(number) > HIGHEST or (number < 0 and label == state.RESOURCES)):
            number, whole = None, False
        if number is None:
            self.doubts.append(f"{label} {quoted(text)} cannot be read, so it is left at the default")
        else:
            self.traits[label] = number
        if not whole:
            self.leave_field(label, text, where)

    def read_power(self, name: str, rank: str, where: str = "", text: str = "") -> str:
        """The name under which it was taken, if it was. `text` is the whole, as the file has it."""
        name, text = tidy_name(name), text or f"{name}: {rank}".removesuffix(": ")
        if is_nothing(name) and not mentions(rank):
            return ""
        if same(name, (*LETTERS, *_DETAILS, *state.ABILITIES, state.RESOURCES, state.POPULARITY)):
            name += " (power)"
        if fault := self._fault(name, self.powers):
            self.doubts.append(f"the power {quoted(name)} is left out: {fault}")
        elif reading := self._power_rank(name, rank):
            self.powers[name] = reading.number
            if reading.rest or without_materials(rank) != rank:
                self.describe(text)
            return name
        self.leave(text, where, "powers")
        return ""

    def read_name(self, section: str, name: str, where: str = "") -> str:
        """Put a name in the talents, contacts, quirks or tags. The answer is the name as listed, if it is."""
        names: list[str] = getattr(self, section)
        name = tidy_name(name)
        if is_nothing(name):
            return ""
        is_syntax = key(name) in _DETAILS or (section == "talents" and "=" in name)
        if len(name) > LONGEST_LABEL or len(names) == MOST_FEATURES or is_syntax:
            self.leave(name, where, section)
            return ""
        if not same(name, names):
            names.append(name)
        return name

    def read_gear(self, name: str, number: int | None, where: str = "") -> None:
        if "=" in name or key(name) in _DETAILS or self._fault(name, self.gear):
            self.leave(name if number is None else f"{name}: {number}", where, "gear")
        else:
            self.gear[name] = number

    def rank(self, label: str, text: str, prose: bool = False) -> RankReading | None:
        reading = rank_in(self.campaign.ladder, text, prose)
        if reading and reading.at_odds:
            self.doubts.append(
                f"{label} {quoted(text)} has a number outside its rank, and the number is kept"
            )
        if reading and reading.unsure:
            self.doubts.append(f'in {label} {quoted(text)}, "In" is taken as Incredible')
        return reading

    def settle(self) -> None:
        """Once all is read: what depends on several fields, and the limits of a sheet."""
        for name in [it for it, number in self.gear.items() if number is not None]:
            if key(name) in LETTERS or same(name, [*self.traits, *self.powers]):
                self.gear[f"{name} (gear)"] = self.gear.pop(name)
        self._settle_armor()
        for label in ("real_name", "player"):
            if len(text := getattr(self, label)) > LONGEST_NAME:
                self.leave(text)
                setattr(self, label, "")
        if len(self.name) > LONGEST_NAME:
            self.description.insert(0, self.name)
        self._fit_description()

    def _settle_armor(self) -> None:
        ranked = [name for name in (*self.powers, *self.gear) if self.number_of(name)]
        worn = list(filter(_ARMOR.fullmatch, ranked))
        # A force field has a rule of its own.
        for name in () if self.is_our_own else (it for it in ranked if "field" not in key(it)):
            kinds = self._stated_kinds(name)
            worn += [name] * ("physical" in kinds)
            if kinds := [kind for kind in kinds if kind != "physical"]:
                self.protects[name] = kinds
                self.guesses.append(f"that all of {name} counts against {listed(kinds)}")
        if worn and "armor" not in self.protection and not self.is_our_own:
            self.opening["armor"] = worn[0]
            self.guesses.append(f"that {worn[0]} is the armor")
        elif worn and self.protection.get("armor") == self.number_of(worn[0]):
            self.protection["armor"] = worn[0]

    def _stated_kinds(self, name: str) -> list[str]:
        """Those of "Rm protection vs. Physical and Energy". Any that come after another rank are that rank's."""
        said = next((line for line in self.description if line.startswith(name)), "")
        said = _UNPROTECTED.split(said[:400])[0]
        if len(ranks := mentions(said)) > 1:
            said = said[: said.index(ranks[1], said.index(ranks[0]) + 1)]
        clause = found[1] or found[2] or "" if (found := _AGAINST.search(said)) else ""
        known = (*_KINDS, *self.campaign.family("attacks"))
        return [word for word in dict.fromkeys(re.findall(r"[a-z-]+", clause.lower())) if word in known]

    def _fit_description(self) -> None:
        room, kept, unread = LONGEST_TEXT + 1, [], {it.text for it in self.unread}
        for line in self.description:
            if len(line) < room:
                room -= len(line) + 1
                kept.append(line)
            elif line not in unread:
                self.unread.append(Finding("description", line))
        if len(kept) < len(self.description):
            self.doubts.append(
                f"a description holds {LONGEST_TEXT:,} characters, so {len(self.description) - len(kept):,} "
                "of the lines listed as not read are not in it"
            )
        self.description = kept

    def _fault(self, name: str, others: Mapping[str, object]) -> str:
        if not name:
            return "it has no name"
        if len(name) > LONGEST_LABEL:
            return f"its name is longer than {LONGEST_LABEL} characters"
        if len(others) == MOST_FEATURES:
            return f"a sheet takes {MOST_FEATURES} at a time"
        return "it is listed twice, and the first is kept" if same(name, others) else ""

    def _power_rank(self, name: str, text: str) -> RankReading | None:
        """The rank that the text begins with, or else the only one that it names."""
        ladder, power, bare = self.campaign.ladder, f"the power {quoted(name)}", without_materials(text)
        named = {it.number for word in mentions(bare) if (it := rank_in(ladder, word))}
        if reading := self.rank(name, bare, prose=True):
            if {ladder.of(it) for it in named} - {ladder.of(reading.number)}:
                self.doubts.append(f"{power} names several ranks, and the first, {reading.number}, is taken")
            elif not reading.number:
                self.doubts.append(f"{power} is given as 0")
            return reading
        if len(named) == 1 and any(word[0].isupper() for word in mentions(bare)):
            number = named.pop()
            self.doubts.append(f"{power} is taken as {number}, the only rank that its description names")
            return RankReading(number, rest=bare)
        cause = f"{quoted(text)} does not give its rank" if text else "it has no rank"
        self.doubts.append(f"{power} is left out: {cause}")
        return None

    def _check_total(self, label: str, text: str, stated: int | None) -> None:
        parts = state.PHYSICAL if label == "Health" else state.MENTAL
        if stated != (total := self.total(parts)):
            letters = " + ".join(part[0] for part in parts)
            self.doubts.append(f"{label} is given as {quoted(text)}, but {letters} is {total}, which stands")
