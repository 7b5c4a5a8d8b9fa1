import shutil
import sqlite3
import threading
from contextlib import closing
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import pytest

from cli.application import Actor, Application, Presence, Stored
from cli.application.files import backups
from cli.application.files.backups import Backup, keep_backup, kept_backups, surplus
from cli.application.files.session_backups import failure_of, finish_backups
from ledger import Campaign
from tests.table import Table


def write(table, verb, **values):
    with Campaign.open(table.path) as campaign:
        outcome = Application(campaign, Actor.the_judge()).write(
            campaign.system.commands[verb], values, Presence.TABLE
        )
    assert isinstance(outcome, Stored)
    return outcome.reply.data.get("warnings", [])


def lengths(table):
    return [kept.entries for kept in kept_backups(table.path)]


def damage_entry(table, number):
    with closing(sqlite3.connect(table.path)) as raw, raw:
        change = "UPDATE stored_events SET state = CAST(replace(state, 'Ada', 'Eve') AS BLOB)"
        raw.execute(f"{change} WHERE originator_version = ?", [number])


@pytest.fixture
def made(monkeypatch):
    """The length of each backup that is made, also of those that take the place of their like."""
    found, real = [], backups.backup
    monkeypatch.setattr(backups, "backup", lambda store, to: found.append(store.last()) or real(store, to))
    return found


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


@pytest.mark.parametrize(
    ("line", "stdin", "expected"),
    [
        ("session end", "", [5]),
        ("session end --dry-run", "", []),
        ("play", "session end\nnote later", [5]),
        ("run -", "session end\nsession start\nsession end\nsession start", [8]),
        ("run -", "session end\nundo", []),
        ("run -", "session end --dry-run\nnote later", []),
        ("run -", "session end\naward Nobody 1 x", []),
    ],
)
def test_whatever_ends_a_session_makes_one_backup(evening, made, line, stdin, expected):
    evening.call(line, stdin)
    assert made == lengths(evening) == expected


def test_a_repeat_makes_no_second_backup_and_a_redo_of_the_end_makes_one(evening, made):
    evening("session end --id night")
    evening("session end --id night")
    evening.script("session end --id night")
    for line in ("note later", "undo", "redo", "undo", "undo"):
        evening(line)
    assert made == [5]
    evening("redo")
    assert made == [5, 11]


@pytest.mark.parametrize(("form", "verb"), [("journal", "run"), ("jsonl", "import")])
def test_a_campaign_that_is_restored_with_its_sessions_is_backed_up(evening, tmp_path, form, verb):
    evening("session end")
    restored = Table(tmp_path / "restored.karma")
    restored.text(f"{verb} -", evening.text(f"export --format {form}"))
    assert lengths(restored) == [5]


def test_a_merge_that_brings_a_sessions_end_is_backed_up_before_and_after(evening, tmp_path):
    there = Table(Path(shutil.copy(evening.path, tmp_path / "there.karma")))
    there("session end")
    evening(f"merge {there.path} --dry-run")
    assert lengths(evening) == []
    evening(f"merge {there.path}")
    assert lengths(evening) == [5, 4]


def test_a_script_says_that_its_backup_failed_and_that_stands_until_one_is_made(evening, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setenv("KARMALEDGER_DATA", str(evening.path))
        result = evening.call("run -", "session end")
    assert result.status == 0 and "no backup was made" in result.err
    assert "no backup was made" in failure_of(evening.path)
    keep_backup(evening.path)
    assert failure_of(evening.path) == ""


def test_early_damage_that_play_does_not_meet_is_told_at_the_sessions_end(evening):
    evening.script("note filler\n" * 300)
    damage_entry(evening, 2)
    (warning,) = evening("session end")["warnings"]
    assert "The campaign is damaged, so no backup was made. Entry 2" in warning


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
    kept = []
    for evening in range(1, 601):
        kept.append(Backup(datetime.now(UTC), 100 * evening, str(evening), Path(), "", ""))
        dropped = surplus(kept)
        kept = [copy for copy in kept if copy not in dropped]
    ages = [600 - copy.entries // 100 for copy in reversed(kept)]
    assert ages[:5] == [0, 1, 2, 3, 4] and ages[-1] == 599 and len(kept) <= 25
    assert all(older <= 2 * newer for newer, older in pairwise(ages[4:]))


def test_an_evening_with_a_wrong_clock_hides_no_later_backup(heroes):
    first = keep_backup(heroes.path)
    first.rename(first.with_name("2099" + first.name[4:]))
    for _ in range(7):
        heroes.script("session start\nsession end")
    assert lengths(heroes)[:5] == [17, 15, 13, 11, 9]


def test_after_going_back_the_only_holder_of_the_later_entries_is_never_thinned_out(heroes):
    early = heroes.path.read_bytes()
    heroes.script("note abandoned\n" * 9)
    only_holder = keep_backup(heroes.path)
    heroes.path.write_bytes(early)
    keep_backup(heroes.path)
    assert lengths(heroes) == [12, 3]
    heroes.script("session start\nsession end")
    assert lengths(heroes) == [5, 12, 3]
    for _ in range(25):
        heroes.script("session start\nsession end")
    assert only_holder.exists() and len(lengths(heroes)) < 16


@pytest.mark.parametrize("line", ["status", "verify"])
@pytest.mark.parametrize("left", [5000, 0, None])
def test_the_message_about_a_damaged_emptied_or_missing_file_offers_its_backup(heroes, line, left):
    kept = keep_backup(heroes.path)
    heroes.path.write_bytes(heroes.path.read_bytes()[:left])
    if left is None:
        heroes.path.unlink()
    result = heroes.call(line)
    assert result.status == 1 and result.err.count(str(kept)) == 1 and "`open`" in result.err
