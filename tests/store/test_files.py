"""The traps of eventsourcing and SQLite, and files that are not a campaign."""

import json
import shutil
import sqlite3
import subprocess
import sys
import threading

import pytest

from ledger import Campaign
from ledger.store import sqlite_connection
from tests.store.places import FOUNDING, award_many, connection_to, forge, overwrite, sql, stored, verdict
from tests.table import PROGRAM, Table


def refusal(table, line="status"):
    result = table.call(line)
    assert (result.status, result.out) == (1, "")
    return result.err


def test_an_entry_is_plain_json(anywhere):
    assert json.loads(stored(anywhere.path, 2))["command"]["name"] == "Ada"


def test_a_stored_name_never_imports_a_module(heroes):
    sql(heroes.path, "UPDATE stored_events SET topic = 'this:s' WHERE originator_version = 3")
    assert "Entry 3" in refusal(heroes)
    forge(heroes.path, 2, lambda fields: fields["events"][0].update(kind="this:s"))
    assert "does not know" in refusal(heroes)
    forge(heroes.path, 1, lambda fields: fields["command"].update(system="this"))
    assert "does not know" in refusal(heroes)
    assert "this" not in sys.modules


def test_the_librarys_environment_variables_change_nothing(table, tmp_path, monkeypatch):
    for prefix in ("", "CAMPAIGN_", "KARMALEDGER_"):
        monkeypatch.setenv(f"{prefix}SQLITE_DBNAME", str(tmp_path / "elsewhere.db"))
        monkeypatch.setenv(f"{prefix}COMPRESSOR_TOPIC", "zlib")
        monkeypatch.setenv(f"{prefix}PERSISTENCE_MODULE", "eventsourcing.popo")
    table.script(FOUNDING)
    table("note here")
    assert json.loads(stored(table.path, 4))["number"] == 4
    assert list(tmp_path.iterdir()) == [table.path]


@pytest.mark.parametrize("line", ["status", "note hello", "verify"])
def test_a_missing_file_is_not_created(table, line):
    assert "no campaign at" in refusal(table, line)
    assert not list(table.path.parent.iterdir())


@pytest.mark.parametrize("line", ["status", "note hello", "verify --rebuild", "init Again"])
def test_a_foreign_database_is_not_altered(table, line):
    sql(table.path, "CREATE TABLE recipes (name)")
    before = table.path.read_bytes()
    assert ("already exists" if "init" in line else "not a karmaledger campaign") in refusal(table, line)
    assert table.path.read_bytes() == before
    assert list(table.path.parent.iterdir()) == [table.path]


@pytest.mark.parametrize("line", ["status", "note hello", "verify"])
@pytest.mark.parametrize("content", [b"", b"Dear diary,\n" * 999, b"\r" * 9000])
def test_what_is_not_a_database_is_refused(table, content, line):
    table.path.write_bytes(content)
    assert "not a karmaledger campaign" in refusal(table, line)
    assert table.path.read_bytes() == content


@pytest.mark.parametrize("line", ["status", "note hello"])
def test_a_truncated_file_is_refused_and_left_alone(heroes, line):
    half = heroes.path.read_bytes()[:12_288]
    heroes.path.write_bytes(half)
    assert "cut short" in refusal(heroes, line)
    assert heroes.path.read_bytes() == half


def test_a_newer_file_asks_for_an_upgrade(heroes):
    sql(heroes.path, "PRAGMA user_version = 2")
    assert "Upgrade" in refusal(heroes)


@pytest.mark.parametrize(
    "change",
    [
        lambda fields: fields.update(format=2),
        lambda fields: fields.update(weather="fog"),
        lambda fields: fields["events"].append({"kind": "moon_rose"}),
        lambda fields: fields["events"][0].update(weather="fog"),
    ],
)
def test_what_a_newer_release_wrote_is_refused_not_skipped(heroes, change):
    forge(heroes.path, 3, change)
    assert "upgrade" in refusal(heroes, "note hello")
    assert "upgrade" in refusal(heroes, "verify")


@pytest.mark.parametrize("name", ["what?.karma", "no#1.karma", "100%25 é.karma", "a?mode=memory", ":memory:"])
def test_a_file_may_have_any_name(tmp_path, name):
    table = Table(tmp_path / name)
    table.script(FOUNDING)
    assert table("note hello")["entry"] == 4
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_the_file_alone_is_whole_while_a_program_has_the_campaign_open(heroes, tmp_path):
    with Campaign.open(heroes.path) as campaign:
        for _ in range(20):
            campaign.execute(campaign.system.commands["note"].of({"text": "hello"}))
        shutil.copy(heroes.path, tmp_path / "copy.karma")
    assert Table(tmp_path / "copy.karma")("status")["entries"] == 23


def test_a_new_campaign_does_not_adopt_a_stale_log_file(table):
    table.path.with_name("test.karma-wal").write_bytes(b"left by a crash")
    assert "-wal already exists" in refusal(table, "init Test")


def test_the_live_file_is_never_opened_by_file_io(heroes):
    spy = "import sys; sys.addaudithook(lambda event, about: event == 'open' and print(about[0], file=sys.stderr))"
    program = [*PROGRAM[:-1], f"{spy}\n{PROGRAM[-1]}", "-f", heroes.path, "run", "-"]
    opened = subprocess.run(
        program, input="note hello\nstatus\nverify", text=True, capture_output=True, check=True
    )
    assert "cli" in opened.stderr
    assert heroes.path.name not in opened.stderr


def test_a_busy_file_is_waited_for(heroes, monkeypatch):
    monkeypatch.setattr(sqlite_connection, "LOCK_SECONDS", 0.01)
    other = sqlite3.connect(heroes.path, isolation_level=None, check_same_thread=False)
    other.execute("BEGIN IMMEDIATE")
    release = threading.Timer(0.2, other.close)
    release.start()
    assert heroes("note patience")["entry"] == 4
    release.join()


def test_a_gap_in_the_numbering_stops_a_replay(anywhere):
    sql(anywhere.path, "UPDATE stored_events SET originator_version = 4 WHERE originator_version = 3")
    assert "Entry 3 is missing" in refusal(anywhere)


def test_an_open_campaign_catches_up_when_it_is_read(anywhere):
    with Campaign.open(anywhere.path) as campaign:
        assert campaign.history().number == 3
        anywhere("award Ada 5 rescue")
        assert campaign.history().state.balance("@2", "earned") == 5


def test_an_open_campaign_notices_a_restored_backup(heroes, tmp_path):
    shutil.copy(heroes.path, tmp_path / "backup")
    heroes("award Ada 5 rescue")
    with Campaign.open(heroes.path) as campaign:
        campaign.history()
        shutil.copy(tmp_path / "backup", heroes.path)
        heroes("award Ada 9 rescue")
        assert campaign.history().state.balance("@2", "earned") == 9


@pytest.mark.parametrize("junk", [None, 7, "text", b"\xff\xfe"])
def test_junk_in_place_of_an_entry_is_damage(heroes, junk):
    overwrite(heroes.path, 3, junk)
    assert verdict(heroes)["first_bad"] == 3


def test_a_failed_script_leaves_no_file(table):
    assert 'called "Nobody"' in table.call("run -", FOUNDING + "award Nobody 1 x").err
    assert not list(table.path.parent.iterdir())


def test_a_command_reads_only_the_entries_since_a_snapshot(heroes):
    award_many(heroes, 300)
    with connection_to(heroes.path) as other:
        other.execute("UPDATE stored_events SET state = '' WHERE originator_version BETWEEN 4 AND 255")
    heroes("award Ada 1 more")
    assert heroes.show("Ada", "karma.earned") == 301
