"""The manual's Caddyfile and command, run by the real Caddy on loopback."""

import os
import re
import shutil
import subprocess
import time
from contextlib import suppress
from functools import partial

import httpx
import pytest

from cli.web.server.listening import listen
from tests.cli.web.table.touching import Finger, last
from tests.cli.web.test_home import started
from tests.cli.web.test_serve import running, state, tokens  # noqa: F401 (one is a fixture)
from tests.table import ROOT

MANUAL = (ROOT / "docs" / "serving.md").read_text(encoding="utf-8")
ON_LOOPBACK = "{\nadmin off\nskip_install_trust\nauto_https disable_redirects\n"
get = partial(httpx.get, verify=False, trust_env=False, timeout=60)


@pytest.fixture
def caddy():
    if not (program := shutil.which("caddy")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("caddy is not installed")
    return program


def from_the_manual(path, front, back):
    """The address and the Caddyfile, with this test's ports and path."""
    url = re.search(r"karmaledger serve --url (\S+)", MANUAL)[1]
    caddyfile = re.search(r"```caddyfile\n\{\n(.*?)```", MANUAL, re.DOTALL)[1]
    caddyfile = caddyfile.replace("games.example.org {", "games.example.org {\nbind 127.0.0.1\ntls internal")
    ours = {"games.example.org": f"127.0.0.1:{front}", ":8420": f":{back}", "/karma": path}
    return [re.sub("|".join(ours), lambda found: ours[found[0]], text) for text in (url, caddyfile)]


def once_it_answers(address):
    for _ in range(300):
        with suppress(httpx.TransportError):
            return get(address)
        time.sleep(0.1)
    return get(address)


@pytest.mark.parametrize("path", ["", "/karma"])
def test_a_roll_arrives_live_over_https_and_no_log_holds_a_token(caddy, evening, tmp_path, visit, path):
    from playwright.sync_api import expect

    with listen("127.0.0.1", 0) as one, listen("127.0.0.1", 0) as other:
        front, back = one.getsockname()[1], other.getsockname()[1]
    url, caddyfile = from_the_manual(path, front, back)
    (tmp_path / "Caddyfile").write_text(ON_LOOPBACK + caddyfile)
    folders = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    with (
        (tmp_path / "caddy.log").open("w") as log,
        started([caddy, "run"], cwd=tmp_path, env=folders, stdout=log, stderr=subprocess.STDOUT),
        running(evening, "--port", str(back), "--url", url) as (server, links),
    ):
        ada = links["Ada (Sam)"]
        assert ada.startswith(f"https://127.0.0.1:{front}{path}/")
        assert once_it_answers(ada[:-1]).headers["location"] == ada
        judge = visit(links["Judge"] + "log", ignore_https_errors=True)
        player = Finger(visit(ada[:-1], ignore_https_errors=True, reduced_motion="reduce"))
        expect(judge.locator("#pulse")).to_have_text("Live")
        player.tap("Flight", "body")
        assert last(evening)["command"]["trait"] == "Flight"
        expect(judge.locator("main")).to_contain_text("#14")

        judge.goto(links["Judge"] + "invite")
        judge.get_by_role("switch", name="Players enter their own dice").click()
        expect(judge.get_by_role("switch")).to_be_checked()
        assert judge.url == links["Judge"] + "invite#dice"

        server.terminate()
        assert server.wait(60) == 0 and server.stderr.read().endswith("server.\n")
        assert get(ada + "log", headers={"Referer": ada}).status_code == 502
    written = (tmp_path / "caddy.log").read_text()
    assert '"status":502' in written and not any(token in written for token in tokens(links))
