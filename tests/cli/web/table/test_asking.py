"""A player asks by touch, the Judge sees the price, and the answer stays until it is dismissed."""

import pytest

from tests.cli.web.table.test_editing import STORYPATH
from tests.cli.web.table.test_fixing import GAMES, fixing, offered


def asking(player, what):
    player.tap("Other…", "body")
    player.tap(what, "#step")


@GAMES
def test_a_player_asks_for_a_correction_and_dismisses_the_answer(finger, table, expect):
    table("award Ada 100 heist")
    slip = table("spend Ada 9 taxi")["entry"]
    ada = finger("Ada")
    assert offered(fixing(ada, slip)) == ["Ask: Correct"]
    ada.digits("90", "main")
    ada.table("Correct")
    assert ada.taps == 2
    judge = finger()
    expect(judge.page.locator("#waiting")).to_contain_text("It costs 81")
    judge.tap("Approve (81)")
    assert table.show("Ada", "lifetime.spent") == 90

    table.script("note later\n" * 12)
    ada.page.reload()
    expect(ada.page.locator("#waiting")).to_contain_text("The Judge approved")
    ada.tap("Dismiss", "#waiting")
    ada.page.reload()
    expect(ada.page.locator("#waiting")).not_to_contain_text("The Judge approved")


def test_another_heros_entry_has_nothing_to_fix(finger, expect):
    expect(fixing(finger("Bo"), 12)).to_have_count(0)


@GAMES
def test_a_player_makes_a_promise(finger, table):
    ada = finger("Ada")
    asking(ada, "Make a promise")
    ada.write("Title", "Dinner with Ro")
    ada.tap("Ask the Judge")
    finger().tap("Approve")
    (thread,) = table("threads")["threads"]
    assert (thread["title"], thread["promise"]) == ("Dinner with Ro", ["Ada"])


def test_a_player_asks_for_gear_and_another_description(finger, table, expect):
    table("character edit Ada --gear Rope --about Tall")
    ada = finger("Ada")
    asking(ada, "Gear or description")
    expect(ada.page.get_by_role("textbox", name="Description")).to_have_value("Tall")
    ada.write("Description", "Taller")
    ada.write("Item", "Lamp, brass")
    ada.page.get_by_label("Remove Rope").check()
    ada.tap("Ask the Judge")
    finger().tap("Approve")
    assert (list(table.show("Ada", "gear")), table.show("Ada", "about")) == (["Lamp, brass"], "Taller")


@pytest.mark.parametrize("campaign", [STORYPATH], ids=["storypath"])
def test_a_player_asks_for_a_weapon(finger, table):
    ada = finger("Ada")
    asking(ada, "Weapons or armor")
    ada.write("Weapon", "Bow")
    ada.choose("Kind", "ranged")
    ada.write("Why", "found in the barrow")
    ada.tap("Ask the Judge")
    finger().tap("Approve")
    assert list(table.show("Ada", "weapons")) == ["Spear", "Axe", "Bow"]
