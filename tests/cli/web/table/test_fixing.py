"""Fix this offers only what will work, and names what stands in the way."""

import pytest

from cli.application.controls import fixes
from tests.cli.web.table.test_editing import GURPS, STORYPATH
from tests.cli.web.table.touching import CAMPAIGN, last

GAMES = pytest.mark.parametrize(
    "campaign", [CAMPAIGN, GURPS, STORYPATH], ids=["faserip", "gurps", "storypath"]
)


def fixing(finger, number):
    finger.touch(finger.page.locator("#latest").get_by_role("link", name=f"#{number}", exact=True).first)
    finger.page.wait_for_load_state()
    return finger.page.locator("#mend")


def offered(card):
    return card.locator("button.key").all_inner_texts()


@GAMES
def test_a_mistyped_spend_is_corrected_in_two_taps(finger, table):
    table("award Ada 100 heist")
    slip = table("spend Ada 90 taxi")["entry"]
    judge = finger()
    judge.touch(judge.page.get_by_role("link", name=f"Fix this, entry {slip}"))
    judge.page.wait_for_load_state()
    judge.digits("9", "main")
    judge.table("Correct")
    assert (judge.taps, table.show("Ada", "lifetime.spent")) == (2, 9)


@GAMES
def test_an_entry_is_struck_with_what_rests_on_it_and_brought_back(finger, table, expect):
    joined = table(f"character add Cy {'--stats 6,6,6,6,6,6,6' * (table('status')['system'] == 'faserip')}")[
        "entry"
    ]
    award = table("award Cy 5 heist")["entry"]
    table("award Ada 5 apart")
    judge = finger()
    card = fixing(judge, joined)
    expect(card.get_by_role("heading")).to_have_text("Fix this")
    assert card.locator("a.number").all_inner_texts() == [f"#{award}"]
    assert offered(card) == ["Strike it and 1 later entry", "Make it secret"]
    judge.table("Strike it and")
    assert (judge.taps, sorted(last(table)["strikes"])) == (2, [joined, award])
    judge.table("Bring it back, with 1 other entry")
    assert table.show("Cy", "lifetime.earned") == 5


def test_an_undone_entry_is_brought_back_after_play_has_gone_on(finger, table):
    table.script("undo\nnote later")
    judge = finger()
    judge.page.goto(judge.page.url + "entry?number=12")
    judge.table("Bring it back")
    assert table.show("Ada", "karma.earned") == 1530


def test_reword_opens_on_the_present_words(finger, table, expect):
    judge = finger()
    fixing(judge, 12)
    judge.table("Reword")
    expect(judge.page.get_by_label("New words")).to_have_value("saved the ferry")
    judge.write("New words", "saved the barge")
    judge.tap("Reword", "#step")
    assert last(table)["command"]["text"] == "saved the barge"


def test_the_strike_of_an_entry_far_back_is_tried_on_request(finger, table, monkeypatch):
    monkeypatch.setattr(fixes, "TRIED_AT_ONCE", 0)
    table("note later")
    judge = finger()
    card = fixing(judge, 12)
    assert offered(card) == ["Correct", "Reword", "Make it secret"]
    judge.touch(card.get_by_role("link", name="See if it can be struck"))
    judge.table("Strike")
    assert table.show("Ada", "karma.earned") == 1500
