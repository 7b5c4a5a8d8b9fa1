"""Whole processes, side by side with `ledger` and `hledger` on the same Karma movements.

    python -m tests.benchmarks.ledgers --keep DIR        the main rows, on a campaign that is built once
    python -m tests.benchmarks.ledgers --keep DIR all    every row
    python -m tests.benchmarks.ledgers --quick all       a hundredth of the sizes, to see that it works

The two sides of a row take turns, and the pair with the median ratio counts. It exits 1 if a limit is missed.
"""

import json
import shutil
import subprocess
import sys

from tests.benchmarks.campaigns import CROWD, HEROES, Campaigns
from tests.benchmarks.running import main
from tests.benchmarks.timing import Row
from tests.table import PROGRAM

HERO = HEROES[0]
# For another hero, so that timed writes leave the balance that is compared with the journal.
AWARD = ("award", HEROES[1], "1", "timed")
FLOOR = "import click, eventsourcing.sqlite, pydantic\nclass Model(pydantic.BaseModel): amount: int"
MOST_MB = 150
SIZE = 100_000


def peer(program):
    return shutil.which(program) or sys.exit(f"The peer is missing: apt-get install {program}")


def against_balance(built, watch, journal, measure):
    balance = [peer("ledger"), "-f", journal, "bal"]
    theirs = subprocess.check_output([*balance, f"{HERO}:e", "--format", "%(quantity(total))"])
    ours = json.loads(subprocess.check_output(built.command(SIZE, "show", HERO, "--json")))
    assert int(theirs) == ours["karma"]["earned"], "the two ledgers disagree"
    return Row(measure, *watch.pair(built.command(SIZE, "show", HERO), balance), 0.35)


def show(built, watch):
    """show against `ledger bal`"""
    yield against_balance(built, watch, built.journal(SIZE), "`show`, against `ledger bal`")


def crowd(built, watch):
    """the same with 20 heroes, and a journal with the shortest words, which Ledger reads faster"""
    crowded = Campaigns(built.folder / "crowd", built.divisor, watch, CROWD)
    measure = "`show` among 20 heroes, against `ledger bal` on a terse journal"
    yield against_balance(crowded, watch, crowded.terse_journal(SIZE), measure)


def against_hledger(verb, limit):
    def row(built, watch):
        sides = built.command(SIZE, verb), [peer("hledger"), "-f", built.journal(SIZE), "check"]
        yield Row(f"`{verb}`, against `hledger check`", *watch.pair(*sides, runs=5), limit)

    row.__doc__ = f"{verb} against `hledger check`"
    return row


def against_show(built, watch, line, limit=None):
    sides = built.command(SIZE, *line.split()), built.command(SIZE, "show", HERO)
    return Row(f"`{line}`, against `show`", *watch.pair(*sides, runs=9), limit)


def why(built, watch):
    """why against show: a value that one entry set, and one that a sixth of the entries moved"""
    for path in ("agility", "karma.earned --last 20", "karma.earned"):
        yield against_show(built, watch, f"why {HERO} {path}", 3)


def search(built, watch):
    """a search for a word that six entries hold, against show"""
    yield against_show(built, watch, "log --search flight", 3)


def write(built, watch):
    """one write against a process that only imports the libraries"""
    sides = built.command(SIZE, *AWARD), [sys.executable, "-c", FLOOR]
    yield Row("`award`, against bare imports", *watch.pair(*sides), 1.5)


def others(built, watch):
    """statement and verify against `ledger bal`, why on all of a hero's Karma, and a search that lists a seventh"""
    balance = [peer("ledger"), "-f", built.journal(SIZE), "bal"]
    sides = built.command(SIZE, "statement", HERO, "--last", "50"), balance
    yield Row("`statement --last 50`, against `ledger bal`", *watch.pair(*sides), 0.4)
    yield Row("`verify`, against `ledger bal`", *watch.pair(built.command(SIZE, "verify"), balance, runs=5))
    yield against_show(built, watch, f"why {HERO} karma")
    yield against_show(built, watch, "log --search harbor")


def fights(built, watch):
    """why and a search against show, on 20,000 entries of the demo, which are mostly rolls"""
    program = [*PROGRAM, "-f", built.demo(20_000)]
    for line in ("why Kestrel karma.earned", "why Kestrel agility", "log --search zeppelin"):
        sides = [*program, *line.split()], [*program, "show", "Kestrel"]
        yield Row(f"`{line}`, against `show`", *watch.pair(*sides, runs=5))


def growth(built, watch):
    """show and award at 100,000 entries against 1,000"""
    for words in (("show", HERO), AWARD):
        sides = (built.command(size, *words) for size in (100_000, 1000))
        yield Row(f"{words[0]}, 100,000 against 1,000", *watch.pair(*sides), 1.25)


def million(built, watch):
    """a write, undo, show and show --as-of at 1,000,000 entries against 10,000"""
    sizes = (1_000_000, 10_000)
    for words in (AWARD, ("undo",), ("show", HERO)):
        sides = (built.command(size, *words) for size in sizes)
        yield Row(f"{words[0]}, 1,000,000 against 10,000", *watch.pair(*sides), 1.25)
    sides = (built.command(size, "show", HERO, "--as-of", str(built.scaled(size) // 2)) for size in sizes)
    yield Row("show --as-of, 1,000,000 against 10,000", *watch.pair(*sides), 1.25)


def whole_log(*words):
    def row(built, watch):
        sides = (built.command(size, *words) for size in (1_000_000, 100_000))
        yield Row(f"{words[0]}, 1,000,000 against 100,000", *watch.pair(*sides, runs=3), 12, MOST_MB)

    row.__doc__ = f"{words[0]} at 1,000,000 entries against 100,000"
    return row


def run(built, watch):
    """run at 1,000,000 lines against 100,000, which builds both campaigns afresh"""
    yield Row("run, 1,000,000 against 100,000", *map(built.build, (1_000_000, 100_000)), 12, MOST_MB)


MAIN_ROWS = {
    "show": show,
    "crowd": crowd,
    "verify": against_hledger("verify", 0.5),
    "audit": against_hledger("audit", 1.25),
    "why": why,
    "search": search,
    "write": write,
}
ROWS = {
    **MAIN_ROWS,
    "long-run": run,
    **{row.__name__: row for row in (others, fights, growth, million)},
    "long-verify": whole_log("verify"),
    "long-audit": whole_log("audit"),
    "long-export": whole_log("export", "--format", "csv"),
}


if __name__ == "__main__":
    main(__doc__, ROWS, MAIN_ROWS)
