"""Processes that read a campaign as slowly as a person at a pager does, to stand beside a writer."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from tempfile import TemporaryDirectory
from threading import Event

from tests.table import PROGRAM

PAGERS = ("log --all", "export --format jsonl")
LONG_READS = ("verify", "backup copy.karma", "export --format html -o site")


@contextmanager
def slow_readers(table, *rotas):
    """A reader for each rota runs its lines in turn, until the block ends. Yields a list of those that were begun."""
    done, begun = Event(), []

    def read(rota):
        for line in cycle(rota):
            words = ["nice", *PROGRAM, "-f", str(table.path), *line.split()]
            with (
                TemporaryDirectory() as folder,
                subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as reader,
            ):
                begun.append(line)
                while reader.stdout.read1(4096):
                    if done.wait(0.2):
                        reader.kill()
                        return
                assert reader.wait() == 0, f"{line}: {reader.stderr.read().decode()}"
            if done.is_set():
                return

    with ThreadPoolExecutor(len(rotas)) as pool:
        readers = [pool.submit(read, rota) for rota in rotas]
        try:
            yield begun
        finally:
            done.set()
        for reader in readers:
            reader.result()
