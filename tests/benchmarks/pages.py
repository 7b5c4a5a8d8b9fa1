"""Whether pages stay flat in campaign length with a fight on, and 50 viewers hear of every write beside slow readers.

    python -m tests.benchmarks.pages [--small N] [--large N] [--keep FOLDER]

It exits 1 if a page takes over 1.5 times as long, an update is lost, or one or its write takes over a second.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from threading import Barrier
from urllib.parse import urlsplit

import httpx

from tests.faults.slow_readers import PAGERS, slow_readers
from tests.table import PROGRAM, Table

ROUNDS, VIEWERS, WRITES = 21, 50, 20
MOST_RATIO, MOST_SECONDS = 1.5, 1.0
FIGHT = """
    character add Raider --npc --minion --count 8 --stats "Gd Ty Ty Gd Pr Pr Pr"
    initiative Raider
"""
# A server that remembers no page.
FORGETFUL = "from cli.web.server import app; app.PAGES = app.FOR_ONLOOKERS = app.Memo(0); "


def campaign(folder, entries):
    table = Table(folder / f"demo-{entries}.karma")
    if not table.path.exists():
        table.text(f"demo --entries {entries} --seed 1")
    if not table("fight")["order"]:
        table.script(FIGHT)
    return table


@contextmanager
def served(path, remembers=False):
    """The Judge's link and the players'."""
    *python, code = PROGRAM
    words = [*python, code if remembers else FORGETFUL + code, "-f", path, "serve", "--port", "0", "--json"]
    env = os.environ | {"XDG_STATE_HOME": str(path.parent)}
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=env) as process:
        try:
            yield [it["url"] for it in json.loads(process.stdout.readline())["links"][:2]]
        finally:
            process.terminate()


def addresses(table, turn):
    """`turn` moves the points about, since their cost depends on how near a snapshot they fall."""
    status = table("status")
    hero = next(it["name"] for it in status["characters"] if not (it["npc"] or it["retired"]))
    middle = status["entries"] * 3 // 4 + turn * 6
    return {
        "front": ("", {}),
        "character": ("sheet", {"name": hero}),
        "statement": ("statement", {"name": hero}),
        "log": ("log", {}),
        "log, far back": ("log", {"upto": middle}),
        "log of one hero": ("log", {"character": hero}),
        "entry": ("entry", {"number": middle}),
        "sessions": ("sessions", {}),
        "recap": ("session", {"number": max(1, status["session"]["number"] - 1 - turn % 5)}),
        "pools": ("pools", {}),
        "replay": ("replay", {"at": middle}),
    }


def page_times(client, tables, links):
    times = {}
    for turn in range(ROUNDS):
        for size, (table, pair) in enumerate(zip(tables, links, strict=True)):
            for name, (page, query) in addresses(table, turn).items():
                for reader, link in zip(("Judge", "players"), pair, strict=True):
                    start = time.perf_counter()
                    client.get(link + page, params=query).raise_for_status()
                    times.setdefault(f"{name} ({reader})", ([], []))[size].append(time.perf_counter() - start)
    return {name: [median(it) for it in both] for name, both in times.items()}


def delays(table, link):
    """The time of each write, and for each that a viewer heard of, the time until their page had loaded again."""
    head, written, ready = table("status")["entries"], {}, Barrier(VIEWERS + 1, timeout=60)

    def watch():
        # Fifty threads of httpx would cost more than the server that they measure.
        heard, loaded, shown = {}, 0.0, 0
        address = urlsplit(link)
        stream, pages = (HTTPConnection(address.netloc, timeout=60) for _ in range(2))
        with closing(stream), closing(pages):
            stream.request("GET", f"{address.path}events?after={head}")
            lines = stream.getresponse()
            ready.wait()
            for line in lines:
                if line.startswith(b"id:"):
                    if (number := int(line[3:])) > shown:
                        pages.request("GET", address.path)
                        shown = int(re.search(rb'data-head="(\d+)', pages.getresponse().read())[1])
                        loaded = time.perf_counter()
                    heard[number] = loaded
                if len(heard) == WRITES or line.startswith(b": ping"):
                    break
        return heard

    writes = []
    with slow_readers(table, PAGERS[:1], PAGERS[1:], ["verify"]), ThreadPoolExecutor(VIEWERS) as pool:
        viewers = [pool.submit(watch) for _ in range(VIEWERS)]
        ready.wait()
        for count in range(WRITES):
            start = time.perf_counter()
            number = table(f'note "update {count}"')["entry"]
            written[number] = time.perf_counter()
            writes.append(written[number] - start)
            time.sleep(0.5)
        heard = [update for viewer in viewers for update in viewer.result().items()]
    return writes, [when - written[number] for number, when in heard]


def two_sizes(doc):
    parser = argparse.ArgumentParser(description=doc.splitlines()[0])
    parser.add_argument("--small", type=int, default=1000)
    parser.add_argument("--large", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the campaigns for another run")
    return parser.parse_args()


def main():
    options = two_sizes(__doc__)
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.mkdir(exist_ok=True)
        tables = [campaign(folder, entries) for entries in (options.small, options.large)]
        links = [stack.enter_context(served(table.path)) for table in tables]
        client = stack.enter_context(httpx.Client(trust_env=False, timeout=60))
        times = page_times(client, tables, links)
        writes, waits = delays(tables[1], stack.enter_context(served(tables[1].path, remembers=True))[1])
    print(f"{'Median ms':28}{options.small:>9,}{options.large:>9,}    ratio")
    for name, (small, large) in times.items():
        print(f"{name:28}{small * 1000:9.1f}{large * 1000:9.1f}{large / small:9.2f}")
    print(f"{VIEWERS} viewers had {len(waits):,} of {VIEWERS * WRITES:,} updates on their pages", end=" ")
    print(f"in {median(waits):.2f} s (median), {max(waits):.2f} s at most")
    print(f"A write took {median(writes):.2f} s (median), {max(writes):.2f} s at most")
    flat = all(large <= small * MOST_RATIO for small, large in times.values())
    return 0 if flat and len(waits) == VIEWERS * WRITES and max(waits + writes) <= MOST_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
