from collections import Counter

import pytest

from projections.stats.fairness import chi_square_tail, fairness


@pytest.mark.parametrize(
    ("statistic", "freedom", "p"),
    [(3.841, 1, 0.05), (5.991, 2, 0.05), (15.086, 5, 0.01), (16.919, 9, 0.05), (36.191, 19, 0.01), (0, 9, 1)],
)
def test_the_chi_square_tail_matches_the_printed_tables(statistic, freedom, p):
    assert chi_square_tail(statistic, freedom) == pytest.approx(p, abs=1e-4)


@pytest.mark.parametrize("sides", [2, 6, 25, 100, 1000])
def test_a_die_that_shows_every_face_equally_looks_fair(sides):
    test = fairness(Counter(dict.fromkeys(range(1, sides + 1), 10)), sides)
    assert (test["chi_square"], test["verdict"]) == (0, "looks fair")


def test_rolled_and_entered_dice_are_tested_apart(heroes):
    heroes.script("roll Ada A\n" * 60 + "roll Bo A -d 97\n" * 49)
    verdicts = {it["source"]: it["verdict"] for it in heroes("stats")["dice"]}
    assert verdicts == {"rolled": "looks fair", "entered": "too few to tell"}
    heroes("roll Bo A -d 98")
    heroes.plays("stats Bo => dice.#=1 dice.0.source=entered dice.0.verdict=uneven dice.0.count=50")


def test_colors_are_those_of_the_bare_die_against_the_odds_of_its_day(heroes):
    heroes.script("""
        roll Ada agility -d 30 -k 10
        roll Ada agility -d 100
        undo
        rules set ranks.remarkable.green=11
        roll Ada agility -d 30
    """)
    (ada,) = heroes("stats")["results"]
    assert ada["seen"] == {"white": 1, "green": 1, "yellow": 0, "red": 0}
    assert ada["expected"]["white"] == pytest.approx(0.35 + 0.10)
    assert sum(ada["expected"].values()) == pytest.approx(2)


def test_an_open_roll_counts_once(heroes):
    heroes.script("roll Ada agility -k ask --need yellow -d 40\npay Ada")
    heroes.plays("stats Ada => results.0.rolls=1 results.0.seen.green=1 uses.roll=26")


def test_karma_is_told_by_source_and_use_and_over_time(heroes):
    heroes.script("award Ada 1000000 dam\nbank Ada 50\ndefeat Ada\naward Bo 1 tip")
    report = heroes("stats Ada")
    assert (report["sources"], report["uses"]) == ({"award": 1000000, "starting": 36}, {"defeat": 25})
    assert report["balances"] == {"Ada": [0, 36, 36, 1000036, 1000036, 1000011, 1000011]}
    heroes.script("turn\n" * 130)
    chart = [line for line in heroes.text("stats").splitlines() if set(line) & set("┤│└")]
    assert len(chart) == 8
    assert max(map(len, chart)) <= 80


def test_an_empty_campaign_has_statistics(table):
    table("init Empty")
    assert "No dice" in table.text("stats")
    assert "No findings" in table.text("audit")
