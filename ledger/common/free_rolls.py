"""Dice rolled for their own sake, in the usual notation."""

import re
from collections.abc import Callable
from typing import Annotated, NamedTuple

from ledger.command import Command
from ledger.errors import Refusal
from ledger.event import Event
from ledger.grammar import Label, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.model.state import State
from ledger.names import Names

MOST_COUNT, MOST_SIDES = 100, 1000
_TERM = re.compile(
    r"([+-])(?:(\d{0,9})d(\d{1,9}|%)(!?)(?:k([hl]?)(\d{0,9}))?(!?)|(\d{1,9}))(?=[+-]|$)", re.ASCII
)


class Term(NamedTuple):
    """One term of a roll, such as 2d6 or +3. With no sides it is the constant `number`."""

    sign: int
    number: int
    sides: int = 0
    explodes: bool = False
    keep: int = 0
    lowest: bool = False

    def value(self, roll: Callable[[int], int]) -> tuple[int, str]:
        """The total, and the dice as they are shown."""
        if not self.sides:
            return self.number, str(self.number)
        dice = []
        for _ in range(self.number):
            faces = [roll(self.sides)]
            while self.explodes and faces[-1] == self.sides:
                faces.append(roll(self.sides))
            dice.append(faces)
        order = sorted(range(self.number), key=lambda index: sum(dice[index]), reverse=not self.lowest)
        kept = set(order[: self.keep])
        shown = (
            "!".join(map(str, faces)) + ("" if index in kept else " dropped")
            for index, faces in enumerate(dice)
        )
        return sum(sum(dice[index]) for index in kept), f"[{', '.join(shown)}]"


def parse_notation(text: str) -> list[Term]:
    rest = re.sub(r"\s*([+-])\s*", r"\1", text.strip().lower())
    rest = rest if rest.startswith(("+", "-")) else f"+{rest}"
    terms = []
    while rest and (found := _TERM.match(rest)):
        terms.append(_term(found))
        rest = rest[found.end() :]
    if rest or not any(term.sides for term in terms):
        raise Refusal(
            f'"{text}" is not a roll.',
            "Write one such as 2d6+3, d%, 4d6kh3, 2d20kl1 or 3d6!.",
            field="notation",
        )
    return terms


def _term(found: re.Match[str]) -> Term:
    sign, count, sides, bang, end, keep, late_bang, constant = found.groups()
    direction = -1 if sign == "-" else 1
    if constant:
        return Term(direction, int(constant))
    number, faces = int(count or 1), 100 if sides == "%" else int(sides)
    kept = number if end is None else int(keep or 1)
    if not (1 <= kept <= number <= MOST_COUNT and 2 <= faces <= MOST_SIDES):
        raise Refusal(
            f"{found[0][1:]} cannot be rolled.",
            f"Roll 1 to {MOST_COUNT} dice of 2 to {MOST_SIDES} sides, and keep no more than you roll.",
            field="notation",
        )
    return Term(direction, number, faces, bool(bang or late_bang), kept, end == "l")


class DiceRolled(Event):
    kind = "dice_rolled"
    in_scene = True
    plain_sight = True
    parties = ("who",)

    notation: str
    working: str
    total: int
    who: str = ""

    def tell(self, names: Names) -> str:
        return f"{f'{names[self.who]}: ' if self.who else ''}{self.notation} is {self.working} = {self.total}"

    def extras(self) -> dict[str, int]:
        return {"total": self.total}


class RollDice(Command):
    """Roll any dice: 2d6+3, d%, 4d6kh3 (keep high), 2d20kl1 (keep low), 3d6! (exploding)."""

    verb = "dice"
    caption = "Roll any dice"
    section = "Rolls"
    example = 'dice "2d6+3" --for Ada'
    player_options = ("name",)

    notation: Annotated[Label, arg("DICE"), Wording("Dice", "Such as 2d6+3.")]
    name: Annotated[
        str, opt("Whose roll it is.", "NAME", flag="--for", refers="character", helper=True), Wording("Who")
    ] = ""

    def decide(self, decision: Decision[State]) -> None:
        terms = parse_notation(self.notation)
        decision.quote(f"{self.notation} would be rolled")
        total, working = 0, ""
        for term in terms:
            value, shown = term.value(lambda sides: decision.roll(sides, self.notation, self.name))
            total += term.sign * value
            working += f" {'+' if term.sign > 0 else '-'} {shown}"
        working = working.removeprefix(" +").strip()
        decision.emit(DiceRolled(notation=self.notation, working=working, total=total, who=self.name))
