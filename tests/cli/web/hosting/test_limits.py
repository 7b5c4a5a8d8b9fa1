import http.client
from contextlib import ExitStack

import pytest

from cli.web.hosting.limits import PAGES, SLOW_PAGES, STREAMS, UPLOADS, WRITES
from tests.cli.web.hosting.hosted import hosted
from tests.cli.web.hosting.processes import soon
from tests.cli.web.table.touching import Finger
from tests.table import Table

REQUESTS = {
    WRITES: ("POST", "do", {"data": {"line": "help award"}, "headers": {"X-Answer-Only": "1"}}),
    SLOW_PAGES: ("GET", "audit", {}),
    UPLOADS: ("POST", "import", {"files": {"files": ("sheet.txt", b"Name: Cinder")}}),
    STREAMS: ("HEAD", "events", {}),
    PAGES: ("GET", "static/live.js", {}),
}


class Clock:
    """It stands still, so nothing of a burst comes back unless the test says so."""

    def __init__(self, host):
        self.now = 0
        host.hosting.limited.clock = lambda: self.now


@pytest.mark.parametrize("limit", REQUESTS, ids=[page for _, page, _ in REQUESTS.values()])
def test_a_device_past_a_limit_waits_while_the_others_play_on(host, judge, key, limit):
    clock, (method, page, options) = Clock(host), REQUESTS[limit]
    clock.now, address = 1e6, host.at(key, "Judge", page)
    assert all(judge.request(method, address, **options).status_code < 400 for _ in range(limit.burst))
    refused = judge.request(method, address, **options)
    assert refused.status_code == 429 and (method == "HEAD" or limit.words in refused.text)
    assert host.owner.request(method, address, **options).status_code < 400
    for other in REQUESTS.keys() - {limit}:
        its_method, its_page, its_options = REQUESTS[other]
        assert judge.request(its_method, host.at(key, "Judge", its_page), **its_options).status_code < 400
    clock.now += int(refused.headers["Retry-After"])
    assert judge.request(method, address, **options).status_code < 400


def test_a_stream_that_is_closed_makes_room_for_another(host, judge, key):
    address = host.at(key, "Judge", "events")
    with ExitStack() as stack:
        streams = [stack.enter_context(judge.stream("GET", address)) for _ in range(STREAMS.at_once)]
        assert {stream.status_code for stream in streams} == {200}
        assert "too many pages open" in judge.get(address).text
        streams[0].close()
        soon(lambda: judge.head(address).status_code == 200)


def test_an_upload_that_is_too_large_is_refused_before_it_is_read(host, judge, key):
    cookie = "; ".join(f"{name}={value}" for name, value in judge.cookies.items())
    connection = http.client.HTTPConnection("127.0.0.1", host.port, timeout=60)
    path = f"/karma/{host.seat(key, 'Judge').address}/import"
    connection.request("POST", path, headers={"Cookie": cookie, "Content-Length": "52000000"})
    answer = connection.getresponse()
    assert answer.status == 413 and b"at most 50 MB" in answer.read()
    connection.close()


def test_the_page_says_which_limit_was_met_and_goes_on_afterwards(tmp_path, night_watch, visit):
    from playwright.sync_api import expect

    with hosted(tmp_path / "data", "http://127.0.0.1:{port}/karma") as host, ExitStack() as streams:
        key, clock = host.campaign(host.judge(), night_watch), Clock(host)
        table, clock.now = Table(host.hosting.campaigns.location(key)), 1e6
        page = visit(host.invitation(key, "Ada"), reduced_motion="reduce")
        page.get_by_role("button", name="Accept").click()
        expect(page.locator("#pulse")).to_have_text("Live")
        twin = host.browser()
        twin.cookies.update({it["name"]: it["value"] for it in page.context.cookies()})

        act = host.at(key, "Ada", "act")
        soon(lambda: any(twin.post(act).status_code == 429 for _ in range(WRITES.burst)))
        Finger(page).tap("Flight", "body")
        expect(page.locator("#dock")).to_contain_text("so this was not recorded")
        assert table("status")["entries"] == 13

        page.goto("about:blank")
        events, held = host.at(key, "Ada", "events"), []
        while len(held) < STREAMS.at_once:
            stream = streams.enter_context(twin.stream("GET", events))
            held += [stream] if stream.status_code == 200 else []
            clock.now += 60
        page.goto(host.at(key, "Ada"))
        expect(page.locator("#news")).to_contain_text("too many pages open", timeout=30_000)
        streams.close()
        expect(page.locator("#pulse")).to_have_text("Live", timeout=30_000)
        Finger(page).tap("Flight", "body")
        assert table("status")["entries"] == 14
