"""What the page keeps in view, and keeps true, without being asked."""

import pytest

from tests.cli.web.table.touching import in_view, last


@pytest.mark.parametrize("dice", ["roll", "ask"])
def test_a_due_check_with_a_real_die_takes_one_tap(finger, table, dice):
    table.script(f"rules set dice={dice}\ndamage Ada 5 --stun --defer")
    judge = finger()
    resist = judge.page.get_by_role("button", name="Resist", exact=True)
    assert in_view(resist) and in_view(judge.page.get_by_role("button", name="Erase"))
    judge.digits("97")
    judge.touch(resist)
    assert (judge.taps, last(table)["command"]["verb"], last(table)["dice"][0]["face"]) == (1, "resist", 97)


def test_a_teammate_gives_aid_in_one_tap(finger, table):
    table("condition Ada dying")
    bo = finger("Bo")
    assert in_view(bo.page.get_by_role("button", name="Aid by Bo"))
    bo.tap("Aid by Bo")
    assert (bo.taps, table.show("Ada", "status")) == (1, "unconscious")


def test_a_result_does_not_outlive_its_entry(finger, table, expect):
    ada = finger("Ada")
    ada.table("Agility")
    expect(ada.page.locator("#result .reading")).to_be_visible()
    table("undo")
    expect(ada.page.locator("#result")).to_contain_text("That was taken back.")
    expect(ada.page.locator(".reading")).to_have_count(0)


def test_a_phone_shows_who_is_absent(finger, table, expect):
    table.script("session end\nsession start --absent Bo")
    expect(finger().page.locator("#heroes").get_by_text("Absent")).to_be_visible()


def test_why_follows_the_campaign(served, visit, table, expect):
    page = visit(served.link("Ada") + "why?name=Ada&path=karma.earned")
    table("award Ada 5 punctuality")
    expect(page.locator("main")).to_contain_text("punctuality")
