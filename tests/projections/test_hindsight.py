"""Reports tell what came later: settled rolls, corrections and strikes."""

import pytest

from ledger.campaign import Campaign
from ledger.store import mapper
from projections.revisions import revised
from projections.view import View

STATS = {"faserip": '--stats "Ty Ty Ty Ty Ty Ty Ty"', "gurps": "", "storypath": ""}


EARNED = {"faserip": "karma.earned", "gurps": "points", "storypath": "xp"}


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


def numbers(rows):
    return [it["entry"] for it in rows]


def test_a_strike_and_what_it_struck_name_each_other(evening):
    evening("award Ada 1 other")
    reply = evening.text("revert 5")
    assert "Ada gains 500" in reply and "Bo gains 500" in reply
    assert "[struck by #7]" in evening.text("entry 5")
    evening.plays("""
        entry 5 => struck=true struck_by=7
        entry 7 => strikes=[5] struck_by=null
        undo
        entry 5 => struck=false struck_by=null
        entry 8 => strikes=[7] restores=[5]
        entry 5 --as-of 7 => struck_by=7
    """)


def test_a_correction_and_what_it_corrects_name_each_other(evening):
    evening("correct 5 --amount 50 --for Bo")
    evening.plays("entry 5 => corrected_by=[6]\nentry 6 => corrects=[5]")
    path = EARNED[evening("status")["system"]]
    for line in ("log", "statement Bo", f"why Bo {path}", "replay"):
        assert "[corrected by #6]" in evening.text(line), line
    assert "corrected" not in evening.text("statement Ada")


def test_players_do_not_learn_what_a_secret_entry_corrects(evening):
    evening("correct 5 --amount 50 --secret")
    evening.plays("entry 5 --players => corrected_by=[]\nentry 6 --players => corrects=[]")


def test_each_heros_reports_keep_a_trace_of_a_reverted_award(evening):
    evening.script("award Ada 1 other\nrevert 5\naward Ada 2 slip\nundo")
    assert numbers(evening("log --character Bo --all")["entries"]) == [3, 5, 7]
    assert numbers(evening("log --character Bo --all --last 2")["entries"]) == [5, 7]
    assert numbers(evening("log --character Bo --all --session 1")["entries"]) == [5, 7]
    assert numbers(evening("log --character Bo")["entries"]) == [3]
    path = EARNED[evening("status")["system"]]
    for line in ("statement Bo", f"why Bo {path}"):
        assert [(it["entry"], it["struck_by"]) for it in evening(line)["struck"]] == [(5, 7)]
        assert "[struck by #7]" in evening.text(line)
    assert 5 not in numbers(evening("statement Bo")["lines"])


def test_revisions_are_found_through_the_index_without_reading_the_log(heroes, monkeypatch):
    notes = "note filler\n" * 300
    heroes.script(f"award Ada 9 x\naward Bo 9 x\n{notes}revert 4\ncorrect 5 --amount 3\n{notes}")
    with Campaign.open(heroes.path) as campaign:
        view = View.of(campaign)
        decoded = []
        decode = mapper.decode
        monkeypatch.setattr(mapper, "decode", lambda *given: decoded.append(given[1]) or decode(*given))
        assert revised(view, 4)["struck_by"] == 306
        assert revised(view, 5)["corrected_by"] == [307]
    assert {number for number in decoded if number <= 512} == {307}


def test_a_stunt_gives_the_cost_of_all_its_attempts_when_only_some_are_listed(heroes):
    heroes.script("""
        award Ada 1000 x
        stunt add Ada Loop --power Flight
        stunt try Ada Loop -k ask -d 70
        pay Ada --to red
        stunt try Ada Loop -d 5
    """)
    assert heroes("stunt list Ada --last 1")["stunts"][0]["total_cost"] == 225
    assert "2, costing 225 Karma" in heroes.text("stunt list Ada --last 1")
