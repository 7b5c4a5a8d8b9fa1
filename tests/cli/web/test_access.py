import html
import re

import pytest

from cli.web.pages.routes import ROUTES
from tests.cli.web.conftest import keeps_secrets
from tests.cli.web.serving import serving

QUERY = "?name=Ada&path=karma.earned&number=1"
ANYONE = {"Judge": 200, "Players": 200, "Ada": 200}
JUDGE_ONLY = {"Judge": 200, "Players": 403, "Ada": 403}
EXPECTED = {
    **{("GET", page + QUERY): ANYONE for page in ROUTES},
    ("GET", "static/page.css"): ANYONE,
    ("GET", "events"): ANYONE,
    **{("GET", page): JUDGE_ONLY for page in ("invite", "house-rules", "import", "downloads")},
    ("GET", "download?format=csv"): JUDGE_ONLY,
    ("GET", "home"): JUDGE_ONLY | {"Judge": 404},
    ("POST", "house-rules"): JUDGE_ONLY | {"Judge": 422},
    ("POST", "import"): JUDGE_ONLY | {"Judge": 422},
    ("POST", "invite"): JUDGE_ONLY | {"Judge": 303},
    ("GET", "verify"): JUDGE_ONLY,
    ("POST", "verify"): JUDGE_ONLY,
    ("POST", "back-up"): JUDGE_ONLY | {"Judge": 303},
    ("POST", "do"): ANYONE | {"Players": 403},
    ("POST", "act"): ANYONE | {"Players": 403},
    ("GET", "do"): dict.fromkeys(ANYONE, 404),
    ("GET", "nowhere"): dict.fromkeys(ANYONE, 404),
    ("GET", "static/..%2Fapp.py"): dict.fromkeys(ANYONE, 404),
    ("DELETE", "log"): dict.fromkeys(ANYONE, 405),
}
PREVIEW = {"form": "bank", "arg0": "Ada", "arg1": "5", "preview": "1", "press": '{"menu": "every verb"}'}


def test_every_route_is_in_the_table_of_access(shared):
    paths = {route.path.removeprefix("/{token}/").split("/")[0] for route in shared.web.routes}
    assert paths - {"{page}"} <= {re.split("[/?]", address)[0] for _, address in EXPECTED}


@pytest.mark.parametrize(("method", "address"), EXPECTED)
def test_each_route_answers_each_kind_of_link_and_none(shared, method, address):
    origin, judge = shared.web.origin, shared.link("Judge")
    strangers = (f"{origin}/", f"{origin}/{'0' * 32}/", judge[:-2] + "/", f"{origin}/%C3%A9/")
    wanted = {shared.link(label): status for label, status in EXPECTED[method, address].items()}
    for link, status in (wanted | dict.fromkeys(strangers, 403)).items():
        with shared.client.stream(
            method, link + address, data=PREVIEW if method == "POST" else None
        ) as answer:
            assert answer.status_code == status, link
            assert "default-src 'none'" in answer.headers["content-security-policy"]
            if link in strangers:
                assert b"Night Watch" not in answer.read()


@pytest.mark.parametrize("label", ["Players", "Ada"])
def test_no_link_that_a_player_can_follow_shows_a_secret_or_a_token(shared, label):
    tokens = [shared.link(it).split("/")[-2] for it in ("Judge", "Bo")]
    waiting, seen = ["", "log?all=on", "replay?at=10"], set()
    while waiting:
        if (address := waiting.pop()) in seen:
            continue
        seen.add(address)
        answer = shared.get(label, address)
        assert answer.status_code == 200, address
        assert keeps_secrets(answer.text) and not any(token in answer.text for token in tokens), address
        found = map(html.unescape, re.findall(r'href="([^"#]+)"', answer.text))
        waiting += [it for it in found if "at=" not in it and not it.startswith("../help/")]
    assert {it.partition("?")[0] for it in seen} >= set(ROUTES)


def test_a_page_made_for_the_judge_is_not_reused_for_players(shared):
    assert "mayor is a zebra" in shared.get("Judge", "log").text
    assert keeps_secrets(shared.get("Players", "log").text)
    assert "No entry matches" in shared.get("Players", "log?search=mayor").text


@pytest.mark.parametrize(
    "address",
    ["sheet?name=Mole", "sheet?name=@4", "why?name=Mole&path=health", "replay?name=Mole", "?at=zeb"],
)
def test_players_cannot_reach_npcs_or_secret_marks(shared, address):
    assert shared.get("Judge", address).status_code == 200
    answer = shared.get("Players", address)
    assert answer.status_code == 404 and keeps_secrets(answer.text)


@pytest.mark.parametrize(
    "host", ["evil.example", "localhost.evil.example", "evil.example@localhost", "[", "10.9.8.7"]
)
def test_a_foreign_host_header_is_refused(shared, host):
    assert shared.get("Judge", headers={"Host": host}).status_code == 400


def test_a_name_that_the_judge_gave_is_accepted(shared, tmp_path):
    with serving(shared.table.path, tmp_path / "links.json", hosts=["Table.Home"]) as served:
        assert served.get("Players", headers={"Host": "table.home:8420"}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://evil.example"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}]
    + [{"Sec-Fetch-Site": it, "Sec-Fetch-Mode": "navigate"} for it in ("cross-site", "same-site")],
)
def test_another_site_cannot_write(shared, headers):
    assert shared.post("Judge", headers, line="turn").status_code == 403
    assert shared.table("status")["entries"] == 13


def test_a_link_can_be_followed_from_another_site_but_not_fetched(shared):
    for mode, status in (("navigate", 200), ("no-cors", 403)):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": mode}
        assert shared.get("Players", headers=headers).status_code == status


def test_oversized_and_garbled_requests_are_refused(shared):
    address = shared.link("Judge") + "do"
    assert shared.post("Judge", line="note " + "x" * 130_000).status_code == 413
    assert shared.client.post(address, content=iter([b"x" * 70_000] * 2)).status_code == 413
    assert shared.get("Judge", "log?search=" + "x" * 5000).status_code == 414
    assert shared.client.post(address, content=b"line=\xff").status_code == 400
    assert shared.client.post(address, content=b"a=1&" * 100).status_code == 400
    assert shared.table("status")["entries"] == 13


def test_replacing_one_link_ends_its_stream_and_leaves_the_others(served):
    old, players = served.link("Ada"), served.link("Players")
    holder = served.web.keyring.holder(old.split("/")[-2])
    with served.events("Ada") as events:
        served.client.post(served.link("Judge") + "invite", data={"holder": holder})
        assert list(events) == []
    assert [served.client.get(it).status_code for it in (old, players, served.link("Ada"))] == [403, 200, 200]


def test_the_judge_follows_their_own_link_to_its_replacement(served):
    old = served.link("Judge")
    answer = served.client.post(old + "invite", data={"holder": "judge"}, follow_redirects=True)
    assert str(answer.url).startswith(served.link("Judge") + "invite") and served.link("Judge") != old
    assert served.client.get(old).status_code == 403
