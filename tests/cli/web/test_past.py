"""The past comes in by touch, and the pages show it by when it happened."""

import pytest

from tests.cli.web.serving import serving
from tests.cli.web.test_judges_pages import Judge
from tests.ledger.importers.test_past_sessions import PLAIN, copy_in, log
from tests.ledger.importers.test_session_notes import NOTES


@pytest.fixture
def judge(table, tmp_path):
    table.script(f"init Test --set imports.sessions=false\ncharacter add Kit {PLAIN}")
    with serving(table.path, tmp_path / "links.json") as served:
        yield Judge(served)


def test_notes_are_previewed_and_stored_once(judge, table):
    assert "Tam promised the keeper" in judge.upload(NOTES, "notes.md")
    judge.press("Let the players read them")
    judge.press("Store it")
    assert "The Toll" in judge.go("sessions") and "a new rope" in judge.go("session?number=1")
    assert "nothing to store" in judge.upload(NOTES, "notes.md")
    judge.upload(NOTES.replace("The Toll", "The Bridge"), "notes.md")
    judge.press("Let the players read them")
    judge.press("Store it")
    table.plays('recap --session 1 => "title=The Bridge" story.#=3')


def test_notes_are_not_stored_until_the_judge_says_who_may_read_them(judge, table):
    table("rules set imports.sessions=true")
    assert "Store it" not in judge.upload(NOTES, "notes.md")
    judge.press("Keep them secret")
    judge.press("Store it")
    assert "a new rope" in table.text("log")
    assert "a new rope" not in table.text("log --players") + table.text("recap --session 1")


def test_adopting_the_rule_asks_about_a_number_that_was_played(judge, table):
    copy_in(table, ("Session", "Date"))
    table("session start --date 2022-01-01")
    assert "become session 9?" in judge.go(
        "house-rules", "POST", data={"imports.sessions": "true", "_topic": "general"}
    )
    answer = judge.fields("Yes, they are different sessions") | {"_sessions": "apart"}
    assert "Saved" in judge.go("house-rules", "POST", data=answer)
    table.plays("recap => session=9 open=true")


def test_the_sessions_stand_in_the_order_of_play(judge, table):
    table.script(
        "session start --number 9 --date 2022-01-09\nsession end\nsession start --number 7\nsession end"
    )
    table.text("import - --character Kit", log([1, 2], ("Session",)))
    rack = judge.go("sessions")
    places = [rack.index(f"session?number={number}") for number in (9, 7, 2, 1)]
    assert places == sorted(places) and "Date unknown" in rack
    assert "session?number=7" in judge.go("session?number=2")


PAGES = (
    "",
    "replay",
    "replay?name=Kit",
    "sheet?name=Kit",
    "statement?name=Kit",
    "chart?name=Kit",
    "history?name=Kit",
)
MORE = (
    "why?name=Kit&path=karma.earned",
    "log",
    "sessions",
    "session?number=2",
    "standings",
    "stats",
    "audit",
    "briefing",
)


def test_every_page_opens_at_a_past_session_with_the_karma_of_then(judge, table):
    table.text("import - --character Kit", log(range(1, 13)))
    table.script("session start\naward Kit 1 tonight")
    for address in (*PAGES, *MORE):
        page = judge.go(f"{address}{'&' if '?' in address else '?'}at=session:11")
        assert judge.page.status_code == 200 and "the end of session 11" in page, address
        assert ">780<" not in page and "deed 12" not in page, address
    assert "660" in judge.go("replay?at=session:11") and 'value="session:12"' in judge.page.text


def test_a_site_and_a_pocket_sheet_have_the_past_sessions(judge, table, tmp_path):
    table.text("import - --answer public", NOTES)
    table(f"export --format html -o {tmp_path / 'site'}")
    assert any("a new rope" in page.read_text() for page in (tmp_path / "site").glob("session*.html"))
    assert "Ash Ford" in table.text("export --format pocket --character Kit")
