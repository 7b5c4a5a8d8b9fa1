"""Whole processes, side by side with `ledger` and `hledger` on the same Karma movements.

    python -m tests.benchmarks.ledgers --keep DIR        the main rows, on a campaign that is built once
    python -m tests.benchmarks.ledgers --keep DIR all    every row
    python -m tests.benchmarks.ledgers --quick all       a hundredth of the sizes, to see that it works

The two sides of a row take turns, and the pair with the median ratio counts. It exits 1 if a limit is missed.
"""

import argparse
import compileall
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.campaigns import HEROES, Campaigns
from tests.benchmarks.timing import Row, Stopwatch
from tests.table import ROOT

HERO = HEROES[0]
# For another hero, so that timed writes leave the balance that is compared with the journal.
AWARD = ("award", HEROES[1], "1", "timed")
FLOOR = "import click, eventsourcing.sqlite, pydantic\nclass Model(pydantic.BaseModel): amount: int"
MOST_MB = 150
SIZE = 100_000


def show(built, watch):
    """show against `ledger bal`"""
    balance = ["ledger", "-f", built.journal(SIZE), "bal"]
    theirs = subprocess.check_output([*balance, f"{HERO}:earned", "--format", "%(quantity(total))"])
    ours = json.loads(subprocess.check_output(built.command(SIZE, "show", HERO, "--json")))
    assert int(theirs) == ours["karma"]["earned"], "the two ledgers disagree"
    yield Row("`show`, against `ledger bal`", *watch.pair(built.command(SIZE, "show", HERO), balance), 0.35)


def against_hledger(verb, limit):
    def row(built, watch):
        sides = built.command(SIZE, verb), ["hledger", "-f", built.journal(SIZE), "check"]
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
    balance = ["ledger", "-f", built.journal(SIZE), "bal"]
    sides = built.command(SIZE, "statement", HERO, "--last", "50"), balance
    yield Row("`statement --last 50`, against `ledger bal`", *watch.pair(*sides), 0.4)
    yield Row("`verify`, against `ledger bal`", *watch.pair(built.command(SIZE, "verify"), balance, runs=5))
    yield against_show(built, watch, f"why {HERO} karma")
    yield against_show(built, watch, "log --search harbor")


def fights(built, watch):
    """why and a search against show, on 20,000 entries of the demo, which are mostly rolls"""
    program = built.demo(20_000)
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


def options():
    listing = "rows:\n" + "\n".join(f"  {name:12} {row.__doc__}" for name, row in ROWS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=listing, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "rows", nargs="*", metavar="ROW", help="`all`, or by default those from show to write"
    )
    parser.add_argument("--quick", action="store_true", help="small campaigns, one run, and no limits")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the campaigns here, and use those it holds"
    )
    parser.add_argument("--runs", type=int, default=21, help="of each short command")
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a busy machine")
    given = parser.parse_args()
    given.rows = list(ROWS) if given.rows == ["all"] else given.rows or list(MAIN_ROWS)
    if unknown := set(given.rows) - set(ROWS):
        parser.error(f"there is no row {unknown.pop()}")
    if {"show", "verify", "audit", "others"} & set(given.rows) and not all(
        map(shutil.which, ("ledger", "hledger"))
    ):
        parser.error("the peers are missing: apt-get install ledger hledger")
    return given


def main():
    given, missed = options(), False
    for package in ("cli", "projections", "ledger"):
        compileall.compile_dir(ROOT / package, quiet=1)  # As installing does.
    watch = Stopwatch(1 if given.quick else given.runs, given.cpu)
    with tempfile.TemporaryDirectory() as scratch:
        built = Campaigns(given.keep or Path(scratch), 100 if given.quick else 1, watch)
        print(Row.HEADING)
        for name in given.rows:
            for row in ROWS[name](built, watch):
                row = row._replace(limit=None) if given.quick else row
                print(row, flush=True)
                missed |= row.missed
    sys.exit(missed)


if __name__ == "__main__":
    main()
