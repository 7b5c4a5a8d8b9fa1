"""The pocket sheet. That it holds no secret is also tested on twins, in `tests/projections/test_secrets.py`."""

import html
import io
import re
import zipfile
from datetime import date

import pytest

from cli.verbs.words import date_in_words
from cli.web.pocket import sheet
from ledger.system import system_names
from tests.cli.web.conftest import keeps_secrets


def pocket(table, hero="Ada"):
    path = table.path.with_name("pocket.html")
    table(f'export --format pocket --character "{hero}" -o "{path.as_posix()}"')
    return path


def slips_in(text):
    return [html.unescape(slip) for slip in re.findall(r'<pre class="slip">(.*?)</pre>', text)]


def test_it_holds_one_players_view_and_no_more(evening):
    evening.script("""
        note "a lone heron" --whisper Ada
        note "a zebra for Bo" --whisper Bo
        request Ada "award Ada 5 waving"
        request Bo "award Bo 5 zebra"
        thread open "Who rang <b>twice</b>?"
        goal Ada "a jet" --price 900
    """)
    text = pocket(evening).read_text("utf-8")
    shown = ("Loop", "saved the ferry", "a lone heron", "waving", "Who rang &lt;b&gt;", "a jet", "The Docks")
    assert [words for words in shown if words not in text] == []
    assert f"Made on {date_in_words(date.today().isoformat())}" in text and keeps_secrets(text)


@pytest.mark.parametrize("system", system_names())
def test_every_link_stays_in_the_file_and_every_slip_comes_back_as_a_request(table, system):
    table(f"demo --system {system}")
    hero = table("standings")["heroes"][0]["name"]
    text = pocket(table, hero).read_text("utf-8")
    ids = re.findall(r' id="([^"]*)"', text)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href|src)="([^"]*)"', text)) <= {f"#{name}" for name in ids}
    plenty = table(f'award "{hero}" 90000 plenty')["entry"]
    if system == "faserip":
        table(f'damage "{hero}" 5')
    written_over = {"AMOUNT": 3, "PRICE": 3, "ENTRY": plenty, "RANK": "Good", "KIND": "robbery"}
    written_over["RESOURCES"] = "Feeble"
    slips = slips_in(text)
    assert any(" advance " in slip for slip in slips)
    for slip in slips:
        filled = re.sub('(?<=")[A-Z]{4,}(?=")', lambda it: str(written_over.get(it[0], "some words")), slip)
        before = len(table("requests")["requests"])
        table.text("import -", f"Sam: hello\n> {filled}")
        waiting = table("requests")["requests"]
        assert len(waiting) == before + 1, filled
        table(f"decline {waiting[-1]['entry']}")


def test_a_gurps_sheet_has_the_latest_stunts(table):
    table("demo --system gurps")
    assert "1 of 3 attempts worked" in pocket(table, "Winch").read_text("utf-8")


def test_it_stays_under_a_megabyte_however_much_was_written(evening):
    words = "<" * 1900
    for thread in range(sheet.THREADS + 1):
        evening.script(f'thread open Loose-{thread}-end\nthread note Loose-{thread}-end "{words}"')
    text = pocket(evening).read_text("utf-8")
    assert "too long for a pocket sheet" in text and f"Loose-{sheet.THREADS}-end" in text
    frame = len(text.encode()) - sheet.ROOM["story"]
    assert frame + sum(sheet.ROOM.values()) < 1_000_000


def test_it_is_for_one_hero_in_play(evening):
    for options in ("", "--character Ada --session 1", "--character Ada --as-player Bo"):
        evening.refused(f"export --format pocket {options}", 2, because="one hero's player")
    evening.refused("export --format pocket --character Mole", because="has no player")
    evening.refused("export --format pocket --character Bo --as-of 2", because="in play")
    evening("character retire Bo")
    evening.refused("export --format pocket --character Bo", because="in play")


def test_only_the_judge_downloads_them(shared):
    assert "Pocket sheet: Bo" in shared.get("Judge", "downloads").text
    one = shared.get("Judge", "download?format=pocket&hero=@2")
    assert f"ada-{date.today()}.html" in one.headers["content-disposition"] and keeps_secrets(one.text)
    assert shared.get("Judge", "download?format=pocket&hero=@4").status_code == 404
    assert shared.get("Bo", "download?format=pocket&hero=@2").status_code == 403


def test_heroes_with_like_names_get_a_file_each(served, evening):
    evening('character add "Ada!" --stats "Ty Ty Ty Ty Ty Ty Ty"')
    with zipfile.ZipFile(io.BytesIO(served.get("Judge", "download?format=pocket").content)) as archive:
        assert len(archive.namelist()) == 3


def test_one_tap_after_the_session_ends_gives_every_file(served, visit):
    page = visit(served.link("Judge"))
    page.get_by_role("button", name="End session").click()
    page.get_by_role("button", name="End the session").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Every pocket sheet").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert sorted(archive.namelist()) == [f"{name}-{date.today()}.html" for name in ("ada", "bo")]


@pytest.mark.parametrize("scripted", [True, False])
def test_it_reads_on_a_phone(evening, visit, scripted):
    page = visit(pocket(evening).as_uri(), java_script_enabled=scripted)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("getComputedStyle(document.querySelector('.tabs')).position") == "fixed"
    assert page.get_by_text("asks: advance Ada Agility --to 31").is_visible() != scripted
    assert page.locator("#left").is_visible() == scripted


def test_a_plan_shows_what_is_left_and_gives_its_slips(evening, visit):
    held = evening("advancement Ada --as-player Ada")["pools"][0]
    prices = held["prices"]["Reason"]
    page = visit(pocket(evening).as_uri(), permissions=["clipboard-read", "clipboard-write"])
    point, rank = page.get_by_role("checkbox", name="Reason").all()
    rank.check()
    assert f"Left: {held['spendable'] - prices['next_rank_price']:,} Karma" in page.inner_text("#left")
    point.check()
    page.get_by_role("checkbox", name="Spend Karma").check()
    assert page.inner_text("#unfinished") == "Still to fill in: Spend Karma."
    amount, reason = page.locator(".picked .blank input").all()
    amount.fill(str(held["spendable"] - held["balance"] + 1))
    reason.fill("more than was not banked")
    assert "Karma short" in page.inner_text("#left")
    amount.fill("25")
    reason.fill('"AMOUNT" $& boots [end]')
    assert f"Left: {held['spendable'] - prices['next_point'] - 25:,} Karma" in page.inner_text("#left")
    page.get_by_role("button", name="Copy the slips").click()
    page.get_by_role("button", name="Copied").wait_for()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert re.findall(r"asks: (.*) \[end\]", copied) == [
        "advance Ada Reason --to 7",
        """spend Ada "25" "'AMOUNT' $& boots (end)\"""",
    ]


def test_a_plan_is_priced_by_the_table_s_formulas_and_its_slips_cost_as_much(evening, visit):
    evening('rules set advance.ability.step=5 "formulas.ability=7 * new" "formulas.new_power=3 * number"')
    page = visit(pocket(evening).as_uri())
    page.get_by_role("checkbox", name="Reason 6 to 10").check()
    page.get_by_role("checkbox", name="A new power Excellent").check()
    for blank in page.locator(".picked .blank input").all():
        blank.fill("Radar")
    assert "Planned: 130 Karma" in page.inner_text("#left")
    evening.text("import -", page.inner_text("#slips-shown"))
    asked = [request["entry"] for request in evening("requests")["requests"][-2:]]
    spent = evening.show("Ada", "lifetime.spent")
    for entry in asked:
        evening(f"approve {entry}")
    assert evening.show("Ada", "lifetime.spent") == spent + 130
