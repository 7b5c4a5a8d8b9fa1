"""What differs on Windows and macOS, as far as Linux can show it. tests/windows has the rest."""

import errno
import io
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from cli.application.files.folders import state_file
from cli.main import _reader_has_left
from cli.terminal.printer import Printer
from cli.terminal.stepping import _key
from cli.tools.campaigns.init import file_named
from ledger.store.disk import file_uri
from tests.table import PROGRAM


def test_sqlite_opens_the_uri_of_a_share(heroes):
    # Linux reads //tmp/folder as /tmp/folder, so the first two folders can play the server and its share.
    share = PureWindowsPath(f"/{heroes.path}")
    assert share.drive.startswith("\\\\")
    with closing(sqlite3.connect(file_uri(share) + "?mode=rw", uri=True)) as db:
        assert db.execute("SELECT count(*) FROM stored_events").fetchone() == (3,)


@pytest.mark.parametrize("name", ["con.bak", "AUX", "night:1.bak", "night.", "what?.bak"])
@pytest.mark.parametrize("verb", ["backup", "export --format csv -o"])
def test_on_windows_a_name_that_it_reserves_is_refused(heroes, verb, name, tmp_path, monkeypatch):
    monkeypatch.setattr("ledger.store.disk.WINDOWS", True)
    heroes.refused(f"{verb} {tmp_path / name}", because="Windows does not allow")


def test_on_windows_a_campaign_is_not_named_after_a_device(monkeypatch):
    monkeypatch.setattr("ledger.store.disk.WINDOWS", True)
    assert [file_named(name) for name in ("Con", "Con Night")] == ["con_.karma", "con-night.karma"]


def test_a_pipe_gets_utf_8_whatever_the_system_prefers(heroes):
    line = [*PROGRAM, "-f", heroes.path, "note", "Łukasz"]
    done = subprocess.run(
        line, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True
    )
    assert "Łukasz".encode() in done.stdout


def test_on_windows_a_closed_pipe_is_told_from_a_bad_file_name(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    assert _reader_has_left(OSError(errno.EINVAL, "Invalid argument"))
    assert not _reader_has_left(OSError(errno.EINVAL, "Invalid argument", "what?.txt"))


@pytest.mark.parametrize(("sent", "key"), [("\xe0M", "n"), ("\xe0K", "b"), ("\x00G", "f"), ("\xe0O", "l")])
def test_the_arrow_keys_of_windows_step_through_a_replay(sent, key, monkeypatch):
    monkeypatch.setattr("click.getchar", lambda: sent)
    assert _key(Printer(io.StringIO())) == (key, "")


def test_links_and_earlier_lines_go_to_the_systems_folder_unless_they_are_elsewhere(tmp_path, monkeypatch):
    monkeypatch.delenv("XDG_STATE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("platformdirs.user_state_path", lambda *names: tmp_path / "Library")
    earlier = Path(tmp_path, ".local/state/karmaledger/old.history")
    earlier.parent.mkdir(parents=True)
    earlier.touch()
    assert (state_file("old.history"), state_file("new.history")) == (
        earlier,
        tmp_path / "Library/new.history",
    )
