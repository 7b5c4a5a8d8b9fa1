"""`host` as a process."""

import os
import re
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from tests.cli.web.hosting.hosted import Proxy, invitation_in
from tests.table import PROGRAM

URL = "https://games.example.org"


@contextmanager
def running(data, *options):
    """The process, what it printed as it started, and a browser."""
    words = [*PROGRAM, "host", "--url", URL, "--port", "0", "--data", data, *options]
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=buffered
    ) as process:
        try:
            printed = ""
            while not (port := re.search(r"127\.0\.0\.1:(\d+)", printed)):
                printed += (line := process.stdout.readline())
                assert line, process.stderr.read()
            with httpx.Client(
                base_url=URL, transport=Proxy(int(port[1])), trust_env=False, timeout=60
            ) as browser:
                yield process, printed, browser
        finally:
            process.kill()


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_the_first_start_invites_the_owner_who_is_still_known_after_a_clean_stop(tmp_path):
    with running(tmp_path / "data") as (process, printed, owner):
        assert owner.get("health").text == "ok\n"
        joined = owner.post(invitation_in(printed))
        assert re.fullmatch(r"__Host-karmaledger=\w{64};.* Path=/;.*", joined.headers["set-cookie"])
        assert owner.post(invitation_in(printed), content=b"\xff").status_code == 400
        game = re.search(r'name="game" value="([^"]+)"', owner.get("home/").text)[1]
        table = owner.post("home/new", data={"name": "Night Watch", "game": game}).headers["location"]
        with owner.stream("GET", table + "events") as stream:
            process.terminate()
            stream.read()
        assert process.wait(60) == 0
        assert not re.search("[0-9a-f]{32}|Traceback|ERROR", process.stdout.read() + process.stderr.read())
    with running(tmp_path / "data") as (_, printed, browser):
        assert "/join/" not in printed
        assert browser.get(table).status_code == 403
        browser.cookies.update(owner.cookies)
        assert browser.get(table).status_code == 200
    with running(tmp_path / "data", "--new-owner") as (_, printed, browser):
        browser.post(invitation_in(printed))
        assert browser.get(table).status_code == 200


def test_plain_http_is_refused_beyond_loopback_before_anything_is_stored(tmp_path):
    words = [*PROGRAM, "host", "--url", "http://games.example.org", "--data", tmp_path / "data"]
    refused = subprocess.run(words, capture_output=True, text=True, timeout=60, check=False)
    assert refused.returncode != 0
    assert "must begin with https://" in refused.stderr
    assert not (tmp_path / "data").exists()
