"""Where faces come from. Every die is recorded, so a command can be decided again."""

import hashlib
import operator
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple, SupportsIndex

from msgspec import Struct

from ledger.errors import Malformed, Refusal
from ledger.names import counted
from ledger.spans import FieldName, say

ROLLED, SEEDED, ENTERED = "rolled", "seeded", "entered"
MOST_DICE = 5000


class Wanted(NamedTuple):
    """A die that a rule asks for."""

    sides: int
    purpose: str
    who: str = ""


class Die(Struct, frozen=True, forbid_unknown_fields=True):
    """A die as it is recorded. `source` is `ROLLED`, `SEEDED` or `ENTERED`."""

    sides: int
    face: int
    purpose: str
    source: str
    who: str = ""
    secret: bool = False


Ask = Callable[[Wanted], int]


class Unrolled(Exception):
    """A dry run has reached a die."""


def parse_faces(text: str) -> tuple[int, ...]:
    words = text.replace(",", " ").split()
    if not words or not all(word.removeprefix("-").isdecimal() and len(word) < 10 for word in words):
        raise Malformed(f'Dice are faces joined by commas, such as 47,3, not "{text[:40]}".', field="dice")
    return tuple(100 if word == "00" else int(word) for word in words)


def made_up(dice: Sequence[Die]) -> list[Die]:
    """The dice that the ledger rolled because too few real ones were given."""
    if not any(die.source == ENTERED for die in dice):
        return []
    return [die for die in dice if die.source != ENTERED]


def _whole(face: object) -> int:
    """A face of any other type would be stored in an entry that cannot be read back."""
    if isinstance(face, bool) or not isinstance(face, SupportsIndex):
        raise Malformed(say(FieldName("dice"), f" must be whole numbers, not {repr(face)[:40]}."))
    return operator.index(face)


def check_face(face: int, wanted: Wanted) -> int:
    if not 1 <= face <= wanted.sides:
        hint = {100: " (00 is 100)", 10: " (its 0 is 10)"}.get(wanted.sides, "")
        commas = "" if wanted.sides == 100 else ", with commas between dice"
        raise Refusal(
            f"A d{wanted.sides} cannot show {face} ({wanted.purpose}).",
            f"Give a face from 1 to {wanted.sides}{hint}{commas}.",
            field="dice",
        )
    return face


def seeded_face(seed: int, number: int, index: int, sides: int) -> int:
    """Depends on the entry's number, so an undone roll does not foretell the next."""
    return int.from_bytes(hashlib.sha256(f"{seed}:{number}:{index}".encode()).digest()) % sides + 1


class Dice:
    """A supply of faces for one command."""

    def draw(self, index: int, wanted: Wanted, number: int, seed: int | None) -> tuple[int, str]:
        """The face and source of the command's die at `index`, for entry `number`."""
        if seed is None:
            return random.SystemRandom().randint(1, wanted.sides), ROLLED
        return seeded_face(seed, number, index, wanted.sides), SEEDED

    def has_face(self, index: int, wanted: Wanted) -> bool:
        """Whether a face is at hand for the die at `index`, so that it need not be rolled or asked for."""
        return False

    def finish(self, used: int) -> None:
        """Refuse if faces are left over."""


class TableDice(Dice):
    """Faces given by hand, then asked for or rolled. A retry gets the same faces.

    If `lenient`, faces that turn out not to be needed are left in `spare`, and not refused.
    """

    def __init__(
        self, given: Sequence[int] = (), ask: Ask | None = None, dry: bool = False, lenient: bool = False
    ) -> None:
        self.given = tuple(map(_whole, given))
        self.ask = ask
        self.dry = dry
        self.lenient = lenient
        self.spare: tuple[int, ...] = ()
        self.real_only = False
        self._drawn: dict[tuple[int, int], tuple[int, str]] = {}

    def draw(self, index: int, wanted: Wanted, number: int, seed: int | None) -> tuple[int, str]:
        if index < len(self.given):
            return check_face(self.given[index], wanted), ENTERED
        if self.dry:
            raise Unrolled
        if (index, wanted.sides) not in self._drawn:
            drawn = self._asked(wanted) if self.real_only else super().draw(index, wanted, number, seed)
            self._drawn[index, wanted.sides] = drawn
        return self._drawn[index, wanted.sides]

    def has_face(self, index: int, wanted: Wanted) -> bool:
        return index < len(self.given)

    def finish(self, used: int) -> None:
        self.spare = spare = self.given[used:]
        if spare and not self.lenient:
            raise Refusal(
                f"This needs {counted(used, 'die', 'dice')}, so {','.join(map(str, spare[:10]))} is left over.",
                say("Take it out of ", FieldName("dice"), "."),
                field="dice",
            )

    def _asked(self, wanted: Wanted) -> tuple[int, str]:
        if self.ask is None:
            raise Refusal(
                f"This table rolls real dice (dice=ask), and a d{wanted.sides} is needed: {wanted.purpose}.",
                say("Roll it and add its face to ", FieldName("dice"), "."),
                field="dice",
            )
        return check_face(_whole(self.ask(wanted)), wanted), ENTERED


class RecordedDice(Dice):
    """Exactly the dice of a stored entry."""

    def __init__(self, dice: Sequence[Die]) -> None:
        self.dice = dice

    def draw(self, index: int, wanted: Wanted, number: int, seed: int | None) -> tuple[int, str]:
        if index >= len(self.dice) or self.dice[index].sides != wanted.sides:
            raise Refusal(f"It would need a d{wanted.sides} that was never rolled ({wanted.purpose}).")
        return self.dice[index].face, self.dice[index].source

    def has_face(self, index: int, wanted: Wanted) -> bool:
        return index < len(self.dice)

    def finish(self, used: int) -> None:
        if used < len(self.dice):
            raise Refusal("One of its dice would not have been rolled.")
