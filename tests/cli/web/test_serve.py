import io
import os
import re
import signal
import stat
import subprocess
import sys
from contextlib import closing, contextmanager, suppress

import httpx
import pytest

from cli.application.files.access import links_file
from cli.application.files.backups import keep_backup, kept_backups
from cli.application.files.own_links import own_links
from cli.terminal.printer import Printer
from cli.terminal.shell import Shell
from cli.tools.files.export import save_export
from cli.tools.serving import announce
from cli.web.server import listening as server
from cli.web.server.app import Web
from cli.web.server.links import Keyring
from ledger import Campaign
from tests.cli.web.test_home import started
from tests.table import PROGRAM, ROOT, Table


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return tmp_path / "state"


@contextmanager
def running(table, *options):
    words = [*PROGRAM, "-f", table.path, "serve", "--port", "0", *options]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, dict(map(str.strip, process.stdout.readline().split(":", 1)) for _ in range(4))
        finally:
            process.kill()


def tokens(links):
    return {link.split("/")[-2] for link in links.values()}


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_serve_prints_links_that_survive_a_restart_until_replaced(evening, state):
    with running(evening) as (process, first):
        assert list(first) == ["Judge", "Players (read only)", "Ada (Sam)", "Bo"]
        assert first["Judge"].startswith("http://127.0.0.1:")
        with httpx.stream("GET", first["Bo"] + "events", trust_env=False, timeout=60) as viewer:
            process.send_signal(signal.SIGINT)
            viewer.read()
        assert process.wait(60) == 0
        assert "Traceback" not in process.stderr.read()
    with running(evening) as (_, second), running(evening, "--new-links") as (_, third):
        assert tokens(first) == tokens(second) and tokens(first).isdisjoint(tokens(third))
        assert httpx.get(second["Judge"], trust_env=False, timeout=60).status_code == 403
    (file,) = state.rglob("*.json")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert not any(token.encode() in evening.path.read_bytes() for token in tokens(third))


def test_beyond_loopback_it_warns_and_prints_a_qr_code(evening, tmp_path):
    out, err = io.StringIO(), io.StringIO()
    web = Web(str(evening.path), Keyring(tmp_path / "links.json"), "http://table.home:8420", save_export)
    with closing(Shell(str(evening.path), Printer(out), Printer(err))) as shell:
        announce(shell, web, exposed=True)
    assert "not encrypted" in err.getvalue() and "█" in out.getvalue()


def test_links_name_an_address_that_a_phone_can_reach(monkeypatch):
    monkeypatch.setattr(server, "own_addresses", lambda: iter(["127.0.0.1", "192.168.1.20"]))
    assert server.origin_of("0.0.0.0", 80, ()) == "http://192.168.1.20:80"
    assert server.origin_of("0.0.0.0", 80, ("table.home",)) == "http://table.home:80"
    assert server.origin_of("::1", 80, ()) == "http://[::1]:80"


def test_a_port_that_is_taken_or_impossible_is_refused(evening):
    with server.listen("127.0.0.1", 0) as taken:
        evening.refused(f"serve --port {taken.getsockname()[1]}", because="Choose another --port.")
    evening.refused("serve --port 70000", because="65,535")


@pytest.mark.parametrize("text", ["", "[]", '{"judge": ""}', '{"judge": 5}'])
def test_a_damaged_file_of_links_opens_no_door(tmp_path, text):
    (tmp_path / "links.json").write_text(text)
    keyring = Keyring(tmp_path / "links.json")
    assert keyring.holder("") is None
    assert keyring.holder(keyring.token("judge")) == "judge"


def test_links_that_cannot_be_saved_still_work_for_the_evening(tmp_path):
    (tmp_path / "file").touch()
    keyring = Keyring(tmp_path / "file" / "links.json")
    assert keyring.holder(keyring.token("judge")) == "judge" and "cannot be kept" in keyring.unsaved


def test_links_to_a_campaign_do_not_open_the_one_that_replaces_it(evening, tmp_path):
    def get(link):
        return httpx.get(link, trust_env=False, timeout=60)

    with running(evening) as (_, links):
        assert get(links["Bo"]).status_code == 200
        evening(f"fork {tmp_path / 'new.tmp'}")
        (tmp_path / "new.tmp").replace(evening.path)
        assert get(links["Players (read only)"]).status_code == get(links["Bo"]).status_code == 403
        offered = get(links["Judge"] + "invite").text
    with running(evening) as (_, restarted):
        assert all(token in offered for token in tokens(restarted) - tokens({"": restarted["Judge"]}))


def test_a_players_link_does_not_open_a_copy_from_before_something_was_hidden(evening, tmp_path):
    copy = Table(tmp_path / "copy.bak")
    with running(evening) as (_, own):
        evening(f"backup {copy.path}")
    with running(copy) as (_, links):
        address = links["Bo"].replace(links["Bo"].split("/")[-2], own["Bo"].split("/")[-2])
        assert httpx.get(address, trust_env=False, timeout=60).status_code == 403
        assert httpx.get(links["Bo"], trust_env=False, timeout=60).status_code == 200


def test_links_follow_a_campaign_that_moves_and_never_pass_to_an_older_copy(evening, tmp_path):
    with Campaign.open(evening.path) as campaign:
        released = links_file(campaign.log.entry(1).campaign)
    assert own_links(keep_backup(evening.path)) != released
    evening(f"backup {tmp_path / 'older.bak'}")
    evening("note later")
    assert own_links(evening.path) == released
    moved = evening.path.replace(tmp_path / "moved.karma")
    assert own_links(tmp_path / "older.bak") != released
    assert own_links(moved) == released


# The program, with a backup that takes until a second after its streams have ended.
SLOW_BACKUP = f"""
import sys, time
sys.path.insert(0, {str(ROOT)!r})
from cli.main import main
from cli.application.files import backups
copy = backups._copy
def slowly(*arguments):
    print("copying", file=sys.stderr, flush=True)
    sys.stdin.readline()
    time.sleep(1)
    return copy(*arguments)
backups._copy = slowly
main()
"""


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
@pytest.mark.parametrize(("verb", "form"), [("serve", "do"), ("open", "do"), ("serve", "back-up")])
def test_sigterm_ends_the_streams_and_finishes_a_backup(evening, tmp_path, monkeypatch, verb, form):
    monkeypatch.setenv("KARMALEDGER_CAMPAIGNS", str(tmp_path / "documents"))
    words = [sys.executable, "-c", SLOW_BACKUP, "-f", evening.path, verb, "--port", "0"]
    words += ["--no-browser"] if verb == "open" else []
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with (
        started(words, cwd=tmp_path, **pipes) as process,
        httpx.Client(trust_env=False, timeout=60) as client,
    ):
        link = httpx.URL(process.stdout.readline().split()[-1])
        if verb == "open":
            link = link.join(re.search(r'href="(/\w{32}/)"', client.get(link).text)[1])
        with client.stream("GET", link.join("events")) as viewer:
            with suppress(httpx.ReadTimeout):
                client.post(
                    link.join(form), data={"line": "session end"}, timeout=httpx.Timeout(60, read=0.2)
                )
            assert "copying\n" in process.stderr
            process.terminate()
            viewer.read()
        if form == "back-up":  # Its request is given up after three seconds, and the backup is not.
            assert "Cancel" in process.stderr.readline()
        process.stdin.close()
        assert process.wait(60) == 0
    assert [backup.entries for backup in kept_backups(evening.path)] == [evening("status")["entries"]]
