"""Timing processes, and a row of the results."""

import os
import subprocess
import time
from typing import NamedTuple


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
        return (
            f"| {self.measure} | {self.first.seconds:.3f} s | {self.second.seconds:.3f} s | {self.ratio:.2f} "
            f"| {self.limit or ''}{' MISSED' * self.missed} | {self.first.megabytes:.0f} MB |"
        )


class Stopwatch(NamedTuple):
    runs: int
    cpu: bool

    def once(self, command):
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        return Cost(usage.ru_utime + usage.ru_stime if self.cpu else elapsed, usage.ru_maxrss / 1024)

    def pair(self, *commands, runs=None):
        """The best cost of each. They take turns, so that a slow spell falls on all alike."""
        rounds = [[self.once(it) for it in commands] for _ in range(min(runs or self.runs, self.runs))]
        return [min(costs) for costs in zip(*rounds, strict=True)]
