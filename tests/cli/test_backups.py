import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from cli.application import Actor, Application, Presence, Stored
from cli.application.files import backups
from cli.application.files.backups import Backup, keep_backup, kept_backups, surplus
from ledger import Campaign
from tests.table import Table


def write(table, verb, **values):
    with Campaign.open(table.path) as campaign:
        outcome = Application(campaign, Actor.the_judge()).write(
            campaign.system.commands[verb], values, Presence.TABLE
        )
    assert isinstance(outcome, Stored)
    return outcome.reply.data.get("warnings", [])


def finish_backups():
    for thread in threading.enumerate():
        if thread.name == "backup":
            thread.join()


@pytest.fixture
def evening(heroes):
    heroes("session start")
    return heroes


def test_the_end_of_an_attended_session_keeps_a_backup_with_the_same_seal(evening):
    assert write(evening, "session end") == []
    finish_backups()
    (kept,) = kept_backups(evening.path)
    assert Table(kept.path)("verify")["seal"] == evening("status")["seal"]
    assert (kept.campaign, kept.entries) == ("Test", 5)


def test_a_script_keeps_no_backup(evening):
    evening("session end")
    finish_backups()
    assert kept_backups(evening.path) == []


def test_a_failed_backup_is_a_warning_and_the_session_still_ends(evening, tmp_path, monkeypatch):
    monkeypatch.setenv("KARMALEDGER_DATA", str(evening.path))
    monkeypatch.setattr("cli.application.submission.BACKUP_PATIENCE", None)
    (warning,) = write(evening, "session end")
    assert "no backup was made" in warning and evening("status")["entries"] == 5


def test_a_slow_backup_holds_up_no_answer_and_its_failure_is_told_with_the_next(evening, monkeypatch):
    go_on = threading.Event()

    def slow(store, location):
        go_on.wait(60)
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(backups, "backup", slow)
    assert write(evening, "session end") == []
    go_on.set()
    finish_backups()
    assert "No space left" in write(evening, "session start")[0]
    assert write(evening, "turn") == []


def test_backing_up_again_without_play_keeps_one(heroes):
    keep_backup(heroes.path)
    latest = keep_backup(heroes.path)
    assert [it.path for it in kept_backups(heroes.path)] == [latest]


def test_years_of_play_leave_the_last_few_and_fewer_with_age():
    kept, start = [], datetime(2020, 1, 1, tzinfo=UTC)
    for evening in range(600):
        kept.append(Backup(start + timedelta(days=3 * evening), evening, str(evening), Path(), "", ""))
        dropped = surplus(kept)
        kept = [it for it in kept if it not in dropped]
    assert [it.entries for it in kept[-5:]] == [595, 596, 597, 598, 599]
    assert {it.made.year for it in kept} == {2020, 2021, 2022, 2023, 2024}
    assert len({it.made.month for it in kept if it.made.year == 2024}) == 12
    assert len(kept) <= 25


@pytest.mark.parametrize("line", ["status", "verify"])
@pytest.mark.parametrize("left", [5000, 0, None])
def test_the_message_about_a_damaged_emptied_or_missing_file_offers_its_backup(heroes, line, left):
    kept = keep_backup(heroes.path)
    heroes.path.write_bytes(heroes.path.read_bytes()[:left])
    if left is None:
        heroes.path.unlink()
    result = heroes.call(line)
    assert result.status == 1 and result.err.count(str(kept)) == 1 and "`open`" in result.err
