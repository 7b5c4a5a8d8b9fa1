"""The file alone is the whole campaign, whatever reads it, crashes beside it or takes its place."""

import random
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Event

import pytest

from ledger import Campaign
from ledger.errors import StoreError, Unavailable
from ledger.log import append
from ledger.store import open_store, sqlite_connection
from tests.faults.crashes import leave_a_journal, leave_a_log, other_laptop
from tests.store.places import award_many, connection_to, sql, verdict
from tests.table import PROGRAM, Table

PAGE = 4096
DELIVERIES = pytest.mark.parametrize("deliver", [Path.replace, shutil.copyfile])


def beside(table):
    return sorted(path.name.removeprefix(table.path.name) for path in table.path.parent.glob("*.karma-*"))


def plain_copy(table):
    copy = table.path.with_name("plain.copy")
    subprocess.run(
        [shutil.which("cp"), table.path, copy], check=True
    )  # Opening it here would drop our locks.
    return Table(copy)


def earned(table):
    assert verdict(table)["ok"]
    return [table.show(hero, "karma.earned") for hero in ("Ada", "Bo")]


def as_released(table):
    sql(table.path, "PRAGMA journal_mode = WAL")


@pytest.fixture
def impatient(monkeypatch):
    """A write that has to wait is refused."""
    monkeypatch.setattr(append, "RETRY_SECONDS", 0)
    monkeypatch.setattr(sqlite_connection, "LOCK_SECONDS", 0)


@contextmanager
def blocked_on_a_pipe(table, *words):
    with subprocess.Popen([*PROGRAM, "-f", table.path, *words], stdout=subprocess.PIPE) as reader:
        try:
            assert reader.stdout.read(1)
            yield
            assert reader.poll() is None
        finally:
            reader.kill()


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("words", ["log --all", "export --format jsonl"])
def test_an_award_beside_a_blocked_reader_is_in_the_file(heroes, released, words):
    heroes.text("run -", f"note {'x' * 900}\n" * 200)
    if released:
        as_released(heroes)
    with blocked_on_a_pipe(heroes, *words.split()):
        heroes("award Ada 5 rescue")
        assert earned(plain_copy(heroes)) == [5, 0]
    assert earned(heroes) == [5, 0]
    assert beside(heroes) == []


@pytest.mark.parametrize("released", [False, True])
def test_a_read_that_is_half_done_holds_up_no_writer(heroes, impatient, released):
    award_many(heroes, 1100)
    if released:
        as_released(heroes)
    with Campaign.open(heroes.path) as campaign, campaign.store.connected():
        entries = campaign.log.read(0, 1103)
        next(entries)
        heroes("award Bo 5 rescue")
        assert beside(heroes) == []
        assert len(list(entries)) == 1102


def test_threads_that_read_without_a_pause_let_another_process_write(heroes):
    award_many(heroes, 300)
    done = Event()

    def read():
        with closing(open_store(heroes.path)) as store, store.connected():
            while not done.is_set():
                assert len(list(store.rows(0, 303))) == 303

    with ThreadPoolExecutor(12) as pool:
        readers = [pool.submit(read) for _ in range(12)]
        try:
            subprocess.run([*PROGRAM, "-f", heroes.path, "note", "hello"], check=True, capture_output=True)
        finally:
            done.set()
    assert [reader.exception() for reader in readers] == [None] * 12


def test_a_write_that_gives_up_waiting_lets_readers_in_again(heroes, impatient):
    with Campaign.open(heroes.path) as campaign, campaign.store.connected():
        with connection_to(heroes.path) as other:
            other.executescript("BEGIN; SELECT * FROM stored_events")
            with pytest.raises(Unavailable, match="locked by another program"):
                campaign.execute(campaign.command("note", text="hello"))
        assert heroes("note again")["entry"] == 4


def test_a_released_file_is_converted_by_a_write_and_not_by_a_look(heroes):
    as_released(heroes)
    before = heroes.path.read_bytes(), heroes.path.stat().st_mtime_ns
    for line in ("status", "log", "verify", "award Ada 5 rescue --dry-run"):
        heroes(line)
    assert (heroes.path.read_bytes(), heroes.path.stat().st_mtime_ns) == before
    heroes("award Ada 5 rescue")
    assert sql(heroes.path, "PRAGMA journal_mode") == [("delete",)]


def test_a_write_reaches_the_file_while_an_older_release_has_it_open(heroes, impatient):
    with connection_to(heroes.path) as older:
        older.executescript("PRAGMA journal_mode = WAL; SELECT * FROM stored_events")
        heroes("award Ada 5 rescue")
        assert earned(plain_copy(heroes)) == [5, 0]


@pytest.mark.parametrize("awards", [1, 40])
def test_the_entries_in_a_released_files_own_log_are_kept(heroes, awards):
    leave_a_log(heroes, awards)
    assert earned(heroes) == [awards, 0]
    assert earned(plain_copy(heroes)) == [awards, 0]
    assert beside(heroes) == []


@DELIVERIES
@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("awards", [1, 5, 40])
@pytest.mark.parametrize("leave", [leave_a_journal, leave_a_log])
def test_what_a_crash_left_is_never_played_into_another_file(heroes, leave, awards, released, deliver):
    other = other_laptop(heroes, awards)
    if released:
        as_released(other)
    leave(heroes)
    deliver(other.path, heroes.path)
    assert earned(heroes) == [0, awards]
    assert [name[:14] for name in beside(heroes)] == ["-wal-set-aside"] * (leave is leave_a_log)


def test_a_log_that_was_set_aside_still_fits_its_own_file(heroes):
    other = other_laptop(heroes, 1)
    leave_a_log(heroes)
    own = plain_copy(heroes)
    other.path.replace(heroes.path)
    heroes("status")
    next(heroes.path.parent.glob("*-set-aside-*")).rename(f"{own.path}-wal")
    assert earned(own) == [1, 0]


@DELIVERIES
def test_a_reader_under_way_plays_no_journal_into_either_file(heroes, deliver):
    other = other_laptop(heroes, 5)
    with Campaign.open(heroes.path) as campaign, campaign.store.connected():
        campaign.history()
        leave_a_journal(heroes)
        deliver(other.path, heroes.path)
        if deliver is Path.replace:
            with pytest.raises(StoreError, match="was replaced"):
                campaign.history()
        else:
            assert campaign.history().number == 8
    assert earned(heroes) == [0, 5]


@pytest.mark.parametrize("awards", [1, 30])
def test_a_commit_is_whole_or_undone_whichever_of_its_pages_were_written(heroes, awards):
    journal, before, chance = Path(f"{heroes.path}-journal"), heroes.path.read_bytes(), random.Random(1)
    after = leave_a_journal(heroes, awards)
    left = journal.read_bytes()
    changed = [at for at in range(0, len(after), PAGE) if before[at : at + PAGE] != after[at : at + PAGE]]
    in_order = [changed[:count] for count in range(len(changed) + 1)]
    outcomes = set()
    for written in in_order + [chance.sample(changed, chance.randrange(len(changed))) for _ in range(20)]:
        heroes.path.write_bytes(before)
        with heroes.path.open("r+b") as file:
            for at in written:
                file.seek(at)
                file.write(after[at : at + PAGE])
        journal.write_bytes(left)
        outcomes.add(earned(heroes)[0])
        assert beside(heroes) == []
    assert outcomes == {0, awards}
