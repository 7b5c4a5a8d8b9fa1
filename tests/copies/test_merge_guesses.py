"""What only looks like two changes is asked about, and what is plainly two is not."""

import json

import pytest

from tests.copies.campaigns import PLAIN, check_sound
from tests.copies.pairs import asked, both_ways, copy_of, earned, here, take, there
from tests.copies.test_merge_questions import pair

__all__ = ["here", "there"]

either_way = pytest.mark.parametrize("reverse", [False, True])


def options(into, other, given=""):
    questions = json.loads(into.call(f"merge {other.path} {given} --dry-run --json").out)["questions"]
    return {option["key"]: option["label"] for option in questions[-1]["options"]}


def edit(what):
    return f"character edit Ada {what} --note paper"


@either_way
@pytest.mark.parametrize("answer", ["once", "both"])
@pytest.mark.parametrize(
    ("system", "moved", "stated", "path", "once", "both"),
    [
        ("faserip", "spend Ada 150 bribe", edit("--earned 750"), "karma.earned", 750, 600),
        ("faserip", "award Ada 5 cat\naward Ada 40 dam", edit("--earned 940"), "karma.earned", 945, 985),
        ("faserip", "award Ada 5 cat\naward Ada 40 dam", edit("--earned 945"), "karma.earned", 945, 990),
        ("faserip", "award Ada 40 dam", f"award Ada 7 cat\n{edit('--earned 940')}", "karma.earned", 940, 980),
        ("faserip", "damage Ada 5", edit("--health 19"), "health", 19, 14),
        ("gurps", edit("--iq 11"), edit("--will 11"), "attributes.Will", 11, 12),
        ("gurps", "advance Ada ST --to 11 --price 10", edit("--hp 11"), "max_hp", 11, 12),
    ],
)
def test_a_stated_figure_that_may_be_the_others_play_is_asked(
    system, moved, stated, path, once, both, answer, reverse, tmp_path
):
    copies = pair(tmp_path, system)
    copies[0].script(moved)
    copies[1].script(stated)
    into, other = copies[::-1] if reverse else copies
    [(ours, theirs)] = asked(into, other)
    assert [words.partition(", ")[0] for words in (ours, theirs)] == [
        str(table.show("Ada", path)) for table in (into, other)
    ]
    labels = options(into, other)
    assert labels["once"].endswith(f"gives {once}") and labels["both"].endswith(f"gives {both}")
    take(into, other, f"--answer {answer}")
    assert take(other, into)["questions"] == take(into, other)["questions"] == []
    assert into.show("Ada", path) == other.show("Ada", path) == {"once": once, "both": both}[answer]


def test_an_edit_that_stood_for_a_payment_leaves_enough_to_pay_it(here, there, tmp_path):
    here(edit("--earned 10"))
    there("spend Ada 90 bribe")
    both_ways(here, there, "--answer once")
    assert earned(here, "Ada") == [10]
    check_sound(here, tmp_path / "sound")


@either_way
@pytest.mark.parametrize(
    ("opening", "answer", "karma"), [(30, "once", 30), (30, "both", 60), (70, "opening", 70), (70, "log", 30)]
)
def test_an_opening_balance_against_a_history_is_asked(
    here, there, opening, answer, karma, reverse, tmp_path
):
    (log := tmp_path / "cy.csv").write_text("Date,Reason,Amount\n2026-03-14,Dam,50\n2026-03-21,Bribe,-20\n")
    here(f"character add Cy {PLAIN} --earned {opening}")
    there(f"character add Cy {PLAIN}")
    there(f"import {log} --character Cy")
    into, other = (there, here) if reverse else (here, there)
    answer = {"opening": ("here", "there")[reverse], "log": ("there", "here")[reverse]}.get(answer, answer)
    [same] = json.loads(into.call(f"merge {other.path} --dry-run --json").out)["questions"][:1]
    take(into, other, f"--answer {same['id']}=once --answer {answer}")
    assert take(other, into)["questions"] == []
    assert earned(here, "Cy") == earned(there, "Cy") == [karma]


def test_two_edits_of_a_balance_show_the_sheets_and_what_each_answer_gives(here, there):
    here.script(f"award Ada 10 cat\n{edit('--earned 90')}")
    there(edit("--earned 90"))
    assert asked(here, there) == [("90", "90")]
    assert [label.split()[-1] for label in options(here, there).values()] == ["90", "100", "80"]


@either_way
@pytest.mark.parametrize(("answer", "karma"), [("once", 10), ("both", 20)])
@pytest.mark.parametrize("ours", ["award Bo 10 dam --by Jo", "award party 10 dam"])
def test_opposite_answers_about_a_double_are_asked_again(here, there, ours, answer, karma, reverse, tmp_path):
    third = copy_of(here, tmp_path / "third.karma")
    third("note third")
    here(ours)
    there("award Bo 10 dam")
    old = copy_of(here, tmp_path / "old.karma")
    take(here, there, "--answer once")
    take(there, old, "--answer both")
    into, other = (there, here) if reverse else (here, there)
    assert len(asked(into, other)) == 1
    both_ways(into, other, f"--answer {answer}")
    take(third, there)
    assert earned(here, "Bo") == earned(third, "Bo") == [karma]
    check_sound(there, tmp_path / "sound")
    here("revert 5")
    both_ways(here, there)
    assert earned(here, "Bo") == [karma - 10]


@pytest.mark.parametrize("reason", ["saved dam", "Saving the dam", "svaed the dam", "the dam"])
def test_an_award_for_nearly_the_same_reason_is_asked(here, there, reason):
    here('award party 100 "saved the dam"')
    there(f'award Bo 100 "{reason}"')
    assert asked(here, there)
    both_ways(here, there, "--answer once")
    assert earned(here, "Ada", "Bo") == [200, 100]


@pytest.mark.parametrize(("answers", "karma"), [("once here", 100), ("once there", 120), ("both", 220)])
@pytest.mark.parametrize("who", ["Bo", "party"])
def test_either_amount_for_one_reason_may_be_kept(here, there, who, answers, karma, tmp_path):
    here(f"award {who} 100 dam")
    there.script(f"note apart\naward {who} 120 dam")
    assert asked(here, there, "--answer once")[0] == ("100", "120")
    both_ways(here, there, " ".join(f"--answer {answer}" for answer in answers.split()))
    assert earned(here, "Bo") == [karma]
    check_sound(there, tmp_path / "sound")


@pytest.mark.parametrize(
    "theirs",
    ['award Bo 100 "saved the cat"', 'session start --date 2020-01-01\naward Bo 120 "saved the dam"'],
)
def test_awards_that_are_plainly_two_are_not_asked(here, there, theirs):
    here('award Bo 100 "saved the dam"')
    there.script(theirs)
    assert both_ways(here, there)["questions"] == []


@pytest.mark.parametrize(("ours", "theirs"), [("won round 1", "won round 2"), ("train", "rain")])
def test_nor_are_reasons_that_differ_in_a_number_or_a_short_word(here, there, ours, theirs):
    here(f'award Bo 100 "{ours}"')
    there(f'award Bo 100 "{theirs}"')
    assert both_ways(here, there)["questions"] == []


def test_an_exact_double_goes_before_a_near_one(here, there):
    here("award Bo 100 dam")
    there.script("award Bo 120 dam\naward Bo 100 dam --by Jo")
    both_ways(here, there, "--answer once")
    assert earned(here, "Bo") == [220]


def test_for_different_evenings_it_is_suggested_that_both_count(here, there):
    here.script("session start --date 2026-12-01\naward Bo 20 play")
    there.script("session start --date 2026-12-08\naward Bo 20 play")
    assert list(options(here, there)) == ["both", "once"]


@either_way
@pytest.mark.parametrize(("ours", "theirs"), [((7, 8), (8,)), ((7,), (8,)), ((8,), (7, 9)), ((8,), (8,))])
def test_a_trait_that_both_raised_is_paid_for_once(ours, theirs, reverse, tmp_path):
    copies = pair(tmp_path, "faserip")
    alone = copy_of(copies[0], tmp_path / "alone.karma")
    alone(f"advance Ada strength --to {max(*ours, *theirs)}")
    copies[0]("note apart")
    for table, steps in zip(copies, (ours, theirs), strict=True):
        table.script("\n".join(f"advance Ada strength --to {step}" for step in steps))
    both_ways(*(copies[::-1] if reverse else copies))
    for path in ("karma.earned", "abilities.strength.number"):
        assert copies[0].show("Ada", path) == alone.show("Ada", path)


@either_way
@pytest.mark.parametrize(
    ("system", "bought", "stated"),
    [
        ("faserip", "advance Ada strength --to 8", '--stats "6 6 20 6 6 6 6"'),
        ("gurps", "advance Ada ST --to 11 --price 10", "--st 14"),
        ("storypath", "advance Ada Might --to 3 --price 10", "--trait Might=5"),
    ],
)
def test_a_purchase_that_an_edit_replaces_is_given_back(system, bought, stated, reverse, tmp_path):
    buyer, editor = pair(tmp_path, system)
    buyer(bought)
    editor(edit(stated))
    before = editor("status")["characters"]
    both_ways(*((editor, buyer, "--answer here") if reverse else (buyer, editor, "--answer there")))
    assert buyer("status")["characters"] == before
    check_sound(buyer, tmp_path / "sound")


def test_a_correction_is_shown_against_the_amount_as_it_was(here, there):
    here("note apart")
    there("correct 4 --amount 10")
    assert [(line["before"], line["after"]) for line in take(here, there)["restated"]] == [("100", "10")]


def test_answers_are_no_part_of_the_story(here, there):
    here.script("session start\naward Bo 10 dam --by Jo")
    there.script("session start\naward Bo 10 dam")
    report = here.text(f"merge {there.path} --answer once")
    assert "1 answer" in report and "0 entries" not in report
    assert "A merge asked" in here.text("log")
    for line in ("recap", "briefing", "dossier Bo"):
        assert "A merge asked" not in here.text(line)
