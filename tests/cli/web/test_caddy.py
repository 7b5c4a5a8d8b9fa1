"""`serve` behind the manual's Caddyfile, run by the real Caddy on loopback."""

from functools import partial

import httpx
import pytest

from tests.cli.web.hosting.debian import Debian, once_it_answers
from tests.cli.web.table.touching import Finger, last
from tests.cli.web.test_serve import running, state, tokens  # noqa: F401 (one is a fixture)

get = partial(httpx.get, verify=False, trust_env=False, timeout=60)


@pytest.mark.parametrize("path", ["", "/karma"])
def test_a_roll_arrives_live_over_https_and_no_log_holds_a_token(evening, tmp_path, visit, path):
    from playwright.sync_api import expect

    with (
        Debian(tmp_path, path) as debian,
        running(evening, "--port", str(debian.port), "--url", debian.url) as (server, links),
    ):
        debian.start_caddy()
        ada = links["Ada (Sam)"]
        assert ada.startswith(debian.url)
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
    written = debian.journal()
    assert '"status":502' in written and not any(token in written for token in tokens(links))
