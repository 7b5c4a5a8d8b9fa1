"""How many taps each thing takes at a Storypath table, on a phone."""

import pytest

from tests.cli.web.table.touching import in_view, last

CAMPAIGN = """
    init Barrows --system storypath --seed 7
    character add Ilsa --player Sam --trait Close=1 --trait Might=2 --weapon Spear=lethal
    character add Teo --player Kim --trait Firearms=2 --trait Dexterity=2 --weapon Revolver=lethal
    character add Draugr --npc --soft-armor 1 --weapon Axe=lethal
    session start "The Barrow"
    award Ilsa 12 "read the stone"
"""
FIGHT = "initiative party,Draugr Athletics -d 8,2,2"
HIT = 'attack Ilsa Draugr "Close Combat+Might" --weapon Spear -d 8,8,8'


@pytest.fixture
def campaign():
    return CAMPAIGN


def test_a_usual_pool_is_rolled_in_two_taps_and_with_momentum_in_three(finger, table, expect):
    table("momentum add 2 omens")
    judge = finger()
    judge.card("Teo")
    judge.tap("Firearms + Dexterity 4 dice")
    assert (judge.taps, last(table)["rolls"][0]["pool"]) == (2, 4)
    expect(judge.page.locator("#result .face")).to_have_text(str(last(table)["rolls"][0]["successes"]))
    judge.card("Ilsa")
    judge.pick("+2 dice (2)")
    judge.tap("Close Combat + Might")
    assert (judge.taps - 2, last(table)["rolls"][0]["pool"]) == (3, 5)


def test_real_dice_stay_on_the_keypad_of_the_second_menu(finger, table, expect):
    table("rules set dice=ask")
    judge = finger()
    judge.card("Teo")
    judge.digits("8,9")
    judge.tap("Occult")
    expect(judge.page.get_by_label("Real dice")).to_have_value("8,9")
    judge.tap("Dexterity")
    assert [(die["face"], die["source"]) for die in last(table)["dice"]] == [(8, "entered"), (9, "entered")]


def test_any_other_pool_takes_a_tap_more_once_and_keeps_what_was_declared(finger, table):
    table('action start "Seal the Barrow" --milestones 3')
    judge = finger()
    judge.card("Teo")
    judge.pick("Toward Seal the Barrow")
    judge.tap("Occult")
    judge.tap("Resolve")
    assert (judge.taps, last(table)["command"]["toward"]) == (4, "@7")
    judge.card("Teo")
    judge.tap("Occult + Resolve")
    assert judge.taps - 4 == 2
    assert last(table)["command"] == {"verb": "roll", "name": "@3", "pool": "Occult+Resolve"}


def test_an_attack_with_real_dice_its_damage_and_the_armor_takes_three_taps(finger, table):
    table.script(f"{FIGHT}\nrules set dice=ask")
    judge = finger()
    judge.card("Ilsa")
    judge.digits("8,9,2")
    judge.tap("Attack Draugr")
    assert in_view(judge.page.get_by_role("button", name="Inflict damage"))
    judge.tap("Inflict damage (1)")
    assert (judge.taps, table.show("Draugr", "injuries"), table.show("Ilsa", "unspent")) == (3, 1, 0)


def test_a_weapon_that_may_be_a_gun_asks_how_only_once(finger, table):
    table(FIGHT)
    judge = finger()
    judge.card("Teo")
    for name in ("Revolver", "Draugr", "Ranged"):
        judge.tap(name)
    first = last(table)["command"]
    judge.card("Teo")
    judge.tap("Attack Draugr")
    assert (first["kind"], first["weapon"]) == ("ranged", "Revolver")
    assert last(table)["command"] == first


def test_a_stunt_takes_two_taps_at_the_price_shown(finger, table):
    table(HIT)
    judge = finger()
    judge.tap("Stunts…")
    judge.tap("Knockdown 2 (2)")
    assert (judge.taps, table.show("Draugr", "complications")) == (2, {"prone": 2})


def test_a_feint_for_an_ally_does_not_send_the_next_one_astray(finger, table):
    table(HIT)
    judge = finger()
    judge.tap("Stunts…")
    judge.touch(judge.page.get_by_role("group", name="next attack on this").get_by_role("button").last)
    judge.tap("Feint 1 for an ally")
    judge.tap("Teo")
    table(HIT)
    judge.page.get_by_text("Ilsa has 2 successes to spend").wait_for()
    judge.tap("Stunts…")
    judge.tap("Feint 2 (2)")
    assert [table.show(it, "enhancement") for it in ("Ilsa", "Teo")] == [2, 1]


@pytest.mark.parametrize(
    ("before", "button", "verb"),
    [
        (f"{HIT} --complication Slip=1", "Buy off Slip (1)", "buyoff"),
        (HIT, "Done", "done"),
        ("defend Teo -d 10,8", "Defend 2 (2)", "stunt"),
        (FIGHT, "Next round", "round"),
        (FIGHT, "Undo #7", "undo"),
    ],
)
def test_what_waits_is_in_view_and_takes_one_tap(finger, table, before, button, verb):
    table(before)
    judge = finger()
    assert in_view(judge.page.get_by_role("button", name=button).first)
    judge.tap(button)
    assert (judge.taps, last(table)["command"]["verb"]) == (1, verb)


def test_a_player_attacks_a_known_foe_and_asks_for_healing(finger, table):
    table.script(f"{FIGHT}\ninjure Ilsa")
    ilsa, judge = finger("Ilsa"), finger()
    ilsa.table("Attack Draugr")
    assert (ilsa.taps, last(table)["command"]["weapon"]) == (1, "Spear")
    ilsa.table("Ilsa: Injuries")
    ilsa.tap("Ask: Heal one injury")
    judge.tap("Approve")
    assert (judge.taps, table.show("Ilsa", "injuries")) == (1, 0)


def test_an_injury_takes_two_taps_and_one_for_each_further_character(finger, table):
    judge = finger()
    judge.table("Ilsa: Injuries")
    judge.tap("2 injuries")
    judge.tap("Teo too")
    assert (judge.taps, [table.show(it, "injuries") for it in ("Ilsa", "Teo")]) == (3, [2, 2])


def test_the_party_is_rewarded_in_two_taps(finger, table):
    judge = finger()
    judge.table("Award")
    judge.digits("2")
    judge.tap("A Deed")
    assert (judge.taps, [table.show(it, "xp") for it in ("Ilsa", "Teo")]) == (2, [14, 2])


def test_the_next_dot_of_a_trait_is_bought_and_written_down_in_three_taps(finger, table):
    judge = finger()
    judge.card("Ilsa")
    judge.tap("Spend XP")
    judge.tap("Might (10) 2 to 3")
    assert (judge.taps, table.show("Ilsa", "xp"), table.show("Ilsa", "attributes.Might")) == (3, 2, 3)


def test_a_dot_can_be_bought_at_another_price_even_if_the_usual_one_is_too_high(finger, table):
    judge = finger()
    judge.card("Ilsa")
    judge.tap("Spend XP")
    judge.pick("At another price")
    judge.tap("Might (10)")
    assert table.show("Ilsa", "xp") == 12
    judge.digits("8")
    judge.touch(judge.page.locator("#step .main"))
    judge.card("Ilsa")
    judge.tap("Spend XP")
    judge.tap("Occult 0 to 1, usually costs 5")
    judge.digits("3")
    judge.touch(judge.page.locator("#step .main"))
    assert (table.show("Ilsa", "xp"), table.show("Ilsa", "attributes.Might")) == (1, 3)
    assert table.show("Ilsa", "skills.Occult") == 1


def test_a_raise_that_a_player_asks_for_is_paid_and_written_down_when_approved(finger, table):
    ilsa, judge = finger("Ilsa"), finger()
    ilsa.table("Spend XP")
    ilsa.tap("Occult (5)")
    assert table.show("Ilsa", "xp") == 12
    judge.tap("Approve")
    assert (table.show("Ilsa", "xp"), table.show("Ilsa", "skills.Occult")) == (7, 1)


def test_last_weeks_thugs_are_back_and_fighting_in_three_taps(finger, table):
    table.script(
        'character add "Thug 1" --npc\ncharacter add "Thug 2" --npc\ncharacter retire "Thug 1,Thug 2"'
    )
    judge = finger()
    judge.table("Begin a fight")
    judge.tap("Thug \N{MULTIPLICATION SIGN}2")
    judge.tap("Roll initiative")
    assert (judge.taps, sorted(table("fight")["initiative"])) == (3, ["Ilsa", "Teo", "Thug 1", "Thug 2"])


def test_a_milestone_and_momentum_take_two_taps_each(finger, table):
    table("action start Seal --milestones 3 --side Ilsa --side Draugr")
    judge = finger()
    judge.table("Complex actions")
    judge.tap("Grant a Milestone")
    judge.table("Momentum 0")
    judge.tap("+1 for a Condition")
    assert (judge.taps, table.show("Seal", "milestones"), table("status")["momentum"]) == (4, 1, 1)


def test_an_older_entry_is_corrected_in_two_taps(finger, table):
    table(HIT)
    judge = finger()
    judge.touch(judge.page.locator("#latest").get_by_role("link", name="#6"))
    judge.digits("3", "main")
    judge.table("Correct")
    assert (judge.taps, table.show("Ilsa", "xp")) == (2, 3)


def test_the_session_ends_with_its_awards_and_recap_in_three_taps(finger, table, expect):
    judge = finger(permissions=["clipboard-read", "clipboard-write"])
    judge.table("End session")
    judge.page.get_by_label("More XP for Teo").fill("2")
    judge.tap("End the session")
    judge.tap("Copy the recap")
    expect(judge.page.get_by_role("button", name="Copied")).to_be_visible()
    assert (judge.taps, table.show("Teo", "xp")) == (3, 2)
