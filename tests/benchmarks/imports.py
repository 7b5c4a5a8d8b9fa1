"""Holds `import` to linear time: a file ten times as long may take 15 times as long, after start-up."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import Cost, Row, Stopwatch, median_pair

PROGRAM = str(Path(sys.executable).with_name("karmaledger"))
GROWTH, LIMIT = 10, 15


def log(rows):
    lines = (f"2026-03-14,deed {n},{-5 if n % 3 == 2 else 10}\n" for n in range(rows))
    return "Date,Reason,Amount\n" + "".join(lines)


def edited_log(rows):
    """Of every ten rows, one has another amount and one a typo, and one more is new."""
    changes = {0: "deed {},15", 3: "dede {},10", 6: "deed {0},10\n2026-03-21,errand {0},10"}
    lines = log(rows).splitlines()
    for n in range(rows):
        if n % 10 in changes and n % 3 != 2:
            lines[n + 1] = "2026-03-14," + changes[n % 10].format(n)
    return "\n".join(lines)


def plain_log(rows):
    return "".join(f"Session {n // 10 + 1}: +10 deed {n}\n" for n in range(rows))


def roster(rows):
    lines = (f"Hero {n},Ex,Rm,12,Ex,Ty,Gd,In,Flight (Rm),Law\n" for n in range(rows))
    return "Name,F,A,S,E,R,I,P,Powers,Talents\n" + "".join(lines)


# The file, its options, and the file that the campaign has imported already.
MEASURES = {
    "log": (log, ["--character", "Ada"], None),
    "log again": (log, ["--character", "Ada"], log),
    "log edited": (edited_log, ["--character", "Ada"], log),
    "plain log": (plain_log, ["--character", "Ada"], None),
    "roster": (roster, [], None),
    "roster again": (roster, [], roster),
}


def timer(folder, measure, rows):
    """A function that times one import of the file, into a fresh copy of the campaign."""
    write, options, earlier = MEASURES[measure]
    file, start, copy = (folder / f"{measure} {rows}.{it}" for it in ("txt", "karma", "copy.karma"))
    file.write_text((earlier or write)(rows))
    line = ["import", str(file), *options]
    setup = [["init", "Bench"], ["character", "add", "Ada", "--stats", "Ex Rm Gd Ex Ty Gd Ex"]]
    for words in [*setup, line] if earlier else setup:
        subprocess.run([PROGRAM, "-f", start, *words], check=True, stdout=subprocess.DEVNULL)
    file.write_text(write(rows))

    def once():
        shutil.copy(start, copy)
        return Stopwatch(1, cpu=True).once([PROGRAM, "-f", copy, *line])

    return once


def measured(folder, measure, rows, runs):
    """The time of a one-row file is taken off both sides, or start-up would hide the growth."""
    timers = [timer(folder, measure, it) for it in (1, rows, rows * GROWTH)]
    pairs = []
    for _ in range(runs):
        start_up, small, large = (once() for once in timers)
        pairs.append([Cost(it.seconds - start_up.seconds, it.megabytes) for it in (large, small)])
    return Row(f"{measure}: {rows * GROWTH:,} rows, against {rows:,}", *median_pair(pairs), LIMIT)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", help=f"Any of: {', '.join(MEASURES)}. Default: all.")
    parser.add_argument("--rows", type=int, default=2000, help="The length of the shorter file.")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    if unknown := set(arguments.measures) - MEASURES.keys():
        parser.error(f"no such measure: {min(unknown)}")
    missed = False
    print(Row.HEADING)
    with tempfile.TemporaryDirectory() as folder:
        for measure in arguments.measures or MEASURES:
            row = measured(Path(folder), measure, arguments.rows, arguments.runs)
            print(row, flush=True)
            missed |= row.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
