"""A hold, a poison and reinforcements, by touch on a phone."""

import pytest

from tests.cli.web.table.touching import in_view, last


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
