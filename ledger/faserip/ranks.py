"""The ladder of ranks and the Universal Table (R1-R3)."""

import re
from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from ledger.errors import Refusal
from ledger.grammar import ungrouped
from ledger.model.settings import Rules
from ledger.names import nearest
from ledger.spans import SettingName, say

COLORS = ("white", "green", "yellow", "red")
HIGHEST = 100_000
_SPELLINGS = {
    "Shift 0": "sh0 s0 shift0 shiftzero",
    "Feeble": "fe fb",
    "Poor": "pr po",
    "Typical": "ty typ",
    "Good": "gd go",
    "Excellent": "ex exc",
    "Remarkable": "rm re rem",
    "Incredible": "in inc",
    "Amazing": "am amz",
    "Monstrous": "mn mo mon monsterous",
    "Unearthly": "un",
    "Shift X": "shx sx x",
    "Shift Y": "shy sy y",
    "Shift Z": "shz sz z",
    "Class 1000": "cl1000 c1000",
    "Class 3000": "cl3000 c3000",
    "Class 5000": "cl5000 c5000",
    "Beyond": "b",
}
NAMES = tuple(_SPELLINGS)
GOOD, SHIFT_Z, BEYOND = NAMES.index("Good"), NAMES.index("Shift Z"), NAMES.index("Beyond")
_BY_SPELLING = {
    spelling: index
    for index, (name, others) in enumerate(_SPELLINGS.items())
    for spelling in (name.lower().replace(" ", ""), *others.split())
}
_WITH_NUMBER = re.compile(r"(.*?)\s*[(\[]\s*(\d{1,9})\s*[)\]]")


def slug(name: str) -> str:
    """A rank's name as it stands in the key of a setting."""
    return name.lower().replace(" ", "-")


def named_rank(text: str) -> int | None:
    """The place on the ladder of a rank's name or abbreviation."""
    return _BY_SPELLING.get(re.sub(r"[\s_.-]", "", ungrouped(text).lower()))


def is_rank(text: str) -> bool:
    """Whether the whole text is written as a rank: `Rm`, `32` or `Rm(32)`."""
    text = ungrouped(text)
    both = _WITH_NUMBER.fullmatch(text) if len(text) < 50 else None
    return text.isdecimal() or named_rank(both[1] if both else text) is not None


class Rank(NamedTuple):
    """A column of the Universal Table. It runs from the number `least`, and its bare name means `standard`."""

    place: int
    name: str
    standard: int
    least: int
    # The lowest d100 for each color, white first.
    lowest: tuple[int, ...]

    def color(self, total: int) -> str:
        return COLORS[bisect_right(self.lowest, total) - 1]

    def needs(self, color: str) -> int:
        """The lowest d100 that gives the color."""
        return self.lowest[COLORS.index(color)]


class Ladder:
    """The ranks under one table of rules, from Shift 0 to Beyond."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.ranks = [self._read(place, name) for place, name in enumerate(NAMES)]
        self._floors = [rank.least for rank in self.ranks[:BEYOND]]

    def of(self, number: int) -> Rank:
        """The rank that a number falls in."""
        return self.ranks[max(0, bisect_right(self._floors, number) - 1)]

    def named(self, name: str) -> Rank:
        return self.ranks[NAMES.index(name)]

    def top(self, place: int) -> int:
        """The highest number of the rank at this place."""
        return self._floors[place + 1] - 1 if place + 1 < BEYOND else HIGHEST

    def below(self, number: int) -> int:
        """The top of the rank below."""
        return max(0, self.of(number).least - 1)

    def shifted(self, rank: Rank, columns: int) -> Rank:
        """Shifts stop at Shift 0 and Shift Z, and the ranks above those do not shift (R3)."""
        return rank if rank.place > SHIFT_Z else self.ranks[min(SHIFT_Z, max(0, rank.place + columns))]

    def column(self, text: str) -> Rank:
        """The column for a typed rank or number. Unlike a trait, it may be Beyond."""
        return self.ranks[BEYOND] if named_rank(text) == BEYOND else self.of(self.number(text))

    def number(self, text: str) -> int:
        """A trait's number, from `Rm`, `Remarkable`, `32` or `Rm(32)`."""
        text = ungrouped(text.strip())
        both = _WITH_NUMBER.fullmatch(text) if len(text) < 50 else None
        if both:
            name, digits = both[1], both[2]
        elif text.isdecimal():
            name, digits = "", text
        else:
            name, digits = text, ""
        place = named_rank(name)
        if place == BEYOND:
            raise Refusal("Beyond is a column of the table, never a trait. The highest rank is Class 5000.")
        if place is None and (name or not digits):
            raise Refusal(
                f'"{text[:40]}" is not a rank.{nearest(name, NAMES)}',
                "Give a name (Remarkable), an abbreviation (Rm) or a number (30).",
            )
        number = int(digits[:12]) if digits else self.ranks[place or 0].standard
        if number > HIGHEST:
            raise Refusal(f"A rank's number can be at most {HIGHEST:,}, not {digits[:20]}.")
        if place is not None and self.of(number).place != place:
            raise Refusal(
                f'"{text}" does not agree: {number} is {self.of(number).name}. Give one or the other.'
            )
        return number

    def check(self) -> None:
        """Refuses a table whose ranks overlap or are out of order."""
        if self._floors[0]:
            raise Refusal(say(SettingName("ranks.shift-0.min"), " must be 0."))
        for lower, higher in pairwise(self.ranks[:BEYOND]):
            if higher.least <= lower.least:
                least = SettingName(f"ranks.{slug(higher.name)}.min")
                raise Refusal(say(least, f" must be above {lower.name}'s, {lower.least}."))
        for rank in self.ranks:
            if list(rank.lowest) != sorted(rank.lowest):
                raise Refusal(
                    f"In ranks.{slug(rank.name)}, green, yellow and red must not fall. Change them together."
                )
            if rank.place != BEYOND and self.of(rank.standard) != rank:
                span = f"{rank.least} to {self.top(rank.place)}"
                standard = SettingName(f"ranks.{slug(rank.name)}.standard")
                raise Refusal(say(standard, f" must lie within the rank, from {span}."))

    def _read(self, place: int, name: str) -> Rank:
        row = f"ranks.{slug(name)}"
        lowest = (0, *(self.rules[f"{row}.{color}"] for color in COLORS[1:]))
        return Rank(
            place, name, self.rules.get(f"{row}.standard", 0), self.rules.get(f"{row}.min", 0), lowest
        )


# By the identity of their rules, which each one holds on to. There is room for a server's many campaigns.
_ladders: dict[int, Ladder] = {}
_MOST_LADDERS = 256


def ladder_for(rules: Rules) -> Ladder:
    """A table of rules is never changed in place, so its ladder is built once."""
    if (ladder := _ladders.get(id(rules))) is None:
        if len(_ladders) >= _MOST_LADDERS:
            _ladders.clear()
        ladder = _ladders[id(rules)] = Ladder(rules)
    return ladder
