"""The command line of a benchmark whose rows are chosen by name."""

import argparse
import compileall
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.campaigns import Campaigns
from tests.benchmarks.timing import Row, Stopwatch
from tests.table import ROOT


def options(description, rows, usual):
    listing = "rows:\n" + "\n".join(f"  {name:12} {row.__doc__}" for name, row in rows.items())
    parser = argparse.ArgumentParser(
        description=description, epilog=listing, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"`all`, or by default: {' '.join(usual)}")
    parser.add_argument("--quick", action="store_true", help="small campaigns, one run, and no limits")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the campaigns here, and use those it holds"
    )
    parser.add_argument("--runs", type=int, default=21, help="of each short command")
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a busy machine")
    given = parser.parse_args()
    given.rows = list(rows) if given.rows == ["all"] else given.rows or list(usual)
    if unknown := set(given.rows) - set(rows):
        parser.error(f"there is no row {unknown.pop()}")
    return given


def main(description, rows, usual):
    """`rows` maps a name to a function of the campaigns and the stopwatch, which yields each `Row`."""
    given, missed = options(description, rows, usual), False
    for package in ("cli", "projections", "ledger"):
        compileall.compile_dir(ROOT / package, quiet=1)  # As installing does.
    watch = Stopwatch(1 if given.quick else given.runs, given.cpu)
    with tempfile.TemporaryDirectory() as scratch:
        built = Campaigns(given.keep or Path(scratch), 100 if given.quick else 1, watch)
        print(Row.HEADING)
        for name in given.rows:
            for row in rows[name](built, watch):
                row = row._replace(limit=None) if given.quick else row
                print(row, flush=True)
                missed |= row.missed
    sys.exit(missed)
