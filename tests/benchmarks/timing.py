"""Timing processes, and a row of the results."""

import os
import subprocess
import time
from typing import NamedTuple

# Output is buffered, as it is for a user, whatever the shell that runs the benchmark has set.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Row(NamedTuple):
    measure: str
    first: Cost
    second: Cost
    limit: float | None = None
    most_megabytes: float = float("inf")

    HEADING = "| Measure | Time | Against | Ratio | Limit | Memory |\n|---|---|---|---|---|---|"

    @property
    def ratio(self):
        return self.first.seconds / self.second.seconds

    @property
    def missed(self):
        return bool(self.limit) and (self.ratio > self.limit or self.first.megabytes > self.most_megabytes)

    def __str__(self):
        verdict = " MISSED" if self.missed else ""
        return (
            f"| {self.measure} | {self.first.seconds:.3f} s | {self.second.seconds:.3f} s | {self.ratio:.2f} "
            f"| {self.limit or ''}{verdict} | {self.first.megabytes:.0f} MB |"
        )


class Stopwatch(NamedTuple):
    runs: int
    cpu: bool

    def once(self, command):
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=ENVIRONMENT)
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        return Cost(usage.ru_utime + usage.ru_stime if self.cpu else elapsed, usage.ru_maxrss / 1024)

    def pair(self, first, second, runs=None):
        """The run whose ratio is the median. The two take turns, so that a slow spell falls on both alike."""
        return median_pair(
            [(self.once(first), self.once(second)) for _ in range(min(runs or self.runs, self.runs))]
        )


def median_pair(pairs):
    """Of an even number, the worse of the middle two. The first side's memory is the most that it ever took."""
    first, second = sorted(pairs, key=lambda it: it[0].seconds / it[1].seconds)[len(pairs) // 2]
    return first._replace(megabytes=max(it.megabytes for it, _ in pairs)), second
