"""Try it on our history, beside `fork --set`: `python -m tests.benchmarks.what_if [ENTRIES]`."""

import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.campaigns import script
from tests.cli.web.serving import serving
from tests.table import Table

RECIPE = {"_recipe": "gains", "0.percent": "200", "_do": "try"}
SETTING = "formulas.gain=usual * 200 / 100"
TAPS, RUNS = 20, 3
# Of the trial's processor time to the fork's.
LIMIT = 1.5


def cpu_seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def tap_ms(served, link):
    time.sleep(0.05)
    began = time.perf_counter()
    served.client.post(link, data={"line": "note tap"}, headers={"X-Answer-Only": "1"}).raise_for_status()
    return 1000 * (time.perf_counter() - began)


def main(entries):
    with TemporaryDirectory() as folder:
        table = Table(Path(folder, "long.karma"))
        table.text("run -", "".join(script(entries)))
        with serving(table.path, Path(folder, "links.json")) as served, ThreadPoolExecutor(1) as thread:
            link = served.link("Judge")

            def trial():
                assert "Karma richer" in served.client.post(link + "house-rules", data=RECIPE).text

            def fork(run):
                table.text(f'fork "{Path(folder, f"{run}.karma").as_posix()}" --set "{SETTING}"')

            pairs = [(cpu_seconds(trial), cpu_seconds(partial(fork, run))) for run in range(RUNS)]
            tried, forked = sorted(pairs, key=lambda pair: pair[0] / pair[1])[RUNS // 2]
            print(f"Processor time: the trial {tried:.1f} s, fork --set {forked:.1f} s")
            alone = [tap_ms(served, link + "do") for _ in range(TAPS)]
            running = thread.submit(trial)
            beside = [tap_ms(served, link + "do") for _ in range(TAPS)]
            assert not running.done(), "the trial ended before the taps: give more entries"
            running.result()
            for label, times in (("alone", alone), ("during a trial", beside)):
                print(f"A tap {label}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")
    return tried / forked <= LIMIT


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 10_000))
