"""Whether one process serves 200 campaigns with 5 viewers each, on loopback. It reads /proc, so it needs Linux.

    python -m tests.benchmarks.hosting [--campaigns N] [--tables N] [--seconds N]

It exits 1 if the server takes 400 MB, idles at 5% of a core, or if with 20 tables each pressing once a second
95% of taps do not answer, and reach the table's other screens, within twice the time of one table alone.
"""

import argparse
import asyncio
import json
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import httpx

from cli.application.controls.presses import Press
from tests.table import PROGRAM, Table

VIEWERS = 5
MOST_MEGABYTES, MOST_IDLE, MOST_RATIO = 400, 0.05, 2
IDLE_SECONDS, PATIENCE = 10, 60
AUDITS_A_SECOND = 50


@contextmanager
def opened(folder):
    """The server's process id, and each campaign's links, with the Judge's first. Only this knows of `open`."""
    words = [*PROGRAM, "open", "--no-browser", "--port", "0", "--json"]
    env = os.environ | {"KARMALEDGER_DATA": str(folder / "data"), "KARMALEDGER_CAMPAIGNS": str(folder)}
    with subprocess.Popen(words, stdout=subprocess.PIPE, env=env, cwd=folder) as process:
        try:
            home = json.loads(process.stdout.readline())["url"]
            with httpx.Client(trust_env=False, timeout=PATIENCE) as client:

                def links_on(link, page=""):
                    tokens = dict.fromkeys(re.findall(r"/[0-9a-f]{32}/", client.get(link + page).text))
                    found = (f"http://{urlsplit(home).netloc}{token}" for token in tokens)
                    return [other for other in found if other not in (link, home)]

                tables = [[judge, *links_on(judge, "invite")][:VIEWERS] for judge in links_on(home)]
            yield process.pid, tables
        finally:
            process.terminate()


async def send(link, page="", form=None):
    """A request on a connection of its own. httpx would cost more than the server that it measures."""
    address, body = urlsplit(link), urlencode(form or {})
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    writer.write(
        f"{'POST' if form else 'GET'} {address.path}{page} HTTP/1.0\r\nHost: {address.netloc}\r\n"
        "X-Answer-Only: 1\r\nContent-Type: application/x-www-form-urlencoded\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
    )
    assert b" 200 " in (status := await reader.readline()), (page, status, await reader.read(2000))
    return reader, writer


async def fetch(link, page="", form=None):
    reader, writer = await send(link, page, form)
    body = await reader.read()
    writer.close()
    return body


class Screen:
    """It loads its page again at each new head, as live.js does."""

    def __init__(self, link):
        self.link = link
        self.head = 0
        self._loaded = asyncio.Condition()

    async def open(self):
        await self._load()
        self._events, self._connection = await send(self.link, f"events?after={self.head}&beats=1")
        self.following = asyncio.create_task(self._follow())

    async def shows(self, entry):
        async with self._loaded:
            await self._loaded.wait_for(lambda: self.head >= entry)

    async def _follow(self):
        async for line in self._events:
            if line.startswith(b"id:") and int(line[3:]) > self.head:
                await self._load()

    async def _load(self):
        self.head = int(re.search(rb'data-head="(\d+)', await fetch(self.link))[1])
        async with self._loaded:
            self._loaded.notify_all()


async def play(screens, hero, seconds, chance):
    """For each of the Judge's taps, the time to its answer, and until the last of the other screens shows it."""
    judge, *others = screens
    times, first = [], time.perf_counter() + chance.random()
    head = judge.head
    for tap in range(seconds):
        await asyncio.sleep(first + tap - time.perf_counter())
        press = Press("award", {"who": hero, "amount": 1, "reason": f"deed {head + tap}"})
        started = time.perf_counter()
        await fetch(judge.link, "act", {"press": press.encoded(), "nonce": head + tap})
        answered = time.perf_counter()
        for screen in others:
            await screen.shows(head + tap + 1)
        times.append((answered - started, time.perf_counter() - started))
    await judge.shows(head + seconds)
    return times


async def hammer(link, seconds):
    end = time.perf_counter() + seconds
    for turn in range(seconds * AUDITS_A_SECOND):
        if time.perf_counter() < end:
            await asyncio.gather(fetch(link, f"audit?x={turn}"), asyncio.sleep(1 / AUDITS_A_SECOND))


def processor_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def most_megabytes(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


async def with_load(pid, work):
    """What the work returns, and the share of a core that the server took meanwhile."""
    started, used = time.perf_counter(), processor_seconds(pid)
    result = await work
    return result, (processor_seconds(pid) - used) / (time.perf_counter() - started)


async def measure(pid, links, hero, playing, seconds):
    """Prints the figures, and returns whether every limit was kept."""
    tables, chance = [[Screen(link) for link in table] for table in links], random.Random(1)
    for screens in tables:
        await asyncio.gather(*(screen.open() for screen in screens))
    await asyncio.sleep(3)  # Each file is read once more, when its stamp has settled.
    _, idle = await with_load(pid, asyncio.sleep(IDLE_SECONDS))
    print(f"{len(tables)} campaigns and {sum(map(len, tables))} viewers idle at {idle:.1%} of a core")

    async def evening(label, count, *besides):
        plays = (play(screens, hero, seconds, chance) for screens in tables[:count])
        work = asyncio.wait_for(asyncio.gather(*plays, *besides), seconds + PATIENCE)
        results, load = await with_load(pid, work)
        taps = [tap for times in results[:count] for tap in times]
        answer, reach = (sorted(times)[ceil(len(taps) * 0.95) - 1] for times in zip(*taps, strict=True))
        print(
            f"{label}: 95% answer in {answer * 1000:.0f} ms, and show in {reach * 1000:.0f} ms, at {load:.0%}"
        )
        return answer, reach

    # A campaign's first write loads code and fills caches.
    for screens in tables[:playing]:
        await play(screens, hero, 1, random.Random(31))
    alone = await evening("One table", 1)
    crowds = [
        await evening(f"{playing} tables", playing),
        await evening(f"{playing} tables and the audit", playing, hammer(links[0][-1], seconds)),
    ]
    ratio = max(slow / quick for crowd in crowds for slow, quick in zip(crowd, alone, strict=True))
    print(f"The worst ratio is {ratio:.1f}, and the server took at most {most_megabytes(pid):.0f} MB")
    assert not any(screen.following.done() for screens in tables for screen in screens), "A stream ended."
    return idle < MOST_IDLE and ratio <= MOST_RATIO and most_megabytes(pid) < MOST_MEGABYTES


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--campaigns", type=int, default=200)
    parser.add_argument("--tables", type=int, default=20, help="how many of them play")
    parser.add_argument("--seconds", type=int, default=20, help="of each spell of play")
    options = parser.parse_args()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))  # A stream takes one at each end.
    with tempfile.TemporaryDirectory() as folder:
        table = Table(Path(folder, "table-0.karma"))
        table.text("demo")
        hero = next(found["name"] for found in table("status")["characters"] if not found["npc"])
        for number in range(1, options.campaigns):
            shutil.copy(table.path, table.path.with_stem(f"table-{number}"))
        with opened(Path(folder)) as (pid, links):
            assert [len(table) for table in links] == [VIEWERS] * options.campaigns
            return 0 if asyncio.run(measure(pid, links, hero, options.tables, options.seconds)) else 1


if __name__ == "__main__":
    sys.exit(main())
