"""How many taps each thing takes from the table page, on a phone."""

import pytest

from tests.cli.web.table.touching import in_view, last

OPEN_ROLL = "roll Ada Agility --need yellow --karma ask --dice 50"
DYING = "damage Ada 80 --dice 1"


def test_any_trait_is_rolled_in_two_taps_and_with_karma_in_three(finger, table, expect):
    judge = finger()
    judge.card("Ada")
    judge.tap("Flight")
    assert (judge.taps, last(table)["command"]) == (2, {"verb": "roll", "who": ["@2"], "trait": "Flight"})
    roll = last(table)["rolls"][0]
    expect(judge.page.locator("#result .face")).to_have_text(str(roll["die"]))
    expect(judge.page.locator("#result .bands")).to_have_accessible_name(
        "white from 1. green from 36. yellow from 66. red from 95."
    )
    judge.card("Bo")
    judge.pick("With Karma")
    judge.tap("Strength")
    assert (judge.taps - 2, last(table)["command"]["karma"]) == (3, "ask")


def test_a_real_die_adds_no_tap(finger, table):
    table("rules set dice=ask")
    judge = finger()
    judge.card("Ada")
    judge.digits("47")
    judge.tap("Agility")
    assert (judge.taps, last(table)["dice"][0]["face"]) == (2, 47)


@pytest.mark.parametrize(
    ("before", "button", "verb"),
    [
        (OPEN_ROLL, "Pay for yellow (6)", "pay"),
        (OPEN_ROLL, "Pass", "pass"),
        ("initiative Siren", "Next turn", "turn"),
        ("bank Ada 5", "Undo #13 Ada", "undo"),
        (DYING, "Aid", "aid"),
        (DYING, "Hold on", "hold"),
        (DYING, "Rally", "rally"),
        ("damage Ada 5 --stun --defer", "Resist with Karma", "resist"),
        ('request Ada "award Ada 20 teamwork"', "Approve", "approve"),
    ],
)
def test_what_waits_is_in_view_and_takes_one_tap(finger, table, before, button, verb):
    table(before)
    judge = finger()
    assert in_view(judge.page.get_by_role("button", name=button).first)
    judge.tap(button)
    assert (judge.taps, last(table)["command"]["verb"]) == (1, verb)


def test_an_attack_with_its_damage_armor_and_check_takes_three_taps(finger, table):
    table("character edit Bo --stats 5000,Gd,Am,In,Ty,Ty,Gd --note strong")
    table("character edit Siren --armor Ty --note plated")
    judge = finger()
    judge.card("Bo")
    judge.tap("Bare hands")
    judge.tap("Siren")
    assert judge.taps == 3
    assert table.show("Siren", "health") == 70 - (50 - 6)
    assert [it["name"] for it in last(table)["rolls"]] == ["Bo", "Siren"]


def test_damage_and_healing_take_two_taps_and_one_for_each_further_character(finger, table):
    judge = finger(size=(1366, 768))
    judge.table("Ada: Health")
    judge.table("Siren: Health")
    judge.pick("Bo")
    judge.digits("15")
    judge.tap("Damage")
    assert judge.taps == 4
    assert [table.show(it, "health") for it in ("Ada", "Siren", "Bo")] == [65, 55, 115]
    judge.table("Bo: Health")
    judge.digits("10")
    judge.tap("Heal")
    assert judge.taps == 6
    assert [table.show(it, "health") for it in ("Ada", "Siren", "Bo")] == [65, 55, 125]


def test_a_stunt_takes_two_taps_and_banking_three(finger, table):
    judge = finger()
    judge.card("Ada")
    judge.tap("Loop (100)")
    assert (judge.taps, last(table)["command"]["verb"]) == (2, "stunt try")
    judge.card("Bo")
    judge.tap("Bank")
    judge.digits("120")
    judge.tap("Bank")
    assert (judge.taps - 2, table.show("Bo", "karma.advancement")) == (3, 120)


@pytest.mark.parametrize(
    ("opener", "picks", "button", "most", "gain"),
    [
        ("Deed", (), "Robbery", 3, 30),
        ("Deed", ("Arrested",), "Robbery", 4, 15),
        ("Deed", ("\N{MULTIPLICATION SIGN}3",), "Rescue", 4, 60),
        ("Victory", (), "Siren (50)", 3, 50),
    ],
)
def test_the_party_is_rewarded_in_a_few_taps(finger, table, opener, picks, button, most, gain):
    judge = finger()
    judge.table(opener)
    for label in picks:
        judge.pick(label)
    judge.tap(button)
    assert judge.taps <= most
    assert [table.show(it, "karma.earned") for it in ("Ada", "Bo")] == [1530 + gain, 900 + gain]


def test_the_next_point_of_a_trait_is_bought_in_three_taps_at_the_price_shown(finger, table):
    price = table("advancement Ada")["pools"][0]["prices"]["Reason"]["next_point"]
    judge = finger()
    judge.card("Ada")
    judge.tap("Advance")
    judge.tap(f"Reason ({price}) 6 to 7")
    assert (judge.taps, table.show("Ada", "karma.earned")) == (3, 1530 - price)


def test_last_weeks_thugs_are_back_and_fighting_in_three_taps(finger, table):
    judge = finger()
    judge.table("Begin a fight")
    judge.tap("Thug \N{MULTIPLICATION SIGN}3")
    judge.tap("Roll initiative")
    assert judge.taps == 3
    assert sorted(table("fight")["order"]) == ["Ada", "Bo", "Thug 1", "Thug 2", "Thug 3"]


@pytest.mark.parametrize(("digits", "button", "earned"), [("", "Strike", 1500), ("50", "Correct", 1550)])
def test_an_older_entry_is_struck_or_corrected_in_two_taps(finger, table, digits, button, earned):
    table("roll Bo Agility")
    judge = finger()
    judge.touch(judge.page.locator("#latest").get_by_role("link", name="#12"))
    judge.digits(digits, "main")
    judge.table(button)
    assert (judge.taps, table.show("Ada", "karma.earned")) == (2, earned)


def test_the_session_is_ended_and_its_recap_copied_in_three_taps(finger, table, expect):
    table('note "the mayor is a zebra" --secret')
    table('note "Siren (2) left a *note* for @everyone at sam@example.org"')
    table("deed Ada major-crime")
    judge = finger(permissions=["clipboard-read", "clipboard-write"])
    judge.table("End session")
    judge.tap("End the session")
    judge.tap("Copy the recap")
    expect(judge.page.get_by_role("button", name="Copied")).to_be_visible()
    copied = judge.page.evaluate("navigator.clipboard.readText()")
    assert judge.taps == 3
    assert "The Docks" in copied and "saved the ferry" in copied and "zebra" not in copied
    assert "Siren (2) left a *note* for @\u200beveryone at sam@example.org" in copied
    assert "stopped major crime" in copied and not set(copied) & set("\\`")


def test_the_recap_that_a_sessions_end_offers_is_of_the_ended_session(finger, table):
    judge = finger()
    judge.table("End session")
    judge.tap("End the session")
    offered = judge.page.input_value("#recap-text")
    assert "still being played" not in offered and table("recap")["seal"] in offered


def test_a_use_adds_one_tap_before_the_die_and_takes_one_after_it(finger, table):
    table("rules set dice=ask uses.focus.effect=shift uses.focus.price=20")
    table("rules set uses.push.effect=color uses.push.price=30")
    person = finger()
    person.card("Ada")
    person.pick("Focus")
    person.digits("5")
    person.tap("Agility")
    assert in_view(person.page.get_by_role("button", name="Push (one color better) (30)").first)
    person.tap("Push")
    roll = last(table)["rolls"][0]
    assert (person.taps, roll["column"], roll["color"]) == (4, "Incredible", "green")


def test_a_player_buys_a_new_die_in_one_tap(finger, table):
    table("rules set uses.again.effect=reroll uses.again.price=30")
    table("roll Ada Agility --dice 5")
    player = finger("Ada")
    player.tap("Again (a new die) (30)")
    assert (player.taps, len(last(table)["dice"]), table.show("Ada", "open_roll")) == (1, 1, False)
