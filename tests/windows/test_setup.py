"""karmaledger-setup.exe, from installing to removing. It replaces any copy that this user has installed."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from itertools import count
from pathlib import Path
from urllib.error import HTTPError

import pytest

from cli.application.files.backups import keep_backup
from ledger.release import RELEASE
from tests.windows.console import in_console
from tests.windows.installed import (
    ENTRY,
    SETUP,
    SHORTCUT,
    contents_of,
    double_click,
    install,
    names_in,
    place,
    registered,
    set_user_path,
    uninstall,
    until,
)
from tests.windows.program import PATIENCE, data, earned, fetch, running
from tests.windows.test_console import READY

pytestmark = pytest.mark.skipif(not SETUP, reason="KARMALEDGER_TEST_SETUP names no installer")
OWN_FILES = ("python.exe", "uninstall.exe", "diary.txt")
# Longer than the setup's own strings.
USER_PATH = ";".join(rf"%USERPROFILE%\outils d'été\{number}" for number in range(50))


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    """The folder that the user chose, which holds files with names like ours."""
    folder = tmp_path_factory.mktemp("setup") / "Zoë's things"
    folder.mkdir()
    for name in OWN_FILES:
        (folder / name).write_text("mine")
    before = registered("Environment", "Path")
    set_user_path(USER_PATH)
    assert install(folder) == 0
    yield folder
    if registered(ENTRY, "DisplayName"):
        uninstall()
    set_user_path(before or "")


@pytest.fixture
def program(theirs):
    return place() / "Scripts/karmaledger.exe"


@pytest.fixture
def next_tab(tmp_path, monkeypatch):
    """Stands in for the browser. It gives the next address that the program opens."""
    tab, script = tmp_path / "tab", tmp_path / "browser.py"
    script.write_text(f"import pathlib, sys; pathlib.Path({str(tab)!r}).write_text(sys.argv[1])")
    monkeypatch.setenv("BROWSER", f'"{Path(sys.executable).as_posix()}" "{script.as_posix()}" %s')
    # No campaign opens from the temporary folder, in which the tests' own may lie.
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TEMP", str(tmp_path / "temp"))

    def address():
        opened = until(lambda: tab.exists() and tab.read_text())
        tab.unlink()
        return opened

    return address


def listed_files():
    names = (place() / "karmaledger-files.txt").read_text().splitlines()
    return {name.rstrip("\\") for name in names} | {"karmaledger-files.txt", "uninstall.exe"}


def test_windows_knows_the_program_and_its_version(theirs, program):
    assert (registered(ENTRY, "DisplayName"), registered(ENTRY, "DisplayVersion")) == ("karmaledger", RELEASE)
    assert registered("Environment", "Path") == f"{USER_PATH};{program.parent}"
    icon = registered(ENTRY, "DisplayIcon")
    assert Path(icon).read_bytes().startswith(b"\0\0\1\0")
    assert icon.encode("utf-16-le") in SHORTCUT.read_bytes()


def test_it_brings_its_licences_and_nothing_that_is_only_for_wine(theirs):
    names = names_in(place())
    assert {r"Licences\python\LICENSE", r"Licences\discord.py\LICENSE", r"DLLs\_wmi.pyd"} <= names
    assert not any("bcryptprimitives" in name for name in names)


def test_its_python_has_the_bot_and_heeds_no_other_python(theirs, folder, monkeypatch):
    for planted in (folder, folder / f"Python3{sys.version_info.minor}/site-packages"):
        planted.mkdir(parents=True, exist_ok=True)
        for module in ("ssl", "discord", "sitecustomize", "usercustomize"):
            (planted / f"{module}.py").write_text("raise SystemExit('planted')")
    for name in ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE"):
        monkeypatch.setenv(name, str(folder))
    code = """
import bz2, certifi, cli.discord.client.bot, lzma, pyexpat, python_calamine, ssl, sys
assert ssl.create_default_context(cafile=certifi.where()).get_ca_certs()
assert all(path.startswith(sys.prefix) for path in sys.path), sys.path
"""
    done = subprocess.run([place() / "python.exe", "-c", code], input=b"", capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_start_menu_opens_the_home_page_and_a_double_click_opens_a_file(theirs, next_tab, harbor, folder):
    os.startfile(SHORTCUT)
    home = next_tab()
    try:
        assert "Welcome, Judge" in (front := fetch(home)) and "Add an icon" not in front
        assert 'data-role="judge"' in fetch(home + "demo", system="faserip")
        assert double_click(harbor.rename(folder / "Łódź & 100% été.karma")).wait(PATIENCE) == 0
        assert "Łukasz" in fetch(next_tab())
        for where, reason in ((folder, "not a karmaledger campaign"), (os.environ["TEMP"], "temporary copy")):
            (letter := Path(where, "letter.karma")).write_text("Dear Judge")
            assert double_click(letter).wait(PATIENCE) == 0
            with pytest.raises(HTTPError) as refused:
                fetch(next_tab())
            assert reason in refused.value.read().decode()
    finally:
        fetch(home + "quit", now="yes")
    # It compiled nothing and kept nothing there.
    assert names_in(place()) == listed_files()


def awards_until_it_stops(judge):
    """Returns how many were acknowledged."""
    with suppress(OSError, HTTPException):
        for done in count():
            fetch(judge + "do", line=f"award Łukasz 1 patrol {done}")
    return done


def test_an_upgrade_has_every_copy_quit_with_its_writes_and_leaves_no_older_file(program, next_tab, harbor):
    before, older = place(), place() / "Lib/site-packages/retired"
    older.mkdir()
    (older / "module.py").touch()
    with (before / "karmaledger-files.txt").open("a") as files:
        files.write("Lib\\site-packages\\retired\\module.py\nLib\\site-packages\\retired\\\n")
    with (
        double_click(harbor) as home,
        running("serve", "--port", "0", "--json", program=program) as server,
        in_console("play", program=program) as console,
        ThreadPoolExecutor() as pool,
    ):
        try:
            assert "Łukasz" in fetch(next_tab())
            console.expect(READY)
            awards = pool.submit(
                awards_until_it_stops, json.loads(server.stdout.readline())["links"][0]["url"]
            )
            until(earned)
            assert not awards.done()
            assert install() == 0
            assert [process.poll() for process in (home, server, console.process)] == [0, 0, 0]
        finally:
            home.kill()
            server.kill()
    assert earned() == awards.result() and data("verify")["ok"]
    assert (place(), names_in(before)) == (before, listed_files()) and not older.exists()
    assert registered("Environment", "Path") == f"{USER_PATH};{program.parent}"


def test_an_upgrade_changes_nothing_while_a_line_is_being_typed(program, harbor):
    stamp = program.stat().st_ino, program.stat().st_ctime_ns
    with in_console("play", program=program) as console:
        console.expect(READY)
        console.type("award Łukasz 5 rescue")
        assert install() == 2
        console.type("\r")
        console.expect("#4")
    assert earned() == 5
    assert (program.stat().st_ino, program.stat().st_ctime_ns) == stamp and names_in(
        place()
    ) == listed_files()


def test_removing_it_leaves_campaigns_backups_and_the_users_own_files(theirs, program, harbor, monkeypatch):
    monkeypatch.delenv("KARMALEDGER_DATA")
    inside, backup = place(), keep_backup(harbor)
    stray = shutil.copyfile(harbor, inside / "Lib/stray.karma")
    kept = contents_of(harbor.parent, backup.parent) | {stray: harbor.read_bytes()}
    kept |= {theirs / name: b"mine" for name in OWN_FILES}
    with running("open", "--port", "0", "--no-browser", program=program) as home:
        assert home.stdout.readline()
        uninstall()
        assert home.poll() == 0
    assert contents_of(harbor.parent, backup.parent, theirs) == kept
    assert names_in(inside) == {"Lib", r"Lib\stray.karma"}
    assert (registered(r"Software\Classes\.karma"), SHORTCUT.exists()) == (None, False)
    assert registered("Environment", "Path") == USER_PATH


def test_left_to_itself_it_goes_among_the_users_programs_and_leaves_no_trace(theirs):
    if registered(ENTRY, "DisplayName"):
        uninstall()
    assert install() == 0
    assert (usual := place()) == Path(os.environ["LOCALAPPDATA"], "Programs/karmaledger")
    uninstall()
    assert not usual.exists()
