import html
import re

import pytest

from cli.web.pages.chart import chart
from cli.web.pages.routes import ROUTES
from ledger.system import system_names
from tests.cli.web.serving import serving

HOSTILE = "<img src=x onerror=alert(1)>\"'{{7*7}}"
CAMPAIGNS = {
    "faserip": 'character add {0} --stats "Ty Ty Ty Ty Ty Ty Ty" --player {0}',
    "gurps": "character add {0} --player {0}",
    "storypath": "character add {0} --player {0}",
}


def numbers(page):
    return [int(it) for it in re.findall(r'id="entry-(\d+)"', page)]


@pytest.mark.parametrize("system", system_names())
def test_every_page_of_every_system_shows_users_text_as_text(table, tmp_path, system):
    word = '"' + HOSTILE.replace('"', '\\"') + '"'
    lines = [f"init {word} --system {system}", CAMPAIGNS[system].format(word), f"session start {word}"]
    table.script("\n".join([*lines, f"award party 5 {word} --note {word} --by {word}"]))
    with serving(table.path, tmp_path / "links.json") as served:
        for page in (*ROUTES, "invite"):
            query = {"name": "@2", "path": "name", "number": 1, "search": HOSTILE}
            answer = served.get("Judge", page, params=query)
            assert answer.status_code == 200, page
            assert "<img src=x" not in answer.text and HOSTILE in html.unescape(answer.text), page
        for address in set(re.findall(r'href="(why[^"]+)"', served.get("Judge", "sheet?name=@2").text)):
            assert served.get("Judge", html.unescape(address)).status_code == 200, address
        assert "<img src=x" not in served.post("Judge", line=f"show {word}x").text


def test_a_character_page_has_the_chart_statement_advancement_and_ten_steps(shared):
    page = shared.get("Players", "sheet?name=Ada").text
    for part in ('class="chart"', "saved the ferry", "dvancement", "3 of 10 steps", "path=karma.earned"):
        assert part in page


def test_the_log_pages_through_every_entry_once(served, evening):
    evening.script("note again\n" * 80)
    address, seen = "log", []
    while address:
        page = served.get("Judge", html.unescape(address)).text
        seen += numbers(page)
        address = "".join(re.findall(r'rel="next" href="([^"]+)"', page))
    assert seen == list(range(93, 0, -1))
    assert numbers(served.get("Judge", "log?search=FERRY&character=ada&session=1&kind=award").text) == [8]


def test_sessions_are_paged_and_a_secret_title_stays_secret(served, evening):
    evening.script("session end\nsession start zebra --secret\n" * 13)
    page = served.get("Players", "sessions").text
    assert "zebra" not in page and "The Docks" not in page
    assert "The Docks" in served.get("Players", re.findall(r'rel="next" href="([^"]+)"', page)[0]).text


def test_a_past_point_has_its_own_address_and_no_forms(shared):
    page = shared.get("Judge", "sheet?name=Ada&at=7").text
    assert "As it was at entry 7" in page and "why?at=7" in page
    assert "saved the ferry" not in page and 'action="do"' not in page


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("sheet", 400),
        ("entry?number=x", 400),
        ("entry?number=99", 404),
        ("replay?at=0", 404),
        ("log?kind=%00", 404),
    ],
)
def test_a_bad_address_gets_a_page_that_explains(shared, address, status):
    answer = shared.get("Players", address)
    assert answer.status_code == status and "Nothing to show" in answer.text


def test_only_the_judge_is_told_why_the_campaign_cannot_be_read(served, evening):
    judge, players = served.link("Judge"), served.link("Players")
    aside = evening.path.rename(evening.path.with_name("aside"))
    answers = [served.client.get(link) for link in (judge, players)]
    assert [(it.status_code, "test.karma" in it.text) for it in answers] == [(503, True), (503, False)]
    aside.rename(evening.path)
    assert served.client.get(players).status_code == 200


def test_the_statistics_draw_their_charts(shared):
    page = shared.get("Players", "stats").text
    assert "Are the dice fair?" in page and "Ada: Karma over time</h2>" in page and "<pre" not in page


def test_a_chart_has_round_ticks_and_a_bounded_size():
    lines = [{"entry": n, "balances": {"earned": n // 30 - 20, "unused": 0}} for n in range(1, 10_001)]
    drawn = chart(lines, 10_000)
    assert [value for value, _ in drawn.ticks] == [-100, 0, 100, 200, 300, 400]
    (series,) = drawn.series
    assert series.closing == 313 and series.path.count("V") == 1000
