"""Opening a campaign by its file. tests/windows/test_setup.py does it by the setup's own command."""

import shutil
import subprocess

import httpx
import pytest

from cli.application.files.backups import keep_backup
from cli.tools.open import running
from tests.cli.web.test_home import at_home, folder, new, started  # noqa: F401 (one is a fixture)
from tests.table import PROGRAM


@pytest.fixture
def file(evening, tmp_path):
    (far := tmp_path / "Zoë's games & 100% #1").mkdir()
    shutil.copy(evening.path, far / "its neighbor.karma")
    return shutil.copy(evening.path, far / "nuit d'été.karma")


@pytest.fixture
def client(tmp_path):
    with at_home(tmp_path / "documents") as client:
        yield client


def clicked(client, path):
    return client.get("file", params={"path": str(path)})


def test_a_file_opens_at_its_table_whether_or_not_the_program_runs(file):
    line = [*PROGRAM, "open", file.name, "--port", "0", "--no-browser"]
    with (
        started(line, stdout=subprocess.PIPE, cwd=file.parent) as first,
        httpx.Client(trust_env=False, follow_redirects=True, timeout=60) as browser,
    ):
        table = browser.get(first.stdout.readline().strip())
        assert "Night Watch" in table.text
        assert browser.post(table.url.join("do"), data={"line": "note played in place"}).is_success
        second = subprocess.run(line, capture_output=True, text=True, check=True, cwd=file.parent)
        assert browser.get(second.stdout.strip()).url == table.url
        front = browser.get(table.url.join("home"))
        assert front.text.count("été.karma") == 1 and "neighbor" not in front.text
        browser.post(front.url.join("quit"))
        assert first.wait(60) == 0
    assert b"played in place" in file.read_bytes()


@pytest.mark.parametrize("spoil", [lambda data: b"a letter", lambda data: b"", lambda data: data[:5000]])
def test_a_damaged_or_foreign_file_gets_a_page_that_says_so_and_is_left_alone(client, file, spoil):
    file.write_bytes(data := spoil(file.read_bytes()))
    page = clicked(client, file)
    assert page.status_code == 422 and "été.karma was not opened" in page.text and "The file " in page.text
    assert file.read_bytes() == data


@pytest.mark.parametrize("path", ["", "gone.karma", "nul\0.karma", "long" * 300], ids=len)
def test_a_path_that_names_no_file_is_refused(client, path):
    assert "There is no file at" in clicked(client, path).text


def test_an_automatic_backup_is_never_played_in(client, file):
    assert "restore it under Backups" in clicked(client, keep_backup(file)).text
    assert "Your campaigns" not in client.get("").text


def test_a_file_that_is_put_away_stays_so_until_it_is_brought_back(client, file):
    (file.parent / "put-away").mkdir()
    away = file.rename(file.parent / "put-away" / file.name)
    assert "It is put away" in clicked(client, away).text
    client.post("bring-back", data={"file": away.as_uri()})
    assert "Night Watch" in clicked(client, file).text


def test_a_campaigns_link_opens_no_other_file(client, file):
    assert client.get(new(client).url.join("file"), params={"path": str(file)}).status_code == 404


@pytest.mark.parametrize("installed", [False, True])
def test_an_icon_is_offered_unless_the_setup_made_one(tmp_path, monkeypatch, installed):
    monkeypatch.setattr(running, "came_from_setup", lambda: installed)
    with at_home(tmp_path / "documents") as client:
        assert ("Add an icon" in client.get("").text) != installed
