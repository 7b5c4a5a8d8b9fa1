"""One year's annual, in a campaign of one year and in one of ten.

    python -m tests.benchmarks.annual --keep DIR        on campaigns that are built once
    python -m tests.benchmarks.annual --quick           a few sessions a year, to see that it works

Each year is the demo's evenings, one a week. It exits 1 if a limit is missed.
"""

import datetime
import random

from cli.application.demo import play_line
from cli.faserip.demo import DEMO
from cli.verbs.catalog import Catalog
from cli.verbs.lines import split
from ledger import Campaign, Init, Refusal
from tests.benchmarks.running import main
from tests.benchmarks.timing import Row
from tests.table import PROGRAM

FIRST_YEAR, WEEKS = 2011, 50


def play(path, years, weeks=WEEKS):
    chance = random.Random(1)
    with Campaign.founding(path, "faserip") as campaign:
        catalog = Catalog(campaign.system)
        campaign.execute(Init(name=DEMO.name, system="faserip", seed=1))
        for line in filter(split, DEMO.story.partition("session start")[0].splitlines()):
            play_line(campaign, catalog, line)
        for year in range(FIRST_YEAR, FIRST_YEAR + years):
            for week in range(weeks):
                day = datetime.date(year, 1, 5) + datetime.timedelta(weeks=week)
                for line in DEMO.evening(chance, campaign.history().state):
                    try:
                        play_line(
                            campaign, catalog, line + f" --date {day}" * line.startswith("session start")
                        )
                    except Refusal:
                        continue


def asking(built, years, verb, year):
    path = built.folder / f"{years}-years-{built.divisor}.karma"
    if not path.exists():
        play(path, years, max(2, built.scaled(WEEKS)))
    return [*PROGRAM, "-f", path, verb, "--year", str(year)]


def row_of(verb):
    def row(built, watch):
        first = asking(built, 1, verb, FIRST_YEAR)
        for name, year in (("tenth", FIRST_YEAR + 9), ("first", FIRST_YEAR)):
            pair = watch.pair(asking(built, 10, verb, year), first, runs=5)
            yield Row(f"`{verb}` of the {name} year of ten, against the only year", *pair, 1.25)

    row.__doc__ = f"`{verb} --year`"
    return row


ROWS = {verb: row_of(verb) for verb in ("recap", "standings", "stats")}

if __name__ == "__main__":
    main(__doc__, ROWS, ROWS)
