"""Racing writers and kill -9 beside slow readers. The tests run a little of each, and this runs all of it.

python -m tests.faults.soak [--postgres postgresql://user@host/database] [--kills 200] [--seed 1]
"""

import argparse
import json
import random
import shlex
import subprocess
import sys
import tempfile
import time
import uuid
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ledger import Campaign
from ledger.log.head import INTERVAL
from ledger.store import label
from tests.faults.slow_readers import LONG_READS, PAGERS, slow_readers
from tests.store.places import FOUNDING, award_many, drop, verdict
from tests.table import ROOT, Table

# More than the entries between snapshots, so that every script and import also writes caches.
BATCH = INTERVAL + 12
KINDS = ("write", "script", "import", "rebuild")


@contextmanager
def worker(location):
    program = [sys.executable, "-m", "tests.faults.worker", str(location)]
    with subprocess.Popen(
        program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=ROOT
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def begin(process, lines):
    assert process.stdout.readline() == "ready\n"
    print(json.dumps(lines), file=process.stdin, flush=True)


def answers(process):
    return [json.loads(line) for line in process.stdout if line.endswith("\n")]


def reasons(table, after):
    """How often each reason was stored after an entry."""
    with Campaign.open(table.path) as campaign:
        entries = campaign.history().entries(after)
        return Counter(entry.command.get("reason") or entry.events[-1].reason for entry in entries)


def race(table, writers, commands):
    """Every other command draws on a pool that can pay for half of them. The rest are all alike, with no key."""
    funds = writers * commands // 4
    table(f"pool create Watch Ada,Bo --balance {funds}")
    start = table("status")["entries"]
    work = [
        [f"spend Ada 1 {writer}-{n} --pool Watch" if n % 2 else "award Bo 1 alike" for n in range(commands)]
        for writer in range(writers)
    ]
    with ExitStack() as stack:
        processes = [stack.enter_context(worker(table.path)) for _ in work]
        for process, lines in zip(processes, work, strict=True):
            begin(process, lines)
        acknowledged = Counter()
        for process, lines in zip(processes, work, strict=True):
            for line, (status, error) in zip(lines, answers(process), strict=True):
                assert status == 0 or (line.startswith("spend") and "cannot pay" in error), f"{line}: {error}"
                acknowledged[line.split()[3]] += status == 0
    assert +acknowledged == reasons(table, start)
    assert acknowledged.total() == funds + writers * commands // 2
    assert table.show("Watch", "balance") == 0
    assert verdict(table)["ok"]
    return acknowledged.total()


def job(kind, name, folder):
    """A command line, and how many movements it stores under the reason `name`."""
    path = folder / f"{name}.{'csv' if kind == 'import' else 'txt'}"
    if kind == "write":
        return f"award Ada 1 {name} --id {name}", 1
    if kind == "script":
        path.write_text(f"award Ada 1 {name}\n" * BATCH)
        return f"run {shlex.quote(str(path))}", BATCH
    if kind == "import":
        path.write_text("Amount,Reason\n" + f"1,{name}\n" * BATCH)
        return f"import {shlex.quote(str(path))} --character Ada --answer new", BATCH
    return "verify --rebuild", 0


def kill(table, kind, chance, folder):
    """Kills a busy process at a random moment. Returns whether the unanswered command had been stored."""
    before = table("status")
    earned = table.show("Ada", "karma.earned")
    names = [f"{kind}-{chance.getrandbits(48):x}" for _ in range(400 if kind == "write" else 12)]
    jobs = [job(kind, name, folder) for name in names]
    with worker(table.path) as process:
        begin(process, [line for line, _ in jobs])
        # The second command sets the pace, so the moment falls anywhere in a later one on any machine.
        done = [json.loads(process.stdout.readline())]
        started = time.monotonic()
        done.append(json.loads(process.stdout.readline()))
        time.sleep(chance.uniform(0, 1.5) * (time.monotonic() - started))
        process.kill()
        done += answers(process)
    assert all(status == 0 for status, _ in done), done
    assert verdict(table, f"--seal {before['seal']}")["ok"]
    found, size = reasons(table, before["entries"]), jobs[0][1]
    whole = [+Counter(dict.fromkeys(names[:count], size)) for count in (len(done), len(done) + 1)]
    assert found in whole, f"{kind}: {len(done)} were acknowledged, and {found} stored"
    assert table.show("Ada", "karma.earned") == earned + found.total()
    if kind in ("write", "import") and len(done) < len(jobs):
        table(jobs[len(done)][0])  # What a user does next: the same again.
        assert reasons(table, before["entries"]) == whole[1]
    return found != whole[0]


def soak(place, kills, chance, folder):
    """`place` gives a vacant location. Each campaign serves a few kills, so that checking it stays quick."""
    with place() as table, slow_readers(table, PAGERS, LONG_READS) as reads:
        stored = race(table, 8, 200)
    print(f"{label(table.path)}: 8 writers made 1,600 commands beside {len(reads)} slow reads", end=", ")
    print(f"and stored {stored:,}", flush=True)
    unanswered = 0
    for first in range(0, kills, 8):
        with place() as table:
            award_many(table, 3 * BATCH)
            with slow_readers(table, PAGERS, LONG_READS):
                for number in range(first, min(first + 8, kills)):
                    unanswered += kill(table, KINDS[number % len(KINDS)], chance, folder)
    print(f"{kills} kills lost and doubled nothing; {unanswered} fell between a commit and its answer")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", metavar="URL", help="a database to use in place of files")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()

    @contextmanager
    def place():
        name = f"soak-{uuid.uuid4().hex[:12]}"
        table = Table(f"{given.postgres}#{name}" if given.postgres else Path(folder, f"{name}.karma"))
        table.script(FOUNDING)
        yield table
        if given.postgres:
            drop(table.path)

    with tempfile.TemporaryDirectory() as folder:
        soak(place, given.kills, random.Random(given.seed), Path(folder))


if __name__ == "__main__":
    main()
