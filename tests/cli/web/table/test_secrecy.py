"""The Judge's page marks what is secret, asks before it reveals, and prints for players."""

from tests.projections.test_secrets import STATS


def test_a_secret_foes_card_is_marked_until_the_judge_agrees_to_reveal_them(table, finger, expect):
    table(f"character add Spy {STATS} --npc --secret")
    page = finger().page
    mark = page.locator(".seat .tag.secret")
    expect(mark).to_have_count(1)
    for label in ("Begin a fight", "Roll initiative", "Reveal them"):
        page.get_by_role("button", name=label).click()
    expect(mark).to_have_count(0)
    assert "Spy" in table.text("fight --players")


def test_a_sheet_prints_in_the_players_version(table, served, finger, expect):
    table("character edit Ada --power Xyzzy=Gd --note wakes --secret")
    page = finger().page
    page.context.add_init_script("window.print = () => (document.body.dataset.printed = 'yes')")
    page.goto(f"{served.link('Judge')}sheet?name=Ada")
    expect(page.get_by_text("Players do not see Xyzzy")).to_be_visible()
    with page.expect_popup() as opened:
        page.get_by_role("button", name="Print the players").click()
    expect(opened.value.locator("body")).to_have_attribute("data-printed", "yes")
    assert "Flight" in opened.value.content() and "Xyzzy" not in opened.value.content()
