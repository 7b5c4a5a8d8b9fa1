"""How long a command takes in `play`, against the same command from the shell.

    python -m tests.benchmarks.prompt [--entries N] [--rounds N]

Both run in a pseudo-terminal. In `play` the time is from the first key until the next status line is drawn, so it
covers the echo, the durable write and the reply. It exits 1 if any takes over a twentieth.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from cli.verbs.lines import split
from tests.table import Table
from tests.terminal import Terminal

TARGET = 20
LINES = ("roll Ada agility", "damage Boss 1", 'award party 10 "a good plan"', "turn", "show Ada")
HEROES = ("Ada", "Bo", "Cy", "Dee", "Eli")


def campaign(path, entries):
    stats = '--stats "Ex Rm Gd Ex Ty Gd Ex"'
    lines = [
        "init Benchmark --seed 1",
        *(f"character add {name} {stats} --power Flight=Rm" for name in HEROES),
    ]
    lines += ['character add Boss --stats "Un Un Un Un Un Un Un" --npc', "session start"]
    lines += [f"character add Thug {stats} --count 6 --minion"]
    lines += [f"roll {HEROES[n % 5]} agility" if n % 3 else "award party 5 patrol" for n in range(entries)]
    Table(path).text("run -", "\n".join(lines))


def timed(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def from_the_shell(path, line):
    with Terminal(path, *split(line)) as terminal:
        terminal.child.ptyproc.delayafterclose = 0
        if terminal.exit_status():
            raise RuntimeError(f"{line}: {terminal.child.before}")


def at_the_prompt(terminal, line):
    if "Ada" not in (answer := terminal.enter(line)) and "#" not in answer:
        raise RuntimeError(f"{line}: {answer}")
    terminal.until(HEROES[-1])


def compared(path, line, rounds):
    """The two medians. They take turns, so that a busy spell on the machine slows both."""
    slow, quick = [], []
    with Terminal(path, "play") as terminal:
        terminal.until(HEROES[-1])
        for _ in range(rounds):
            slow.append(timed(from_the_shell, path, line))
            quick += [timed(at_the_prompt, terminal, line) for _ in range(5)]
    return median(slow), median(quick)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        campaign(path := Path(folder, "benchmark.karma"), options.entries)
        print(f"{'Command':30} {'Shell':>8} {'play':>8}  Ratio")
        for line in LINES:
            slow, quick = compared(path, line, options.rounds)
            ratios.append(slow / quick)
            print(f"{line:30} {slow * 1000:5.0f} ms {quick * 1000:5.1f} ms  1/{ratios[-1]:.0f}")
    return min(ratios) < TARGET


if __name__ == "__main__":
    sys.exit(main())
