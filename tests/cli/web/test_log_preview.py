"""A log is previewed row by row, and its rows, columns and questions are settled by touch."""

import re
from datetime import date, timedelta

import pytest

from tests.cli.web.serving import serving
from tests.cli.web.table.touching import Finger
from tests.cli.web.test_judges_pages import Judge

LOG = "Hero,Date,Reason,Amount\nAda,2026-02-07,Held the <b>gate</b>,50\nAda,2026-02-14,Caught Gaff,20\n"


@pytest.fixture
def served(heroes):
    heroes.script(
        'session start --number 50 --date 2026-02-14\naward Ada 20 "stopped the heist"\nsession end'
    )
    with serving(heroes.path, heroes.path.with_name("links.json")) as served:
        yield served


@pytest.fixture
def judge(served):
    return Judge(served)


def post(judge, label, **fields):
    """Presses one of a form's several buttons."""
    (form,) = [it for it in re.findall(r"(?s)<form.*?</form>", judge.page.text) if f">{label}<" in it][:1]
    hidden = dict(re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', form))
    name, value = re.search(rf'name="(\w+)" value="([^"]+)"[^>]*>{re.escape(label)}<', form).groups()
    return judge.go("import", "POST", data=hidden | {name: value} | fields)


def test_nothing_is_stored_until_a_doubt_is_answered_and_it_is_not_asked_again(judge, heroes):
    page = judge.upload(LOG)
    assert "1 to answer" in page
    assert "Store it" not in page
    assert "<b>gate" not in judge.page.text
    post(judge, "It is here already")
    judge.press("Store it")
    assert heroes.show("Ada", "karma.earned") == 70
    assert "nothing to store" in judge.upload(LOG)


def test_a_log_that_only_corrects_can_be_stored_and_a_struck_row_says_by_what(judge, heroes):
    heroes.text("import - --answer new", LOG)
    entry = heroes("statement Ada")["lines"][-1]["entry"]
    strike = heroes(f"revert {entry}")["entry"]
    page = judge.upload(LOG.replace("50", "55"))
    assert "1 to correct" in page
    assert re.search(rf"struck by <a[^>]*>#{strike}<", page)
    assert "1 corrected, 1 struck and left out" in judge.press("Store it")


def test_a_change_that_cannot_be_is_refused_and_all_changes_can_be_forgotten(judge):
    judge.upload(LOG.replace("02-14", "02-07"))
    assert "not a number" in post(judge, "Keep this", date="2026-02-07", session="soon", kind="gained")
    assert "below zero" in post(judge, "Keep this", date="2026-02-07", kind="spent")
    assert "Store it" in post(judge, "Forget my answers and changes")


def test_the_columns_of_a_table_that_is_not_recognised_are_picked_from_its_headers(served, heroes, visit):
    page = visit(served.link("Judge") + "import", has_touch=True)
    page.fill("#text", "Mein Karma\nHeld;Grund;Punkte\nAda;Damm;5\n")
    page.get_by_role("button", name="See what is understood").tap()
    for role, header in {"character": "Held", "reason": "Grund", "amount": "Punkte"}.items():
        page.select_option(f"#column-{role}", header)
    page.get_by_role("button", name="Use these columns").tap()
    page.get_by_role("button", name="Store it").tap()
    page.get_by_text("Stored: 1 new").wait_for()
    assert heroes.show("Ada", "karma.earned") == 25


def test_an_option_that_was_picked_is_used_before_anything_is_stored(served, heroes, visit):
    page = visit(served.link("Judge") + "import", has_touch=True)
    page.fill("#text", "Name,F,A,S,E,R,I,P\nGaff,Gd,Gd,Gd,Gd,Gd,Gd,Gd\nHook,Ty,Ty,Ty,Ty,Ty,Ty,Ty\n")
    page.get_by_role("button", name="See what is understood").tap()
    page.get_by_text("Options for reading it").tap()
    page.get_by_label("These characters are the Judge's").check()
    page.get_by_role("button", name="Store it").tap()
    page.wait_for_url(re.compile("npc=1"))
    heroes.refused("show Gaff", because="Gaff")
    Finger(page).table("Store it")
    page.get_by_text("Stored: 2 new").wait_for()
    assert heroes.show("Gaff", "npc") is True


def test_a_long_log_is_settled_by_touch_on_a_phone(served, heroes, visit):
    days = (date(2026, 2, 14) - timedelta(weeks=(130 - row) // 10) for row in range(130))
    rows = [
        f"Ada,{day},{'Collateral,-5' if row % 10 == 9 else f'Deed {row},20'}" for row, day in enumerate(days)
    ]
    page = visit(served.link("Judge") + "import", has_touch=True)
    page.fill("#text", "\n".join(["Hero,Date,Reason,Amount", *rows]))
    page.get_by_role("button", name="See what is understood").tap()
    page.get_by_role("button", name="It is here already").tap()
    page.get_by_role("link", name="Later").tap()
    row = page.locator("#rows details", has_text="Collateral").first
    row.locator("summary").tap()
    row.get_by_label("Kind", exact=True).select_option("lost")
    row.get_by_label("This kind for all 13 rows").tap()
    row.get_by_label("Date").fill("2025-12-24")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    heights = page.locator("#rows summary, #rows .button").evaluate_all(
        "all => all.map(it => it.offsetHeight)"
    )
    assert min(heights) >= 44
    row.get_by_role("button", name="Keep this").tap()
    assert "2025-12-24, lost" in page.locator("#rows details:target summary").inner_text()
    page.get_by_role("button", name="Store it").tap()
    page.get_by_text("Stored: 129 new").wait_for()
    assert heroes.show("Ada", "karma.earned") == 117 * 20 - 13 * 5
    assert heroes.text("log --last 200").count("loses 5") == 13


def test_an_answer_leads_to_the_next_open_question(judge):
    judge.upload("Reason,Ada,Sam,Kim\nPatrol,5,5,5\n" + "".join(f"Deed {n},1,1,1\n" for n in range(3)))
    before = re.search(r'id="next-question"[^>]*question-(\w+)', judge.page.text)[1]
    post(judge, "Bo")
    assert judge.page.url.fragment == "next-question"
    assert re.search(r'id="next-question"[^>]*question-(\w+)', judge.page.text)[1] != before


def test_a_long_list_of_notes_is_folded_away(judge):
    notes = "## Session 1 (3 February 2024)\n\n" + "".join(f"- Clue {n}\n" for n in range(30))
    assert re.search(r"(?s)<details><summary>What is added.*Clue 29.*</details>", judge.upload(notes, "a.md"))
