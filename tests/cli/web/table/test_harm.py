"""Protection, gear and Popularity by touch."""

import pytest

from tests.cli.web.table.test_editing import editing, row, sent
from tests.cli.web.table.touching import CAMPAIGN, in_view

CLASSIC = CAMPAIGN.replace("--seed 7", "--seed 7 --rules classic")


def test_the_sheets_form_gives_a_protection_and_takes_it_away(finger, table):
    judge = finger()
    form = editing(judge)
    judge.unfold()
    judge.write("The power or gear that protects", "Bolt")
    judge.choose("Against", "energy")
    sent(judge, table)
    assert table.show("Ada", "protections") == {"Bolt": {"number": 20, "against": ["energy"]}}
    table("character edit Ada --protection Flight=fire,cold --note x")
    form = editing(judge)
    assert row(form, "fire, cold").is_visible()
    form.locator("#field-protection").get_by_label("Remove Bolt").check()
    sent(judge, table)
    assert list(table.show("Ada", "protections")) == ["Flight"]


def test_damage_of_a_kind_takes_one_tap_more(finger, table):
    table("character edit Ada --protection Bolt=fire --note x")
    judge = finger()
    judge.table("Ada: Health")
    judge.pick("Fire")
    judge.digits("25")
    judge.tap("Damage")
    assert (judge.taps, table.show("Ada", "health")) == (3, 75)


def test_a_player_asks_for_gear_and_one_tap_rolls_for_it(finger, table):
    table("character edit Ada --resources Rm --note x")
    ada = finger("Ada")
    ada.table("Buy gear")
    assert not ada.page.locator("#step").get_by_label("Price").count()
    ada.write("What", "Van")
    ada.page.locator("#step").get_by_label("Resources", exact=True).fill("Good")
    ada.tap("Ask the Judge", "#step")
    judge = finger()
    judge.tap("Approve", "body")
    assert judge.taps == 1
    assert "Ada tries to buy Van, which costs Good Resources" in table.text("log --last 1")


@pytest.mark.parametrize("campaign", [CLASSIC], ids=["classic"])
def test_a_victorys_popularity_takes_one_tap_more(finger, table):
    judge = finger()
    judge.table("Victory")
    judge.tap("Siren")
    assert in_view(judge.page.get_by_role("button", name="+2 Popularity"))
    judge.tap("+2 Popularity")
    assert (judge.taps, table.show("Ada", "popularity"), table.show("Bo", "popularity")) == (3, 2, 2)
