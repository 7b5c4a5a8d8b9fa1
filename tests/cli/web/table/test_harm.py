"""Protection, gear and Popularity by touch."""

import re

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


@pytest.mark.parametrize(
    ("die", "ending"), [(1, "(resources Good), but the roll failed"), (99, "(resources Good)")]
)
def test_the_answer_to_a_request_says_if_its_roll_failed(finger, table, die, ending):
    table("character edit Ada --resources Rm --note x")
    ada = finger("Ada")
    ada.table("Buy gear")
    ada.write("What", "Van")
    ada.page.locator("#step").get_by_label("Resources", exact=True).fill("Good")
    ada.tap("Ask the Judge", "#step")
    table(f"approve {table('status')['entries']} --dice {die}")
    assert ada.page.locator("#waiting p", has_text="The Judge approved").inner_text().endswith(ending)


def test_three_dying_foes_leave_a_request_in_view(finger, table):
    table("character add Bot --minion --count 3 --like Siren")
    table("damage Bot 5 --kill --dice 1,1,1")
    ada = finger("Ada")
    ada.table("Buy gear")
    ada.write("What", "Rope")
    ada.page.locator("#step").get_by_label("Resources", exact=True).fill("Poor")
    ada.tap("Ask the Judge", "#step")
    waiting = finger().page.locator("#waiting")
    buttons = waiting.get_by_role("button", name=re.compile("^(Aid|Approve)")).all()
    assert [in_view(button) for button in buttons] == [True] * 4


@pytest.mark.parametrize(
    ("sheet", "blow", "told"),
    [
        (
            "--protection Bolt=energy",
            "attack Siren Ada --as energy --damage 30 -d 50",
            "30 less 20 protection",
        ),
        ("--protection Bolt=fire", "damage Ada 15 --kind fire", "Ada's protection stops all 15"),
        ("--force-field Bolt", "attack Siren Ada --as energy --damage 30 -d 50", "30 less 20 force field"),
        (
            "--force-field Bolt",
            "attack Siren Ada --as energy --damage 5 -d 50",
            "Ada's force field stops all 5",
        ),
        ("--protection Bolt=blunt --armor Rm", "attack Siren Ada --damage 40 -d 50", "40 less 30 armor"),
    ],
)
def test_a_blow_names_what_stopped_it(table, sheet, blow, told):
    table.script(CAMPAIGN)
    table(f"character edit Ada {sheet} --note x")
    assert told in table.text(blow)
