"""Whether one `host` serves 200 campaigns with 5 viewers each, on loopback. It reads /proc, so it needs Linux.

    python -m tests.benchmarks.hosting [--campaigns N] [--tables N] [--taps N] [--audited N]

It exits 1 if the server takes 400 MB, idles at 5% of a core, or if with 20 tables each pressing once a second
95% of taps do not answer, and reach the table's other screens, within twice the time of one table alone.
"""

import argparse
import asyncio
import gc
import json
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from cli.application.controls.presses import Press
from tests.cli.web.hosting.hosted import hosted
from tests.table import PROGRAM, Table

URL = "http://localhost"
VIEWERS = 5
MOST_MEGABYTES, MOST_IDLE, MOST_RATIO = 400, 0.05, 2
IDLE_SECONDS, PATIENCE = 10, 60
AUDITS_A_SECOND = 50
STAGES = ("The answer", "The news on the other screens", "Their whole pages")
# The lone table and the crowds take turns, since a machine's speed drifts.
ROUNDS = 4
# The server hangs up on a connection that is idle for five.
KEEP_ALIVE_SECONDS = 4


def seated(data, files):
    """Gives each campaign a Judge, a player for each hero and onlookers, all on devices of their own."""
    with hosted(data, URL) as host:

        def guest(browser, key, label):
            cookie = "; ".join(f"{name}={value}" for name, value in browser.cookies.items())
            return urlsplit(host.at(key, label)).path, cookie, label

        for file, heroes in files:
            key = host.campaign(judge := host.judge(), file)
            labels = [*heroes, *["Players"] * VIEWERS][: VIEWERS - 1]
            yield [guest(judge, key, "Judge"), *(guest(host.player(key, it), key, it) for it in labels)]


@contextmanager
def hosting(data):
    """The server's process id and port."""
    words = [*PROGRAM, "host", "--url", URL, "--port", "0", "--data", str(data), "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, cwd=data) as process:
        try:
            yield process.pid, int(json.loads(process.stdout.readline())["listening"].partition(":")[2])
        finally:
            process.terminate()


class Browser:
    """It keeps its connections, as a browser or Caddy does. httpx would cost more than the server that it measures."""

    def __init__(self, port, path, cookie):
        self.port, self.path, self.cookie = port, path, cookie
        self._spare = []

    async def fetch(self, page="", form=None, statuses=(200,)):
        while self._spare and time.monotonic() - self._spare[-1][2] > KEEP_ALIVE_SECONDS:
            self._spare.pop()[1].close()
        reader, writer, *_ = self._spare.pop() if self._spare else await self._connect()
        writer.write(self._request(page, form, "1.1"))
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        self._spare.append((reader, writer, time.monotonic()))
        status = int(head.split()[1])
        assert status in statuses, (page, form, status, body[:2000])
        return status, body

    async def stream(self, page):
        reader, self._streaming = await self._connect()
        self._streaming.write(self._request(page, None, "1.0"))
        assert b" 200 " in (status := await reader.readline()), status
        return reader

    def _connect(self):
        return asyncio.open_connection("127.0.0.1", self.port)

    def _request(self, page, form, version):
        body = urlencode(form or {})
        return (
            f"{'POST' if form else 'GET'} {self.path}{page} HTTP/{version}\r\nHost: {urlsplit(URL).netloc}\r\n"
            f"Cookie: {self.cookie}\r\nX-Answer-Only: 1\r\nContent-Type: application/x-www-form-urlencoded\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}"
        ).encode()


class Screen:
    """As live.js does, it loads its page again after its own tap, and at each head that it does not show."""

    def __init__(self, port, path, cookie, label):
        self.browser, self.label = Browser(port, path, cookie), label
        self.head = self._heard = 0
        self._tapped = False
        self._behind, self._loaded = asyncio.Event(), asyncio.Condition()
        # When the stream told of each entry. The page shows its news then, before it has loaded again.
        self._told = defaultdict(asyncio.get_running_loop().create_future)

    async def open(self):
        await self._load()
        events = await self.browser.stream(f"events?after={self.head}&beats=1")
        self.following = asyncio.gather(self._follow(events), self._refresh())

    async def tap(self, press):
        await self.browser.fetch("act", {"press": press.encoded(), "nonce": self.head})
        self._tapped = True
        self._behind.set()

    async def shows(self, entry):
        async with self._loaded:
            await self._loaded.wait_for(lambda: self.head >= entry)

    async def told_of(self, entry):
        return await self._told[entry]

    async def _follow(self, events):
        async for line in events:
            if line.startswith(b"id: "):
                self._told[int(line[4:])].set_result(time.perf_counter())
            if line.startswith(b'data: {"seal"'):
                self._heard = int(re.search(rb"\d+", line)[0])
                self._behind.set()
        raise AssertionError("A stream ended.")

    async def _refresh(self):
        while await self._behind.wait():
            self._behind.clear()
            if self._tapped or self._heard > self.head:
                self._tapped = False
                await self._load()

    async def _load(self):
        _, page = await self.browser.fetch()
        self.head = int(re.search(rb'data-head="(\d+)', page)[1])
        async with self._loaded:
            self._loaded.notify_all()


def evenings_taps(screens, chance):
    """Who taps what, without end: a hero rolls twice, is hurt and is healed, and one gets an award."""
    judge, players = screens[0], [screen for screen in screens if screen.label not in ("Judge", "Players")]
    while True:
        player = chance.choice(players)
        who = (player.label,)
        yield player, Press("roll", {"who": who, "trait": "intuition"}, declined=True)
        yield judge, Press("damage", {"who": who, "amount": 1})
        yield judge, Press("award", {"who": (chance.choice(players).label,), "amount": 1, "reason": "a deed"})
        yield player, Press("roll", {"who": who, "trait": "agility"}, declined=True)
        yield judge, Press("heal", {"who": who, "amount": 1})


class Playing:
    def __init__(self, screens, seed):
        self.screens, self.chance = screens, random.Random(seed)
        self._taps = evenings_taps(screens, self.chance)

    async def tap(self):
        """The time to the answer, and until the last of the other screens has its news, and its whole page."""
        (tapper, press), started = next(self._taps), time.perf_counter()
        entry = tapper.head + 1
        await tapper.tap(press)
        answered = time.perf_counter()
        others = [screen for screen in self.screens if screen is not tapper]
        for screen in others:
            await screen.shows(entry)
        drawn = time.perf_counter()
        told = max([await screen.told_of(entry) for screen in others])
        await tapper.shows(entry)
        return answered - started, told - started, drawn - started

    async def play(self, seconds):
        """A tap falls anywhere in its second, so tables meet as they would by chance."""
        times, began = [], time.perf_counter()
        for second in range(seconds):
            await asyncio.sleep(began + second + self.chance.random() - time.perf_counter())
            times.append(await self.tap())
        await asyncio.sleep(began + seconds - time.perf_counter())
        return times


async def hammer(browser, seconds, answers):
    """It does not heed a refusal. `answers` counts the statuses."""
    end = time.perf_counter() + seconds
    for turn in range(seconds * AUDITS_A_SECOND):
        if time.perf_counter() < end:
            asked = browser.fetch(f"audit?x={turn}", statuses=(200, 429))
            (status, _), _ = await asyncio.gather(asked, asyncio.sleep(1 / AUDITS_A_SECOND))
            answers[status] += 1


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


def percentile(times, share):
    return sorted(times)[ceil(len(times) * share) - 1]


async def measure(pid, port, guests, options):
    """Prints the figures, and returns whether every limit was kept."""
    tables = [[Screen(port, *guest) for guest in table] for table in guests]
    for screens in tables:
        await asyncio.gather(*(screen.open() for screen in screens))
    await asyncio.sleep(3)  # Each file is read once more, when its stamp has settled.
    _, idle = await with_load(pid, asyncio.sleep(IDLE_SECONDS))
    print(f"{len(tables)} campaigns and {sum(map(len, tables))} viewers idle at {idle:.1%} of a core")

    playing = [Playing(screens, seed) for seed, screens in enumerate(tables[: options.tables])]
    for table in playing * 5:  # A campaign's first writes load code and fill caches.
        await asyncio.wait_for(table.tap(), PATIENCE)
    gc.freeze()
    auditor, audits = Browser(port, *guests[options.tables - 1][-1][:2]), Counter()
    spells = {
        "One table": (playing[:1], False),
        f"{len(playing)} tables": (playing, False),
        f"{len(playing)} tables and the audit": (playing, True),
    }
    taps, loads = {label: [] for label in spells}, Counter()
    for _ in range(ROUNDS):
        for label, (crowd, audited) in spells.items():
            seconds = ceil(options.taps / ROUNDS / min(len(crowd), 5))
            besides = [hammer(auditor, seconds, audits)] if audited else []
            work = asyncio.gather(*(table.play(seconds) for table in crowd), *besides)
            results, load = await with_load(pid, asyncio.wait_for(work, seconds + PATIENCE))
            taps[label] += [tap for times in results[: len(crowd)] for tap in times]
            loads[label] += load / ROUNDS
    slowest = []
    for label, found in taps.items():
        print(f"{label}: {len(found)} taps, at {loads[label]:.0%} of a core")
        stages = list(zip(*found, strict=True))
        slowest.append([percentile(times, 0.95) for times in stages])
        for stage, times, slow in zip(STAGES, stages, slowest[-1], strict=True):
            half, ratio = percentile(times, 0.5), slow / slowest[0][STAGES.index(stage)]
            print(f"  {stage}: 95% in {slow * 1000:.0f} ms ({ratio:.1f} times), half in {half * 1000:.0f} ms")
    print(f"The audit was given {audits[200]} times, and refused {audits[429]} times")
    alone, *crowds = slowest
    ratio = max(slow / quick for crowd in crowds for slow, quick in zip(crowd, alone, strict=True))
    print(f"The worst ratio is {ratio:.2f}, and the server took at most {most_megabytes(pid):.0f} MB")
    assert not any(screen.following.done() for screens in tables for screen in screens), "A screen failed."
    return idle < MOST_IDLE and ratio <= MOST_RATIO and most_megabytes(pid) < MOST_MEGABYTES


def demo(path, line):
    """Its file, and the names of its heroes."""
    table = Table(path)
    table.text(line)
    return path, [found["name"] for found in table("status")["characters"] if not found["npc"]]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--campaigns", type=int, default=200)
    parser.add_argument("--tables", type=int, default=20, help="how many of them play")
    parser.add_argument("--taps", type=int, default=100, help="of the lone table, at one a second")
    parser.add_argument(
        "--audited", type=int, default=2000, help="entries of the playing table that is audited"
    )
    options = parser.parse_args()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))  # A stream takes one at each end.
    with tempfile.TemporaryDirectory() as folder:
        files = [demo(Path(folder, "usual.karma"), "demo")] * options.campaigns
        files[options.tables - 1] = demo(Path(folder, "long.karma"), f"demo --entries {options.audited}")
        guests = list(seated(data := Path(folder, "data"), files))
        with hosting(data) as (pid, port):
            return 0 if asyncio.run(measure(pid, port, guests, options)) else 1


if __name__ == "__main__":
    sys.exit(main())
