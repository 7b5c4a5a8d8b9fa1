"""What a command costs with 5,000 retired characters, against 50.

python -m tests.benchmarks.retired [--system NAME] [--runs N] [--cpu] [--keep DIR]
"""

import argparse
import random
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.campaigns import HEROES, REASONS
from tests.benchmarks.timing import Row, Stopwatch
from tests.table import PROGRAM

MANY, FEW, LIMIT = 5000, 50, 1.25
PER_SESSION, PER_BAND = 25, 5
BANDS = ("Thug", "Guard", "Robot", "Cultist", "Pirate", "Ninja", "Trooper", "Ghoul", "Drone", "Smuggler")
VILLAINS = ("Baron Rust", "Mother Moth", "The Tallyman", "Undertow")
RANKS = ("Pr", "Ty", "Gd", "Ex", "Rm")


def faserip_sheet(chance):
    stats = " ".join(chance.choices(RANKS, k=7))
    return f'--stats "{stats}" --power "Blast={chance.choice(RANKS)}" --talent Guns'


def gurps_sheet(chance):
    return (
        f"--st {chance.randint(9, 14)} --dx {chance.randint(9, 14)} --skill Brawling={chance.randint(9, 15)}"
    )


def storypath_sheet(chance):
    return (
        f"--trait Might={chance.randint(1, 5)} --trait Athletics={chance.randint(1, 5)} --weapon Club=bashing"
    )


SHEETS = {"faserip": faserip_sheet, "gurps": gurps_sheet, "storypath": storypath_sheet}
BLOWS = {"faserip": "damage {} 3", "gurps": "fatigue {} 2", "storypath": "injure {} 1"}


def evening(system, chance, number):
    """Five bands of five foes come, some are hurt, and time passes. Returns the foes' names."""
    foes = []
    yield f'session start "Evening {number}"'
    for band in chance.sample(BANDS, PER_SESSION // PER_BAND):
        if system == "faserip":
            yield f"character add {band} --minion --count {PER_BAND} {faserip_sheet(chance)}"
            names = [f"{band}{index + 1}" for index in range(PER_BAND)]
        else:
            names = [f"{band}-{number}-{index + 1}" for index in range(PER_BAND)]
            yield from (f"character add {name} --npc {SHEETS[system](chance)}" for name in names)
        foes += names
        yield BLOWS[system].format(chance.choice(names))
        yield f'award {chance.choice(HEROES)} {chance.randint(1, 5)} "{chance.choice(REASONS)}"'
        yield "turn"
    return foes


def script(system, retired):
    """Six heroes and four lasting villains. It stops in the middle of an evening, with its foes in play."""
    chance = random.Random(1)
    yield f"init Benchmark --system {system} --seed 1"
    yield from (f"character add {hero} {SHEETS[system](chance)}" for hero in HEROES)
    yield from (f'character add "{name}" --npc {SHEETS[system](chance)}' for name in VILLAINS)
    for number in range(retired // PER_SESSION):
        foes = yield from evening(system, chance, number + 1)
        if system != "faserip":  # Only FASERIP has minions, who retire by themselves.
            yield f"character retire {','.join(foes)}"
        yield "session end"
    yield from evening(system, chance, 0)


def campaign(folder, system, retired):
    """A fresh copy, since the commands that are timed write to it."""
    built = folder / f"{system}-{retired}.karma"
    if not built.exists():
        lines = "\n".join(script(system, retired))
        subprocess.run(
            [*PROGRAM, "-f", built, "run", "-"], input=lines.encode(), stdout=subprocess.DEVNULL, check=True
        )
    return shutil.copy(built, built.with_suffix(".copy"))


def rows(folder, system, watch):
    paths = [campaign(folder, system, retired) for retired in (MANY, FEW)]
    for line in ("status", "recap", "award party 1 rescue", "turn", "undo"):
        costs = watch.pair(*([*PROGRAM, "-f", path, *line.split()] for path in paths))
        yield Row(f"{system}: `{line.split()[0]}`", *costs, LIMIT)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--system", choices=SHEETS, action="append", help="all three, unless given")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--cpu", action="store_true", help="compare processor time, as on a busy machine")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the campaigns for the next run")
    options, missed = parser.parse_args(), False
    with TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        print(Row.HEADING)
        for system in options.system or SHEETS:
            for row in rows(folder, system, Stopwatch(options.runs, options.cpu)):
                print(row, flush=True)
                missed = missed or row.missed
    sys.exit(missed)


if __name__ == "__main__":
    main()
