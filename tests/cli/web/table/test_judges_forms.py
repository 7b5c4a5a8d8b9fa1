"""House rules and Import lose nothing that was typed."""

from tests.cli.web.test_judges_pages import SHEET


def opened(finger, served, address):
    page = finger().page
    page.goto(served.link("Judge") + address)
    return page


def test_save_keeps_the_edits_of_a_topic_that_was_folded_shut(finger, served, table, expect):
    page = opened(finger, served, "house-rules")
    page.locator("#topic-karma > summary").click()
    page.locator('[name="karma.deposit"]').fill("-4")
    page.locator("#topic-general > summary").click()
    page.locator("#rule-dice").select_option(label="Ask")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Karma, deposit")
    assert table("rules")["rules"]["dice"] == "roll"

    page.locator("#topic-karma > summary").click()
    page.locator('[name="karma.deposit"]').fill("4")
    page.keyboard.press("Enter")
    expect(page.locator("main").get_by_role("status")).to_have_text(
        "Saved. Dice: Ask. Karma, deposit: 4.", ignore_case=True
    )
    rules = table("rules")["rules"]
    assert (rules["dice"], rules["karma.deposit"]) == ("ask", 4)


def test_a_mistyped_sheet_is_edited_and_read_again(finger, served, table, expect):
    page = opened(finger, served, "import")
    slip = SHEET.replace("Agility: Ex", "Agility:\tExx</textarea>")
    page.get_by_label("Or paste").fill(slip)
    page.get_by_role("button", name="See what is understood").click()
    page.get_by_text("Edit the text").click()
    expect(page.get_by_label("The text")).to_have_value(slip)
    page.get_by_label("The text").fill(SHEET)
    page.get_by_role("button", name="See what is understood").click()
    page.get_by_role("button", name="Store it").click()
    expect(page.locator("main")).to_contain_text("Stored")
    assert table.show("Cinder", "abilities.agility.rank") == "Excellent"


def test_a_sheet_is_finished_by_touch_under_its_source(finger, served, table, expect):
    page = opened(finger, served, "import")
    page.get_by_label("Or paste").fill(SHEET.replace("Psyche: Ex", "Powers: Flight (Rm), Hunch"))
    page.get_by_role("button", name="See what is understood").click()
    expect(page.locator("pre mark")).to_have_text(["Hunch"])
    form = page.get_by_role("form", name="The sheet")
    form.get_by_label("Psyche").first.select_option("Good")
    form.get_by_role("button", name="Another power").click()
    form.locator('[name="f.power.2.0"]').fill("Hunch")
    form.locator('[name="f.power.2.1"]').select_option("Poor")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    form.get_by_role("button", name="Store it").click()
    expect(page.locator("main")).to_contain_text("Stored: 1 new")
    assert (table.show("Cinder", "abilities.psyche.number"), list(table.show("Cinder", "powers"))) == (
        10,
        ["Flight", "Hunch"],
    )
