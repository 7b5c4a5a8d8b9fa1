"""The same seeded Karma movements, as a campaign and as a journal for the peers."""

import datetime
import random
import sys

from tests.table import PROGRAM

HEROES = ("Ada", "Bo", "Cy", "Di", "Ezra", "Fen")
REASONS = ("stopped the robbery", "saved the dam", "kept a promise", "a ride to the harbor", "the long night")
SOURCES = {"award": "sources:award", "spend": "{}:earned", "bank": "{}:earned"}
TARGETS = {"award": "{}:earned", "spend": "sinks:spend", "bank": "{}:advancement"}


def movements(count):
    chance, earned = random.Random(1), dict.fromkeys(HEROES, 0)
    for _ in range(count):
        hero, amount = chance.choice(HEROES), chance.randint(1, 60)
        verb = chance.choice(("award", "award", "spend", "bank")) if earned[hero] >= amount else "award"
        earned[hero] += amount if verb == "award" else -amount
        yield verb, hero, amount, chance.choice(REASONS)


def script(count):
    yield "init Benchmark --seed 1\n"
    for hero in HEROES:
        yield f'character add {hero} --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm\n'
    for verb, hero, amount, reason in movements(count):
        yield f"bank {hero} {amount}\n" if verb == "bank" else f'{verb} {hero} {amount} "{reason}"\n'


def journal(count):
    """As plain as a journal can be: no assertions or tags to slow the peers down."""
    for number, (verb, hero, amount, reason) in enumerate(movements(count)):
        day = datetime.date(2000, 1, 1) + datetime.timedelta(number // 100)
        target, source = (side[verb].format(f"characters:{hero}") for side in (TARGETS, SOURCES))
        yield f"{day} {reason}\n    {target}  {amount} Karma\n    {source}\n\n"


class Campaigns:
    """Each is built on first use. One that the folder already holds is reused, with its caches made anew."""

    def __init__(self, folder, divisor, watch):
        self.folder, self.divisor, self.watch = folder, divisor, watch
        self._ready = set()
        folder.mkdir(parents=True, exist_ok=True)

    def scaled(self, size):
        return size // self.divisor

    def command(self, size, *words):
        if not self._path(size, "karma").exists():
            self.build(size)
        elif size not in self._ready:
            self.watch.once([*PROGRAM, "-f", self._path(size, "karma"), "verify", "--rebuild"])
            self._ready.add(size)
        return [*PROGRAM, "-f", self._path(size, "karma"), *words]

    def build(self, size):
        print(f"Building {self.scaled(size):,} movements", file=sys.stderr)
        self._path(size, "karma").unlink(missing_ok=True)
        self._ready.add(size)
        lines = self._written(size, "txt", script)
        return self.watch.once([*PROGRAM, "-f", self._path(size, "karma"), "run", lines])

    def demo(self, size):
        """The start of a command on a demo campaign."""
        path = self._path(size, "demo")
        program = [*PROGRAM, "-f", path]
        if not path.exists():
            self.watch.once([*program, "demo", "--entries", str(self.scaled(size)), "--seed", "1"])
        return program

    def journal(self, size):
        return self._written(size, "journal", journal)

    def _path(self, size, suffix):
        return self.folder / f"{self.scaled(size)}.{suffix}"

    def _written(self, size, suffix, lines):
        with self._path(size, suffix).open("w") as file:
            file.writelines(lines(self.scaled(size)))
        return self._path(size, suffix)
