"""The same seeded Karma movements, as a campaign and as a journal for the peers."""

import datetime
import random
import shutil
import sys

from tests.table import PROGRAM

HEROES = ("Ada", "Bo", "Cy", "Di", "Ezra", "Fen")
CROWD = (*HEROES, *(f"Hero{letter}" for letter in "GHIJKLMNOPQRST"))
REASONS = ("stopped the robbery", "saved the dam", "kept a promise", "a ride to the harbor", "the long night")
SOURCES = {"award": "sources:award", "spend": "{}:earned", "bank": "{}:earned"}
TARGETS = {"award": "{}:earned", "spend": "sinks:spend", "bank": "{}:advancement"}


def movements(count, heroes=HEROES):
    chance, earned = random.Random(1), dict.fromkeys(heroes, 0)
    for _ in range(count):
        hero, amount = chance.choice(heroes), chance.randint(1, 60)
        verb = chance.choice(("award", "award", "spend", "bank")) if earned[hero] >= amount else "award"
        earned[hero] += amount if verb == "award" else -amount
        yield verb, hero, amount, chance.choice(REASONS)


def script(count, heroes=HEROES):
    yield "init Benchmark --seed 1\n"
    for hero in heroes:
        yield f'character add {hero} --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm\n'
    for verb, hero, amount, reason in movements(count, heroes):
        yield f"bank {hero} {amount}\n" if verb == "bank" else f'{verb} {hero} {amount} "{reason}"\n'


def journal(count, heroes):
    """As plain as a journal can be: no assertions or tags to slow the peers down."""
    for number, (verb, hero, amount, reason) in enumerate(movements(count, heroes)):
        day = datetime.date(2000, 1, 1) + datetime.timedelta(number // 100)
        target, source = (side[verb].format(f"characters:{hero}") for side in (TARGETS, SOURCES))
        yield f"{day} {reason}\n    {target}  {amount} Karma\n    {source}\n\n"


def terse_journal(count, heroes):
    """One date, no reasons, no unit, and a letter for each account."""
    for verb, hero, amount, _ in movements(count, heroes):
        sides = (side[verb].format(hero).partition(":") for side in (TARGETS, SOURCES))
        target, source = (f"{owner}:{account[0]}" for owner, _, account in sides)
        yield f"2000-01-01 x\n {target}  {amount}\n {source}\n"


def renamed_foes(count):
    """Each joins in public, and every other one gets the new name in secret."""
    for number in range(count):
        yield f'character add "Masked {number}" --npc --stats "Gd Ty Ty Ty Pr Pr Pr"\n'
        yield f'character rename "Masked {number}" "Traitor {number}"{" --secret" * (number % 2)}\n'


class Campaigns:
    """Each is built on first use. One that the folder already holds is reused, with its caches made anew."""

    def __init__(self, folder, divisor, watch, heroes=HEROES):
        self.folder, self.divisor, self.watch, self.heroes = folder, divisor, watch, heroes
        self._ready = set()
        folder.mkdir(parents=True, exist_ok=True)

    def scaled(self, size):
        return size // self.divisor

    def command(self, size, *words):
        if not self._path(size, "karma").exists():
            self.build(size)
        return [*PROGRAM, "-f", self._with_caches(self._path(size, "karma")), *words]

    def build(self, size):
        print(f"Building {self.scaled(size):,} movements", file=sys.stderr)
        path = self._path(size, "karma")
        path.unlink(missing_ok=True)
        self._ready.add(path)
        return self.watch.once([*PROGRAM, "-f", path, "run", self._written(size, "txt", script)])

    def demo(self, size):
        """The file of a demo campaign."""
        path = self._path(size, "demo")
        if not path.exists():
            self._ready.add(path)
            self.watch.once(
                [*PROGRAM, "-f", path, "demo", "--entries", str(self.scaled(size)), "--seed", "1"]
            )
        return self._with_caches(path)

    def renamed(self, size, foes):
        """The file of a demo campaign in which so many foes were then added and renamed."""
        path = self._path(size, f"renamed-{foes}")
        if not path.exists():
            self._ready.add(path)
            shutil.copy(self.demo(size), path)
            lines = self._written(size, "foes", lambda *_: renamed_foes(foes))
            self.watch.once([*PROGRAM, "-f", path, "run", lines])
        return self._with_caches(path)

    def journal(self, size):
        return self._written(size, "journal", journal)

    def terse_journal(self, size):
        return self._written(size, "terse", terse_journal)

    def _with_caches(self, path):
        if path not in self._ready:
            self.watch.once([*PROGRAM, "-f", path, "verify", "--rebuild"])
            self._ready.add(path)
        return path

    def _path(self, size, suffix):
        return self.folder / f"{self.scaled(size)}.{suffix}"

    def _written(self, size, suffix, lines):
        with self._path(size, suffix).open("w") as file:
            file.writelines(lines(self.scaled(size), self.heroes))
        return self._path(size, suffix)
