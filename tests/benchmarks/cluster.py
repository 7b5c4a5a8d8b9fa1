"""How soon one `host` process honours what another did, on one PostgreSQL database, on loopback.

    . .ci/postgres && python -m tests.benchmarks.cluster [--campaigns N] [--turns N]

It exits 1 if any removal takes a second to end a stream on the other process. It reads /proc, so it needs Linux.
"""

import argparse
import resource
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import httpx

from tests.benchmarks.hosting import processor_seconds
from tests.cli.web.conftest import EVENING
from tests.cli.web.hosting.hosted import Proxy, hosted
from tests.cli.web.hosting.processes import hosting, new_database, soon
from tests.table import Table

URL = "http://localhost"
SEATS = ("Judge", "Ada", "Bo", "Players", "Players")
IDLE_SECONDS = 30


def stream(port, address, browser):
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    cookie = "; ".join(f"{name}={value}" for name, value in browser.cookies.items())
    connection.request(
        "GET", f"{urlsplit(address).path}events", headers={"Cookie": cookie, "Connection": "close"}
    )
    answer = connection.getresponse()
    assert answer.readline().startswith(b"retry")
    return answer


def measure(stack, folder, options):
    (table := Table(folder / "table.karma")).script(EVENING)
    database = stack.enter_context(new_database())
    first = stack.enter_context(hosting(folder / "first.log", URL, "--database", database))
    soon(first.leads)
    second = stack.enter_context(hosting(folder / "second.log", URL, "--database", database))
    host = stack.enter_context(hosted(url=URL, database=database))
    for _ in range(options.campaigns):
        key = host.campaign(host.owner, table.path)
        for label in SEATS:
            with closing(host.player(key, label)) as viewer:
                stack.enter_context(stream(second.port, host.at(key, label), viewer))

    time.sleep(3)
    before = processor_seconds(second.running.pid)
    time.sleep(IDLE_SECONDS)
    load = (processor_seconds(second.running.pid) - before) / IDLE_SECONDS
    print(f"With {options.campaigns * len(SEATS)} idle streams, a process takes {load:.1%} of a core")

    owner = stack.enter_context(
        httpx.Client(transport=Proxy(first.port), cookies=host.owner.cookies, trust_env=False)
    )
    writes, removals, judges = [], [], host.at(key, "Judge")
    for turn in range(options.turns):
        device = host.device(sam := host.player(key, "Ada")).id
        with stream(second.port, host.at(key, "Ada"), sam) as lines:
            began = time.perf_counter()
            owner.post(
                f"{judges}do", data={"line": f"award Ada 1 deed-{turn}"}, headers={"X-Answer-Only": "1"}
            )
            next(line for line in lines if line.startswith(b"id:"))
            writes.append(time.perf_counter() - began)
            began = time.perf_counter()
            owner.post(f"{URL}/home/devices", data={"remove": device})
            lines.read()
            removals.append(time.perf_counter() - began)
    for what, times in (("A write reaches", writes), ("A removal ends", removals)):
        middle, worst = statistics.median(times) * 1000, max(times) * 1000
        print(
            f"{what} a stream on the other in {middle:.0f} ms, and at worst {worst:.0f} ms, of {len(times)}"
        )

    began = time.perf_counter()
    first.running.kill()
    soon(second.leads)
    print(f"The other leads {time.perf_counter() - began:.1f} s after the leader is killed")
    return max(removals) < 1


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--campaigns", type=int, default=200, help="each with five streams on one process")
    parser.add_argument("--turns", type=int, default=40)
    options = parser.parse_args()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        return 0 if measure(stack, Path(folder), options) else 1


if __name__ == "__main__":
    sys.exit(main())
