"""What a game system gives the front ends. `cli/<system>/game.py` defines `GAME`."""

import random
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from ledger.advice import Question
from ledger.campaign import Receipt
from ledger.command import Command
from ledger.later import load
from ledger.model.dice import Wanted

if TYPE_CHECKING:
    from cli.verbs.controls import Controls

# What a command would do, as far as the dice given so far go. Nothing is stored.
Rehearse = Callable[[Command], Receipt]


class Demo(NamedTuple):
    """`story` is a script whose dice are all given, so that it ends the same under any seed.

    `evening` yields the lines of one more session, from the state at its start; a refused line is passed over.
    `tour` pairs a remark with a report's line, and `next_steps` are lines for the reader to try.
    """

    name: str
    story: str
    evening: Callable[[random.Random, Any], Iterator[str]]
    tour: tuple[tuple[str, str], ...]
    next_steps: tuple[str, ...]


class Example(NamedTuple):
    """What a formula gives in one case: for any hero, and for one with each tag that it asks about."""

    case: str
    amount: int
    tagged: dict[str, int]


class Game:
    """Every command loads this, so the demo and the controls are imported when they are asked for."""

    def __init__(self, system: str, title: str, **editions: str) -> None:
        """`title` names the game on the home page, and `editions` each preset if it has several."""
        self.system = system
        self.title = title
        self.editions = editions

    def demo(self) -> Demo:
        return cast(Demo, load(f"cli.{self.system}.demo:DEMO"))

    def controls(self) -> "Controls[Any]":
        """The game's buttons and menus, and its share of a character's page."""
        return cast("Controls[Any]", load(f"cli.{self.system}.controls:CONTROLS"))

    def examples(self, rules: dict[str, Any], key: str) -> list[Example]:
        """Of a setting that is a formula, or that bears on one. If the formula fails, it refuses."""
        return []

    def at_the_table(self, command: Command) -> Command:
        """The command as it is meant at the prompt, on the page or in a chat, where players can be asked things."""
        return command

    def before_die(self, command: Command, wanted: Wanted, rehearse: Rehearse) -> Question | None:
        """What may be declared before a real die is rolled. A person may also decline it."""
        return None

    def before_storing(self, command: Command, rehearse: Rehearse) -> Question | None:
        """What a person should confirm first. Each answer changes the command, so that it is asked once."""
        return None


def game_of(system: str) -> Game:
    return cast(Game, load(f"cli.{system}.game:GAME"))
