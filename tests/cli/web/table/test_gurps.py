"""How many taps each thing takes at a GURPS table, on a phone."""

import pytest

from tests.cli.web.table.touching import in_view, last

CAMPAIGN = """
    init Beacon --system gurps --seed 7
    character add Ada --player Sam --iq 12 --will 14 --fp 15 --skill Beam=14 --skill Stealth=12
    character add Bo --player Kim --iq 13 --will 13
    character add Thug --npc
    power add Ada Light --source super --talent 2
    power add Bo Force --source super --talent 1
    ability add Ada Laser --power Light --points 40 --level 8 --damage burning
    ability add Ada Flight --power Light --points 36 --ongoing --physical
    ability add Bo Telekinesis --power Force --points 50 --level 10
    session start "The Docks"
    award Ada 30 "saved the ferry"
"""


@pytest.fixture
def campaign():
    return CAMPAIGN


def test_any_trait_is_rolled_in_two_taps_and_with_a_modifier_in_three(finger, table, expect):
    judge = finger()
    judge.card("Ada")
    judge.tap("Stealth 12")
    assert (judge.taps, last(table)["command"]["trait"]) == (2, "Stealth")
    expect(judge.page.locator("#result .face")).to_have_text(str(last(table)["rolls"][0]["total"]))
    expect(judge.page.locator("#result .bands")).to_have_accessible_name("Success from 3. Failure from 13.")
    judge.card("Bo")
    judge.pick("-2")
    judge.tap("IQ 13")
    assert (judge.taps - 2, last(table)["rolls"][0]["target"]) == (3, 11)


def test_real_dice_add_no_tap(finger, table):
    table("rules set dice=ask")
    judge = finger()
    judge.card("Ada")
    judge.digits("3,4,2")
    judge.tap("DX 10")
    assert (judge.taps, last(table)["rolls"][0]["dice"]) == (2, [3, 4, 2])


def test_real_dice_stay_on_the_keypad_of_the_second_menu(finger, table, expect):
    judge = finger()
    judge.card("Ada")
    judge.unfold()
    judge.digits("3,4,2")
    judge.tap("Laser")
    expect(judge.page.get_by_label("Real dice")).to_have_value("3,4,2")
    judge.tap("Roll Beam")
    assert last(table)["rolls"][0]["dice"] == [3, 4, 2]


def test_a_stunt_is_the_tap_after_its_ability_and_takes_two_taps_from_then_on(finger, table):
    judge = finger()
    judge.card("Ada")
    judge.pick("-1")
    judge.tap("Laser")
    judge.tap("Enhance +30% (2) needs 13")
    assert (judge.taps, last(table)["rolls"][0]["target"]) == (4, 12)
    judge.card("Ada")
    judge.tap("Laser +30% (2)")
    assert judge.taps - 4 == 2
    assert last(table)["command"] == {"verb": "enhance", "name": "@2", "ability": "Laser", "percent": 30}


def test_a_player_tries_a_new_stunt_in_two_taps_and_asks_for_what_is_the_judges(finger, table):
    ada, judge = finger("Ada"), finger()
    ada.table("Laser")
    ada.tap("Effort +20% (1)")
    assert (ada.taps, last(table)["command"]["verb"]) == (2, "effort")
    ada.table("Ada: HP")
    ada.digits("3")
    ada.tap("Ask: Damage")
    assert table.show("Ada", "hp") == 10
    judge.tap("Approve")
    assert (judge.taps, table.show("Ada", "hp")) == (1, 7)


@pytest.mark.parametrize(
    ("before", "button", "verb"),
    [
        ("enhance Ada Laser --percent 10 -d 3,3,3", "Use Laser", "use"),
        ("enhance Ada Flight --percent 10 -d 3,3,3", "Maintain Flight (2)", "maintain"),
        ("effort Ada Laser --percent 10 -d 6,6,6", "Passed the check on Light", "cripple"),
        ("roll Ada DX", "Next turn", "turn"),
        ("roll Ada DX", "Undo #12", "undo"),
    ],
)
def test_what_waits_is_in_view_and_takes_one_tap(finger, table, before, button, verb):
    table(before)
    judge = finger()
    assert in_view(judge.page.get_by_role("button", name=button).first)
    judge.tap(button)
    assert (judge.taps, last(table)["command"]["verb"]) == (1, verb)


def test_an_attack_is_rolled_in_three_taps(finger, table):
    judge = finger()
    judge.card("Ada")
    judge.tap("Laser")
    judge.tap("Roll Beam")
    assert (judge.taps, last(table)["rolls"][0]["purpose"]) == (3, "Beam roll with Laser")


@pytest.mark.parametrize(("unit", "button", "left"), [("HP", "Damage", [6, 6]), ("FP", "Lose FP", [11, 6])])
def test_a_loss_takes_two_taps_and_one_for_each_further_character(finger, table, unit, button, left):
    judge = finger()
    judge.table(f"Ada: {unit}")
    judge.digits("4")
    judge.tap(button)
    judge.tap("Bo too")
    assert (judge.taps, [table.show(it, unit.lower()) for it in ("Ada", "Bo")]) == (3, left)
    assert not judge.page.get_by_role("button", name="Ada too").count()


def test_the_party_links_in_two_taps_and_is_led_from_an_ability(finger, table):
    table("rules set dice=ask")
    judge = finger()
    judge.table("Link powers")
    judge.digits("3,3,3,3,3,3")
    judge.tap("Roll for a new link")
    assert (judge.taps, table("status")["links"][0]["members"]) == (2, ["Ada", "Bo"])
    judge.card("Bo")
    judge.tap("Telekinesis")
    judge.pick("Lead Link 1, sharing the FP")
    judge.digits("3,3,3")
    judge.tap("Enhance +10%")
    assert [table.show(it, "fp") for it in ("Ada", "Bo")] == [14, 9]


def test_the_party_is_rewarded_in_two_taps(finger, table):
    judge = finger()
    judge.table("Award")
    judge.digits("3")
    judge.tap("A victory")
    assert (judge.taps, [table.show(it, "points") for it in ("Ada", "Bo")]) == (2, [33, 3])


def test_the_next_point_of_a_trait_is_bought_and_written_down_in_three_taps(finger, table):
    judge = finger()
    judge.card("Ada")
    judge.tap("Spend points")
    judge.tap("DX (20) 10 to 11")
    assert (judge.taps, table.show("Ada", "points"), table.show("Ada", "attributes.DX")) == (3, 10, 11)


def test_last_weeks_thug_is_back_in_two_taps(finger, table):
    table("character retire Thug")
    judge = finger()
    judge.table("Add foes")
    judge.tap("Thug as they left")
    assert (judge.taps, table.show("Thug", "retired")) == (2, False)


def test_an_older_entry_is_struck_in_two_taps(finger, table):
    table("roll Bo DX")
    judge = finger()
    judge.touch(judge.page.locator("#latest").get_by_role("link", name="#11"))
    judge.table("Strike")
    assert (judge.taps, table.show("Ada", "points")) == (2, 0)


def test_the_session_ends_with_its_awards_and_recap_in_three_taps(finger, table, expect):
    judge = finger(permissions=["clipboard-read", "clipboard-write"])
    judge.table("End session")
    judge.page.get_by_label("More points for Bo").fill("2")
    judge.tap("End the session")
    judge.tap("Copy the recap")
    expect(judge.page.get_by_role("button", name="Copied")).to_be_visible()
    assert (judge.taps, table.show("Bo", "points")) == (3, 2)
