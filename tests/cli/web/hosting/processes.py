"""Real `host` processes, and a database that no other test uses."""

import json
import subprocess
import time
import uuid
from contextlib import contextmanager
from typing import NamedTuple

from tests.cli.web.test_home import started
from tests.store.places import needs_postgres, sql
from tests.table import PROGRAM


@contextmanager
def new_database():
    server, name = needs_postgres(), f"host_{uuid.uuid4().hex}"
    sql(server, f"CREATE DATABASE {name}")
    try:
        yield f"{server.rpartition('/')[0]}/{name}"
    finally:
        sql(server, f"DROP DATABASE {name} WITH (FORCE)")


def soon(condition, seconds=60):
    ends = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < ends, "it never came about"
        time.sleep(0.02)
    return found


class Process(NamedTuple):
    running: subprocess.Popen
    port: int
    invitation: str | None
    log: object

    def leads(self):
        return "This process leads" in self.log.read_text()


@contextmanager
def hosting(log, url, *options, port=0):
    words = [*PROGRAM, "host", "--json", "--url", url, "--port", str(port), *map(str, options)]
    with log.open("w") as errors, started(words, stdout=subprocess.PIPE, stderr=errors) as running:
        said = json.loads(running.stdout.readline() or "null")
        assert said and "listening" in said, (said, log.read_text())
        yield Process(running, int(said["listening"].partition(":")[2]), said["invitation"], log)
