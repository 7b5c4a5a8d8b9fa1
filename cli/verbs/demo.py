"""A demonstration campaign, played through the real rules. `cli/<system>/demo.py` defines `DEMO`."""

import random
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, NamedTuple

from cli.terminal.writing import split_off
from cli.verbs.catalog import find_verb
from cli.verbs.lines import split
from ledger import Campaign, Init, Receipt, Refusal, progress
from ledger.store import Location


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


def demo_of(system: str) -> Demo:
    demo: Demo = import_module(f"cli.{system}.demo").DEMO
    return demo


def play_line(campaign: Campaign, line: str) -> Receipt:
    verb, words = find_verb(campaign.system, split(line))
    values = verb.parse(words)
    options = split_off(values)
    return campaign.execute(campaign.command(verb.name, **values), **options)


def play_demo(location: Location, system: str, entries: int | None, seed: int) -> None:
    """The story, then further evenings until there are `entries`."""
    demo, chance = demo_of(system), random.Random(seed)
    with Campaign.founding(location, system) as campaign:
        number = campaign.execute(Init(name=demo.name, system=system, seed=seed)).entry.number
        for line in demo.story.splitlines():
            if split(line) and number != entries:
                number = play_line(campaign, line).entry.number
        while entries and number < entries:
            for line in demo.evening(chance, campaign.history().state):
                try:
                    number = play_line(campaign, line).entry.number
                except Refusal:
                    continue
                progress.report("Playing", number, entries)
                if number == entries:
                    break
