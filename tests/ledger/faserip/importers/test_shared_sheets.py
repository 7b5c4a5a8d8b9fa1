"""A spreadsheet as a table really keeps it, beside a roster that has each hero's present Karma."""

import pytest

ROSTER = """Name,F,A,S,E,R,I,P,Current Karma
Ada,Ex,Rm,Gd,Ex,Ty,Gd,Ex,136
Dr. Bo,Ex,Rm,Gd,Ex,Ty,Gd,Ex,96
"""
SHEET = """Date,Session,What happened,Ada,Dr Bo
,,Starting Karma,36,36
2024-02-03,1,Refloated the ferry,70,70
,,Missed work,-10,
,,Spent on rolls,,-15
2024-02-10,2,Held the gate,45,absent
,,Bribed a guard,-5,N/A
2024-02-17,3,Patrol,,10
,,Let the thief escape,,-5
,,TOTAL,136,96
"""
BOTH_RULES = pytest.mark.parametrize("rules", ["", "--rules classic"])


@pytest.fixture
def group(table, saved):
    def begin(rules=""):
        table.script(f"init Test {rules}\nimport {saved(ROSTER, 'roster')}")

    return begin


def earned(table):
    return [table.show(name, "karma.earned") for name in ("Ada", "Dr")]


def whens(answer, name="Ada"):
    return [(it["day"], it["session"]) for it in answer["files"][0]["lines"] if it["name"] == name]


@BOTH_RULES
def test_a_sheet_that_adds_up_to_the_roster_comes_in_with_no_question(table, group, saved, rules):
    group(rules)
    table(f"import {saved(SHEET)}")
    assert earned(table) == [136, 96]
    assert "105 Karma earned and 5 spent, in 2 sessions" in table.text("show Ada")
    assert "75 Karma earned and 15 spent, in 2 sessions" in table.text("show Dr")
    assert table(f"import {saved(SHEET)}")["entry"] is None


def test_a_row_with_no_date_belongs_to_the_evening_above_and_the_guesses_are_shown(table, group, saved):
    group()
    text = table.text(f"import {saved(SHEET)} --dry-run")
    assert "belongs to the evening above" in text
    assert 'and not a loss: "Bribed a guard".' in text
    first, second = ("2024-02-03", 1), ("2024-02-10", 2)
    assert whens(table(f"import {saved(SHEET)}")) == [("", None), first, first, second, second]
    assert "Missed work" in table.text("recap --session 1")


@pytest.mark.parametrize("days", [["03", "10", "", ""], ["03", "03", "", "10", "10"]])
def test_a_blank_date_stays_unknown_where_it_is_no_habit(heroes, saved, days):
    dates = [day and f"2024-02-{day}" for day in days]
    log = "Date,Reason,Amount\n" + "".join(f"{date},Patrol,5\n" for date in dates)
    assert [day for day, _ in whens(heroes(f"import {saved(log)} --character Ada"))] == dates


@BOTH_RULES
@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("gate,45", "gate,45 or so"),
        ("guard,-5", "guard,five"),
        ("gate,45", "gate,54"),
        ("2024-02-17", ",,Written twice,20,\n2024-02-17"),
    ],
)
def test_mending_a_row_that_the_roster_had_counted_changes_no_karma(table, group, saved, rules, right, wrong):
    group(rules)
    table(f"import {saved(SHEET.replace(right, wrong))} --skip-bad --answer sheet")
    table(f"import {saved(SHEET)} --answer drop")
    assert earned(table) == [136, 96]
    assert "105 Karma earned and 5 spent" in table.text("show Ada")


@pytest.mark.parametrize(("answer", "left"), [("sheet", 136), ("both", 156)])
def test_an_old_row_that_explains_only_some_of_the_roster_is_asked_about(table, group, saved, answer, left):
    group()
    short = SHEET.replace("gate,45", "gate,5")
    table(f"import {saved(short)} --answer sheet")
    longer = saved(short.replace("2024-02-17", ",,Fed the cat,20,\n2024-02-17"))
    table.refused(f"import {longer}", because="changed by +20")
    table(f"import {longer} --answer {answer}")
    assert earned(table) == [left, 96]
    assert table(f"import {longer}")["entry"] is None


def test_a_column_under_another_name_is_given_to_a_hero_who_has_none(table, group, saved):
    group()
    path = saved(SHEET.replace("Dr Bo", "Sam"))
    (doubt,) = table(f"import {path} --skip-bad --dry-run")["files"][0]["doubts"]
    ((answer, name),) = doubt["choices"].items()
    assert name == "Dr. Bo"
    table(f"import {path} --answer {doubt['id']}={answer}")
    assert "75 Karma earned" in table.text("show Dr")


def test_a_question_that_two_files_raise_is_put_once(table, group, saved):
    group()
    table.script("session start\nsession end")
    notes = saved("## Session 1 (3 February 2024)\n\nThe ferry sank.\n", "notes.md")
    table.refused(f"import {saved(SHEET)} {notes}", because="has 1 question")


@pytest.mark.parametrize("start", [b"%PDF-1.4\n", b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff\xe0"])
def test_a_pdf_or_a_picture_is_not_taken_for_text_in_another_alphabet(empty, saved, start):
    empty.refused(f"import {saved(start + bytes(range(256)))}", because="a PDF or a picture")


def test_a_hero_whom_the_roster_calls_retired_has_a_past_and_is_not_in_the_party(table, saved):
    roster = (
        ROSTER.replace("Karma\n", "Karma,Status\n").replace("136", "136,active").replace("96", "96,Retired")
    )
    table.script(f"init Test\nimport {saved(roster, 'roster')} {saved(SHEET)}\naward party 10 Patrol")
    assert earned(table) == [146, 96]
    assert "75 Karma earned and 15 spent, in 2 sessions" in table.text("show Dr")
    assert table(f"import {saved(roster, 'roster')} {saved(SHEET)}")["entry"] is None


def test_a_column_under_a_players_name_is_guessed_to_be_for_their_only_hero(table, group, saved):
    group()
    table.script("character edit Ada --player Sam --note x\ncharacter edit Dr --player Kim --note x")
    path = saved(SHEET.replace("Ada,Dr Bo", "Sam,kim"))
    assert "guessed to be for Ada, whom Sam plays" in table.text(f"import {path}")
    assert "75 Karma earned" in table.text("show Dr")
    table("character add Cy --like Ada --player Kim")
    table.refused(f"import {path}", because='column "kim"')
