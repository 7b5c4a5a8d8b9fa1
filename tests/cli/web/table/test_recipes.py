"""A house rule by touch, on a phone."""

from threading import Event

from cli.web.judge.house_rules import trial
from tests.cli.web.table.touching import in_view
from tests.cli.web.test_accessibility import faults


def test_a_recipe_is_tried_on_the_history_and_saved_in_five_taps(finger, table, expect):
    judge = finger()
    page, entries = judge.page, table("status")["entries"]
    judge.touch(page.locator("summary", has_text="More").first)
    judge.touch(page.get_by_role("link", name="House rules"))
    judge.touch(page.get_by_role("link", name="A faster or slower campaign"))
    page.get_by_label("Percent").fill("300")
    expect(page.get_by_role("row", name="A gain of 100")).to_contain_text("300")
    assert not faults(page, ["light"])

    judge.table("Try it on our history")
    expect(page.locator(".hero", has_text="Ada")).to_contain_text("60 Karma richer")
    expect(page.locator("progress").last).to_be_hidden()
    assert table("status")["entries"] == entries
    assert in_view(page.get_by_role("button", name="Save"))
    assert not faults(page, ["light", "dark"])

    judge.table("Save")
    expect(page.locator("#ours")).to_contain_text("is worth 300 percent of the usual")
    assert judge.taps == 5
    assert not faults(page, ["light"])

    judge.table("Take off")
    expect(page.locator("#ours")).to_contain_text("plays by the book")
    assert table("rules")["rules"]["formulas.gain"] == "usual"


def test_one_bar_shows_while_the_history_is_played(finger, served, expect, monkeypatch):
    seen, compare = Event(), trial.comparison
    monkeypatch.setattr(trial, "comparison", lambda *views: seen.wait(60) and compare(*views))
    page = finger().page
    page.goto(served.link("Judge") + "house-rules?recipe=gains")
    page.get_by_role("button", name="Try it").click(no_wait_after=True)
    try:
        expect(page.get_by_text("Adding it up").last).to_be_visible()
        expect(page.locator("progress:visible")).to_have_count(1)
    finally:
        seen.set()
    expect(page.locator("#verdict")).to_be_visible()
    expect(page.get_by_role("link", name="Stop")).to_be_hidden()


def test_save_comes_after_what_a_rule_does_to_the_heroes(finger, served):
    page = finger().page
    page.goto(served.link("Judge") + "house-rules?recipe=experience")
    told = page.locator("#holdings").bounding_box()
    assert (
        page.get_by_role("button", name="Save", exact=True).bounding_box()["y"] >= told["y"] + told["height"]
    )


def test_first_points_are_awarded_by_their_own_button_and_never_by_enter(finger, served, table, expect):
    judge = finger()
    page = judge.page
    for name, points in (("grit", 0), ("nerve", 3)):
        page.goto(served.link("Judge") + "house-rules?recipe=counter")
        page.get_by_label("Name").fill(name)
        page.get_by_label("Refilled when").select_option("week")
        page.get_by_label("Refilled to").fill("3")
        expect(page.locator("#holdings")).to_contain_text("Ada 3")
        assert not faults(page, ["light"])
        if points:
            judge.touch(page.get_by_role("button", name="Save and award"))
        else:
            page.get_by_label("Refilled to").press("Enter")
        expect(page.locator("#ours")).to_contain_text(name)
        assert table.show("Ada", f"counters.{name}") == points
