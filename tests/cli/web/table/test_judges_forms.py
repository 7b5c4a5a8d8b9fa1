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
    expect(page.get_by_label("The text")).to_have_value(slip)
    page.get_by_label("The text").fill(SHEET)
    page.get_by_role("button", name="See what is understood").click()
    page.get_by_role("button", name="Store it").click()
    expect(page.locator("main")).to_contain_text("Stored")
    assert table.show("Cinder", "abilities.agility.rank") == "Excellent"
