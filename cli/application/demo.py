"""A demonstration campaign, played through the real rules."""

import random

from cli.application.requests import Request
from cli.verbs.catalog import Catalog
from cli.verbs.games import game_of
from cli.verbs.lines import split
from ledger import Campaign, Init, Refusal, progress
from ledger.store import Location


def play_line(campaign: Campaign, catalog: Catalog, line: str) -> int:
    """Stores a line's command, and returns its entry's number."""
    verb, values, _ = catalog.parse(split(line))
    request = Request.of(campaign.system.commands[verb.name], values)
    return campaign.execute(request.command, dice=request.dice, **request.remarks).entry.number


def play_demo(location: Location, system: str, entries: int | None = None, seed: int = 1) -> None:
    """The story, then further evenings until there are `entries`."""
    demo, chance = game_of(system).demo(), random.Random(seed)
    with Campaign.founding(location, system) as campaign:
        catalog = Catalog(campaign.system)
        number = campaign.execute(Init(name=demo.name, system=system, seed=seed)).entry.number
        for line in demo.story.splitlines():
            if split(line) and number != entries:
                number = play_line(campaign, catalog, line)
        while entries and number < entries:
            for line in demo.evening(chance, campaign.history().state):
                try:
                    number = play_line(campaign, catalog, line)
                except Refusal:
                    continue
                progress.report("Playing", number, entries)
                if number == entries:
                    break
