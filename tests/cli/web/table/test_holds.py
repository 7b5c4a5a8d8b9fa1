"""A hold, a poison and reinforcements, by touch on a phone."""

import pytest

from tests.cli.web.table.touching import CAMPAIGN, in_view, last


@pytest.mark.parametrize("who", ["Judge", "Ada"])
def test_an_escape_is_in_view_and_takes_one_tap(finger, table, expect, who):
    table("attack Siren Ada --as grappling --dice 100")
    person = finger(who)
    expect(person.page.locator("article", has_text="Ada").first).to_contain_text("held by Siren")
    assert in_view(person.page.locator("#dock").get_by_role("button", name="Escape"))
    person.tap("Escape")
    assert (person.taps, last(table)["command"]["verb"]) == (1, "escape")


def test_a_poison_is_given_by_a_form_and_shows_on_the_card_outside_a_fight(finger, table, expect):
    judge = finger()
    judge.card("Bo")
    judge.tap("Add an effect")
    judge.write("Called", "poison")
    judge.page.locator("#step").get_by_label("Health each time").fill("-5")
    judge.write("Every", "2 turns")
    judge.tap("Add effect")
    card = judge.page.locator("article", has_text="Bo").first
    expect(card).to_contain_text("poison (loses 5 Health every 2 turns)")


def test_a_number_that_may_be_negative_gets_a_keyboard_with_a_minus(finger):
    judge = finger()
    judge.card("Bo")
    judge.tap("Add an effect")
    step = judge.page.locator("#step")
    for label in ("Health each time", "Column shift"):
        assert step.get_by_label(label).get_attribute("inputmode") is None


def test_reinforcements_are_offered_as_foes_who_join(finger, table):
    table("character add Bot --minion --count 2 --like Siren")
    table("initiative Bot")
    judge = finger()
    judge.table("Add foes")
    judge.tap("Bot more of them")
    judge.digits("2")
    judge.tap("Add them")
    judge.tap("Join the fight Bot \N{MULTIPLICATION SIGN}2, as foes")
    assert "Bot 4" in table.text("fight")


def test_an_evasion_says_who_cannot_attack(table):
    table.script(CAMPAIGN)
    said = table.text("defend Ada evade --from Siren --dice 50")
    assert "Ada's evasion against Siren: cannot attack this turn, and Siren misses" in said
