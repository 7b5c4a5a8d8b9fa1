import os
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from cli.application.files.backups import keep_backup, kept_backups
from ledger.store.disk import file_uri
from tests.windows.program import call, data, earned, karmaledger, seal, started

SHARE = os.environ.get("KARMALEDGER_TEST_SHARE")


def test_a_backup_typed_at_the_prompt_goes_where_it_was_sent(harbor, folder, tmp_path):
    started("play", stdin=f'backup {tmp_path}\\night.bak\r\nbackup "{folder}\\logs\\night.bak"\r\n')
    assert seal(tmp_path / "night.bak") == seal(r"logs\night.bak") == seal(harbor)
    assert sorted(it.name for it in folder.rglob("*")) == ["harbor.karma", "logs", "night.bak"]


@pytest.mark.parametrize("way", [["import", r"logs\*.csv"], ["play"], ["run", "-"]])
def test_a_pattern_imports_every_file_that_matches(harbor, way):
    for amount in (3, 20):
        rows = f"Character,Amount,Reason\nŁukasz,{amount},deed {amount}\n"
        Path("logs", f"{amount}.csv").write_text(rows, "utf-8")
    karmaledger(*way, stdin=r"import logs\*.csv")
    assert earned() == 23


def test_a_script_names_files_with_backslashes_and_patterns(harbor, folder):
    for name, amount in (("new", 3), ("tonight", 20), ("rest", 100)):
        rows = f"Character,Amount,Reason\nŁukasz,{amount},deed {amount}\n"
        Path("logs", f"{name}.csv").write_text(rows, "utf-8")
    script = f'import logs\\new.csv\nimport logs\\t*.csv\nimport "{folder}\\logs\\r?st.csv"\n'
    Path("logs/evening.txt").write_text(script, "utf-8")
    started("run", r"logs\evening.txt")
    assert earned() == 123


def test_a_script_from_notepad_runs(harbor):
    Path("logs/evening.txt").write_text(
        'award Łukasz 5 \\\n "a rescue"\naward Łukasz 6 the\\ ferry\n', "utf-16"
    )
    karmaledger("run", r"logs\evening.txt")
    assert earned() == 11


@pytest.mark.skipif(not SHARE, reason="KARMALEDGER_TEST_SHARE names no share")
def test_a_campaign_on_a_share_is_played_and_backed_up(harbor):
    shared = Path(SHARE, f"{os.urandom(4).hex()}.karma")
    karmaledger("play", stdin=f"backup {shared}")
    try:
        karmaledger("-f", shared, "award", "Łukasz", "5", "a rescue")
        assert earned(shared) == 5
        # Wine resolves a share to a drive letter, so the share's own name is tried apart.
        with closing(sqlite3.connect(file_uri(shared) + "?mode=rw", uri=True)) as db:
            assert db.execute("SELECT count(*) FROM stored_events").fetchone() == (4,)
    finally:
        shared.unlink()


@pytest.mark.parametrize("form", ["csv", "markdown", "hledger"])
def test_an_export_holds_the_same_text_in_a_file_and_a_pipe(harbor, form):
    karmaledger("award", "Łukasz", "5", "a rescue")
    Path("logs/out").write_text("last week's")
    karmaledger("export", "--format", form, "-o", r"logs\out")
    text = Path("logs/out").read_bytes().decode("utf-8-sig")
    assert "Łukasz" in text
    assert text == started("export", "--format", form)


def test_a_workbook_and_a_site_are_exported(harbor):
    karmaledger("export", "-o", "karma.xlsx")
    with zipfile.ZipFile("karma.xlsx") as workbook:
        assert any("Łukasz".encode() in workbook.read(name) for name in workbook.namelist())
    for _ in range(2):  # The second replaces the first.
        karmaledger("export", "--format", "html", "-o", "site")
    assert "Łukasz" in Path("site/index.html").read_text("utf-8")


def test_a_campaign_comes_back_from_its_exports(harbor):
    karmaledger("award", "Łukasz", "5", "a rescue")
    karmaledger("export", "-o", "all.jsonl")
    karmaledger("export", "-o", "all.journal")
    assert data("-f", "restored.karma", "import", "all.jsonl", "--dry-run")["seal"] == seal(harbor)
    karmaledger("-f", "restored.karma", "import", "all.jsonl")
    karmaledger("-f", "replayed.karma", "run", "all.journal")
    assert (seal("restored.karma"), earned("replayed.karma")) == (seal(harbor), 5)


def test_an_export_that_is_open_elsewhere_is_left_as_it_is(harbor, folder):
    Path("logs/karma.csv").write_text("last week's")
    with Path("logs/karma.csv").open():
        status, _, err = call("export", "-o", r"logs\karma.csv")
    assert status == 1 and "Close it" in err
    assert [it.read_text() for it in Path("logs").iterdir()] == ["last week's"]


@pytest.mark.parametrize("words", [["backup", "NUL"], ["backup", "night:1.bak"], ["export", "-o", "aux.csv"]])
def test_a_name_that_windows_reserves_is_refused(harbor, words):
    status, _, err = call(*words)
    assert status == 1 and "Windows does not allow" in err


def test_a_campaign_may_have_the_name_of_a_device():
    assert data("init", "Con")["file"] == "con_.karma"
    assert seal("con_.karma").startswith("1:")


def test_a_backup_is_kept_in_the_data_folder(harbor):
    kept = keep_backup(harbor)
    assert [it.path for it in kept_backups(harbor)] == [kept]
    assert (list(kept.parent.glob("*.draft*")), seal(kept)) == ([], seal(harbor))


def test_a_damaged_file_is_reported_and_its_intact_part_rescued(harbor):
    shutil.copyfile(harbor, "damaged.bak")
    with closing(sqlite3.connect("damaged.bak")) as db, db:
        db.execute("UPDATE stored_events SET state = x'00' WHERE originator_version = 3")
    status, _, err = call("-f", "damaged.bak", "verify")
    assert status == 1 and "Traceback" not in err
    assert data("-f", "damaged.bak", "fork", "rescued.karma", "--as-of", "2")["entries"] == 2


def test_two_copies_are_merged_after_a_backup(harbor):
    karmaledger("backup", r"logs\laptop.karma")
    karmaledger("award", "Łukasz", "5", "here")
    karmaledger("-f", r"logs\laptop.karma", "award", "Łukasz", "7", "there")
    karmaledger("play", stdin=r"merge logs\laptop.karma")
    assert (earned(), len(kept_backups(harbor))) == (12, 1)
    harbor.replace("logs/laptop.karma")  # Neither is left open.


@pytest.mark.parametrize(("mode", "side"), [("DELETE", "-journal"), ("WAL", "-wal")])
def test_what_a_crash_left_is_not_played_into_the_file_that_a_sync_delivers(harbor, mode, side):
    shutil.copyfile(harbor, "synced.tmp")
    karmaledger("-f", "synced.tmp", "award", "Łukasz", "7", "there")
    with closing(sqlite3.connect(harbor, isolation_level=None)) as db:
        db.executescript(f"PRAGMA journal_mode = {mode}; PRAGMA synchronous = OFF; BEGIN")
        db.execute("UPDATE stored_events SET topic = 'half-written'")
        if mode == "WAL":
            db.commit()
        left = Path(f"{harbor}{side}").read_bytes()
    Path(f"{harbor}{side}").write_bytes(left)
    Path("synced.tmp").replace(harbor)
    assert (earned(), data("verify")["ok"]) == (7, True)
    assert not Path(f"{harbor}{side}").exists()


def test_a_released_file_is_converted_by_its_first_write(harbor):
    with closing(sqlite3.connect(harbor)) as db:
        db.execute("PRAGMA journal_mode = WAL")
    karmaledger("award", "Łukasz", "5", "here")
    with closing(sqlite3.connect(harbor)) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("delete",)
