"""A disk that fills up, and a folder that cannot be written to."""

import json
import os
import resource
import subprocess
from contextlib import contextmanager

import pytest

from ledger.log.head import INTERVAL
from tests.faults.crashes import leave_a_journal, leave_a_log, other_laptop
from tests.store.places import FOUNDING, award_many, sql, verdict
from tests.table import PROGRAM

# Root writes anywhere until it gives up these powers.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"] * (
    os.getuid() == 0
)
# How a file is written, and how it was before 1.2.0.
MODES = pytest.mark.parametrize("mode", ["DELETE", "WAL"])


def call(table, *words, room=None, stdin=""):
    """`room` is the size in bytes past which the system refuses to let any file grow."""
    limit = None if room is None else lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    program = [*AS_A_USER, PROGRAM[0], "-B", *PROGRAM[1:], "-f", table.path, *words]
    result = subprocess.run(program, input=stdin, text=True, capture_output=True, preexec_fn=limit)
    assert "Traceback" not in result.stderr
    return result


@contextmanager
def read_only(folder):
    for path in folder.iterdir():
        path.chmod(0o444)
    folder.chmod(0o555)
    try:
        yield
    finally:
        folder.chmod(0o755)


@pytest.mark.parametrize("room", [0, 40_000])
def test_a_script_that_fills_the_disk_stores_nothing(heroes, room):
    seal = heroes("status")["seal"]
    result = call(heroes, "run", "-", room=room, stdin="award Ada 1 rescue\n" * 200)
    assert (result.returncode, result.stdout) == (1, "")
    assert "disk is full" in result.stderr
    assert verdict(heroes)["seal"] == seal
    assert heroes("note 'room again'")["entry"] == 4


def test_an_entry_that_does_not_fit_in_the_file_is_refused(heroes):
    award_many(heroes, 100)
    # There is room for the journal, but none for the file to grow.
    refused = call(heroes, "note", "x" * 9000, room=heroes.path.stat().st_size)
    assert "disk is full" in refused.stderr
    assert verdict(heroes)["intact"] == 103
    assert list(heroes.path.parent.iterdir()) == [heroes.path]


@MODES
def test_a_campaign_can_be_read_on_a_full_disk(heroes, mode):
    sql(heroes.path, f"PRAGMA journal_mode = {mode}")
    assert json.loads(call(heroes, "status", "--json", room=0).stdout)["entries"] == 3
    assert "disk is full" in call(heroes, "note", "hello", room=0).stderr


def test_a_campaign_that_does_not_fit_never_appears(table):
    assert call(table, "run", "-", room=8192, stdin=FOUNDING).returncode == 1
    assert not list(table.path.parent.iterdir())


@MODES
def test_a_read_only_folder_can_be_read_even_without_caches(heroes, mode):
    award_many(heroes, INTERVAL)
    sql(heroes.path, f"PRAGMA journal_mode = {mode}")
    sql(heroes.path, "DELETE FROM cache_read_models")
    with read_only(heroes.path.parent):
        assert json.loads(call(heroes, "show", "Ada", "--json").stdout)["karma"]["earned"] == INTERVAL
        assert call(heroes, "verify").returncode == 0
        refused = call(heroes, "note", "hello")
    assert refused.returncode == 1
    assert "read-only" in refused.stderr


@MODES
def test_nothing_is_left_beside_a_read_only_file(heroes, mode):
    sql(heroes.path, f"PRAGMA journal_mode = {mode}")
    heroes.path.chmod(0o444)
    assert json.loads(call(heroes, "status", "--json").stdout)["entries"] == 3
    assert "read-only" in call(heroes, "note", "hello").stderr
    assert list(heroes.path.parent.iterdir()) == [heroes.path]


@pytest.mark.parametrize("with_index", [True, False])
def test_a_read_only_copy_of_a_crash_shows_the_entries_in_its_log_file(heroes, with_index):
    leave_a_log(heroes)
    if not with_index:
        heroes.path.with_name("test.karma-shm").unlink()
    with read_only(heroes.path.parent):
        assert json.loads(call(heroes, "status", "--json").stdout)["entries"] == 4


@pytest.mark.parametrize("leave", [leave_a_journal, leave_a_log])
def test_a_read_only_file_is_read_without_what_another_left_beside_it(heroes, leave):
    other = other_laptop(heroes, 5)
    leave(heroes)
    other.path.replace(heroes.path)
    with read_only(heroes.path.parent):
        assert json.loads(call(heroes, "show", "Bo", "--json").stdout)["karma"]["earned"] == 5
