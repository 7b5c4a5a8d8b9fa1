"""The supporting cast on the page."""

from tests.cli.web.table.test_editing import editing
from tests.cli.web.table.touching import last


def opened(finger, address):
    judge = finger()
    judge.page.goto(judge.page.url.partition("?")[0] + address)
    return judge


def test_someone_is_added_from_the_cast_in_two_taps(finger, table, expect):
    judge = opened(finger, "cast")
    judge.table("Add someone")
    expect(judge.page.locator("#step").get_by_role("combobox", name="Fighting")).to_have_count(0)
    judge.write("Name", "Aunt Ro")
    judge.write("Description", "Ada's aunt")
    judge.tap("Add a character", "#step")
    assert judge.taps == 2
    assert table("status")["people"][0]["about"] == "Ada's aunt"
    expect(judge.page.locator("main").get_by_role("link", name="Aunt Ro")).to_contain_text("Ada's aunt")


def test_a_contact_leads_to_a_dossier_where_stats_can_be_given(finger, table, expect):
    table.script("""
        character add "Aunt Ro" --no-stats --about kind
        character edit Ada --contact "Aunt Ro (nurse)" --note family
    """)
    judge = opened(finger, "sheet?name=Ada")
    judge.page.locator("main").get_by_role("link", name="Aunt Ro (nurse)").click()
    expect(judge.page.locator("main .facts")).to_contain_text("Ada")
    judge.table("Add a note")
    judge.write("What happened", "She bakes")
    judge.tap("Story note", "#step")
    judge.table("Edit, or give stats")
    judge.abilities("Poor")
    judge.tap("Edit a sheet", "#step")
    table.plays("show Aunt => health=16 about=kind npc=true\ndossier Aunt => notes.#=1")


def test_a_foe_is_jailed_and_let_out_in_one_tap_each(finger, table):
    judge = opened(finger, "dossier?name=Siren")
    judge.table("Jailed")
    table.plays("briefing => foes.#=0")
    judge.table("Clear whereabouts")
    table.plays("briefing => foes.0.name=Siren")
    assert judge.taps == 2
    judge.table("Whereabouts…")
    judge.write("Whereabouts", "abroad")
    judge.tap("Edit a sheet", "#step")
    assert last(table)["command"]["whereabouts"] == "abroad"


def test_a_secret_identity_is_ticked_on_the_form_and_its_player_alone_sees_and_rolls_it(
    finger, table, expect
):
    judge = finger()
    form = editing(judge)
    judge.unfold()
    judge.write("Real name", "Quill")
    form.get_by_label("Secret identity").check()
    judge.tap("Edit a sheet", "#step")
    ada, bo = finger("Ada"), finger("Bo")
    ada.card("Ada")
    ada.tap("Civilian Popularity")
    assert (ada.taps, last(table)["rolls"][0]["trait"]) == (2, "Civilian Popularity")
    for player, shown in ((ada, 1), (bo, 0)):
        player.page.goto(player.page.url.partition("?")[0] + "sheet?name=Ada")
        expect(player.page.locator("main").get_by_text("Quill")).to_have_count(shown)
    assert "Civilian" not in bo.page.content()
