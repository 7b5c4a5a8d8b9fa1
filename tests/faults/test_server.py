"""PostgreSQL going away in the middle of a write."""

import socket
import subprocess
import threading
from collections import Counter
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from ledger import Campaign
from tests.faults.soak import answers, begin, reasons, worker
from tests.store.places import FOUNDING, needs_postgres, sql, verdict
from tests.table import ROOT, Table


@pytest.fixture
def own_server():
    """A cluster that no other test uses: its address, and a way to crash and restart it."""
    needs_postgres()
    script = '. .ci/postgres && echo "$KARMALEDGER_TEST_POSTGRES" && echo "$KARMALEDGER_TEST_PG_CTL" && cat'
    with subprocess.Popen(
        ["sh", "-c", script], cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as keeper:
        address, control = keeper.stdout.readline().strip(), keeper.stdout.readline().strip()
        yield address, lambda: subprocess.run(f"{control} restart -m immediate", shell=True, check=True)


def test_writers_and_readers_carry_on_across_a_crash_of_the_server(own_server):
    address, restart = own_server
    table = Table(f"{address}#test")
    table.script(FOUNDING)
    names = [f"deed-{number}" for number in range(40)]
    with Campaign.open(table.path) as prompt, worker(table.path) as process:
        begin(process, [f"award Ada 1 {name}" for name in names])
        first = process.stdout.readline()
        restart()
        statuses = [0, *(status for status, _ in answers(process))]
        assert first.startswith("[0")
        assert prompt.history().number == 3 + statuses.count(0)
    assert reasons(table, 3) == Counter(
        name for name, status in zip(names, statuses, strict=True) if not status
    )
    assert verdict(table)["ok"]


class Relay:
    """Stands between the program and the server, and cuts the line once, at the commit of an entry."""

    def __init__(self, url, deliver):
        self.server, self.deliver = urlsplit(url), deliver
        self.door = socket.create_server(("127.0.0.1", 0))
        self.url = url.replace(f":{self.server.port}/", f":{self.door.getsockname()[1]}/")
        self.cut = self.writing = self.begun = False
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self):
        with suppress(OSError):
            while True:
                near = self.door.accept()[0]
                far = socket.create_connection((self.server.hostname, self.server.port))
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source, target):
        with source, suppress(OSError):
            while data := source.recv(65_536):
                self.writing |= b"INSERT" in data
                if data.startswith(b"Q"):
                    self.begun = (self.begun or b"BEGIN" in data) and b"COMMIT" not in data
                # Outside a transaction, an INSERT is its own commit.
                if self.writing and not self.begun and not self.cut:
                    self.cut = True
                    source.shutdown(socket.SHUT_RDWR)
                    target.sendall(data * self.deliver)
                    break
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)


@pytest.mark.parametrize("deliver", [True, False], ids=["answer lost", "commit lost"])
@pytest.mark.parametrize("line", ["award Ada 5 rescue", "run -"])
def test_a_line_cut_at_the_commit_stores_the_write_once(url, deliver, line):
    Table(url).script(FOUNDING)
    relay = Relay(url, deliver)
    with relay.door:
        Table(relay.url).text(line, "award Ada 2 rescue\naward Ada 3 rescue")
        relay.door.shutdown(socket.SHUT_RDWR)
    assert relay.cut
    assert Table(url).show("Ada", "karma.earned") == 5
    assert sql(url, "SELECT COUNT(*) FROM stored_events") == [(5 if line == "run -" else 4,)]
