"""Reports tell what came later: settled rolls, corrections and strikes."""

import pytest

STATS = {"faserip": '--stats "Ty Ty Ty Ty Ty Ty Ty"', "gurps": "", "storypath": ""}


@pytest.fixture(params=STATS)
def evening(request, table):
    """In each system, entry 5 gives Ada and Bo 500 each, in session 1."""
    table.script(f"""
        init Test --system {request.param} --seed 1
        character add Ada {STATS[request.param]}
        character add Bo {STATS[request.param]}
        session start --date 2026-03-01
        award party 500 dam
    """)
    return table


def story(table, options=""):
    return [moment["text"] for moment in table(f"recap {options}")["story"]]


def flows(table, options=""):
    return {it["name"]: (it["gained"], it["spent"], it["lost"]) for it in table(f"recap {options}")["totals"]}


def test_the_recap_tells_an_award_as_corrected(evening):
    evening("correct 5 --amount 50 --for Bo")
    ada, bo = story(evening)
    assert ada.startswith("Ada gains 500 ") and ada.endswith(": dam")
    assert bo.startswith("Bo gains 50 ") and bo.endswith(": dam [corrected by #6]")
    assert flows(evening) == {"Ada": (500, 0, 0), "Bo": (50, 0, 0)}
    evening("undo")
    assert flows(evening)["Bo"] == (500, 0, 0)


def test_a_late_correction_and_its_debt_count_in_the_session_of_the_award(evening):
    evening.script(
        "spend Bo 480 toys\nsession end\nsession start\ncorrect 5 --amount 50 --for Bo\naward Bo 70 x"
    )
    assert flows(evening, "--session 1")["Bo"] == (50, 480, 0)
    assert flows(evening) == {"Bo": (70, 0, 0)}
    assert story(evening)[0] == "Bo's award in #5 is corrected from 500 to 50"
    assert flows(evening, "--as-of session:1")["Bo"] == (500, 480, 0)


def test_the_recap_tells_a_loss_as_corrected(heroes):
    heroes.script("session start\npenalize Ada 30 crane\ncorrect 5 --amount 4")
    assert story(heroes) == ["Ada loses 4 Karma: crane [corrected by #6]"]
    assert flows(heroes) == {"Ada": (0, 0, 4)}


def test_the_recap_tells_an_open_roll_as_it_was_settled(heroes):
    heroes.script("award Ada 99 x\nsession start\nroll Ada agility --karma ask -d 70\npay Ada --to red")
    (best,) = heroes("recap")["highlights"]["The dice"]
    assert best["text"].endswith("RED, success")
