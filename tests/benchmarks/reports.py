"""The slow reports, for the Judge and for players, on `demo --entries 20000` with 30 renamed foes.

    python -m tests.benchmarks.reports --keep DIR              every row, on campaigns that are built once
    python -m tests.benchmarks.reports --keep DIR why stats    some rows
    python -m tests.benchmarks.reports --quick                 a hundredth of the size, to see that it works

The two sides of a row take turns, and the pair with the median ratio counts. It exits 1 if a limit is missed.
A page is timed by the clock, even with `--cpu`.
"""

import time
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import httpx

from tests.benchmarks.pages import served
from tests.benchmarks.running import main
from tests.benchmarks.timing import Cost, Row, median_pair
from tests.table import PROGRAM

SIZE, FOES, MANY_FOES = 20_000, 30, 250
HERO = "Ballast"
READERS = {"the Judge": "", "players": "--players"}
SHOW, SEARCH = f"show {HERO}", "log --search zeppelin"


def shell(built, line, foes=FOES):
    return [*PROGRAM, "-f", built.renamed(SIZE, foes), *line.split()]


@contextmanager
def pages(built):
    """Gives a function that times one page for one of the `READERS`."""
    with served(built.renamed(SIZE, FOES)) as links, httpx.Client(trust_env=False, timeout=600) as client:
        link_of = dict(zip(READERS, links, strict=True))

        def timed(reader, address):
            started = time.perf_counter()
            client.get(link_of[reader] + address).raise_for_status()
            return Cost(time.perf_counter() - started, 0)

        yield timed


def against_show(line, address):
    def row(built, watch):
        for reader, flag in READERS.items():
            sides = shell(built, f"{line} {flag}"), shell(built, f"{SHOW} {flag}")
            yield Row(f"`{line}`, against `show`, for {reader}", *watch.pair(*sides, runs=9), 1.5)
        with pages(built) as timed:
            for reader in READERS:
                pairs = [
                    (timed(reader, address), timed(reader, f"sheet?name={HERO}")) for _ in range(watch.runs)
                ]
                yield Row(f"Its page, against the character's, for {reader}", *median_pair(pairs), 1.5)

    row.__doc__ = f"`{line}` against `show`, from the shell and on the page"
    return row


def show(built, watch):
    """the players' `show` against the Judge's"""
    sides = shell(built, f"{SHOW} --players"), shell(built, SHOW)
    yield Row("The players' `show`, against the Judge's", *watch.pair(*sides), 1.25)


def replay(built, watch):
    """the players' `replay` against the Judge's, from the shell and on the page"""
    sides = shell(built, "replay --players"), shell(built, "replay")
    yield Row("The players' `replay`, against the Judge's", *watch.pair(*sides, runs=5), 2)
    with pages(built) as timed:
        points = (built.scaled(SIZE) * turn // watch.runs for turn in range(1, watch.runs + 1))
        pairs = [
            (timed("players", f"replay?at={at}"), timed("the Judge", f"replay?at={at}")) for at in points
        ]
    yield Row("Its page, against the Judge's", *median_pair(pairs), 2)


def site(built, watch):
    """`export --format html` against `verify`"""
    for reader, flag in READERS.items():
        with TemporaryDirectory() as folder:
            sides = [*shell(built, f"export --format html {flag}"), "-o", folder], shell(built, "verify")
            yield Row(f"The site for {reader}, against `verify`", *watch.pair(*sides, runs=3), 10)


def renames(built, watch):
    """the players' `replay` and search with 250 renamed foes against 30"""
    for line in ("replay", SEARCH):
        sides = (shell(built, f"{line} --players", foes) for foes in (MANY_FOES, FOES))
        yield Row(f"The players' `{line}`, 250 renames against 30", *watch.pair(*sides, runs=5), 1.25)


ROWS = {
    "why": against_show(f"why {HERO} health --last 20", f"why?name={HERO}&path=health"),
    "search": against_show(SEARCH, "log?search=zeppelin"),
    "stats": against_show("stats", "stats?"),
    **{row.__name__: row for row in (show, replay, site, renames)},
}

if __name__ == "__main__":
    main(__doc__, ROWS, ROWS)
