"""Whole jobs, by touch."""

from tests.cli.web.conftest import keeps_secrets
from tests.cli.web.serving import serving
from tests.cli.web.table.touching import Finger, last


def test_an_empty_table_leads_to_its_first_hero_session_and_fight(table, tmp_path, visit, expect):
    table("init Harbor --seed 1")
    with serving(table.path, tmp_path / "links.json") as served:
        judge, players = Finger(visit(served.link("Judge"))), visit(served.link("Players"))
        page = judge.page
        judge.table("Add a hero")
        page.get_by_label("Name", exact=True).fill("Ada")
        judge.abilities("Excellent")
        judge.choose("Psyche", "Another number…")
        judge.write("Psyche", "17")
        judge.write("Power", "Flight")
        judge.choose("Its rank", "Remarkable")
        judge.tap("Another power")
        judge.write("Power", "Armor")
        judge.tap("Add a character")
        expect(page.get_by_role("alert")).to_contain_text('fill in "Its rank" for Armor')
        judge.choose("Its rank", "Good")
        judge.tap("Add a character")
        sheet = table("show Ada")
        assert sheet["abilities"]["psyche"]["number"] == 17 and list(sheet["powers"]) == ["Flight", "Armor"]
        judge.tap("Start session")
        page.get_by_label("Title").fill("The <b>Docks</b>")
        judge.tap("Start session")
        expect(players.get_by_role("heading", level=1)).to_have_text("The <b>Docks</b>")

        judge.table("Begin a fight")
        judge.tap("Gunman")
        judge.digits("2")
        judge.touch(page.locator("#step .main"))
        judge.tap("Roll initiative")
        expect(players.locator("#fight")).to_contain_text("Gunman 2")
        assert "Health" not in players.locator("#fight article", has_text="Gunman 2").text_content()
        expect(players.get_by_role("button")).to_have_count(0)


def test_a_victory_left_on_a_second_device_is_not_paid_again(finger, table, expect):
    table.script("initiative Siren\ncondition Siren unconscious")
    judge, tablet = finger(), finger()
    tablet.table("End fight")
    judge.table("Award it (50)")
    tablet.tap("Award it (50)")
    expect(tablet.page.get_by_role("alert")).to_contain_text("no longer waiting")
    assert table.show("Bo", "karma.earned") == 950


def test_a_draft_is_dismissed_in_one_tap_and_undo_brings_it_back(finger, table, expect):
    table("condition Siren unconscious")
    judge = finger()
    judge.table("Dismiss")
    expect(judge.page.locator("#drafts")).to_have_count(0)
    judge.tap("Undo")
    expect(judge.page.locator("#drafts")).to_contain_text("Victory over Siren")


def test_a_pile_of_drafts_leads_to_a_page_where_one_tap_clears_it(finger, table, expect):
    table.script("condition Siren unconscious\nheal Siren\nsession end\nsession start\n" * 7)
    judge = finger()
    expect(judge.page.locator("#drafts").get_by_role("button", name="Award it")).to_have_count(2)
    judge.touch(judge.page.get_by_role("link", name="See it all"))
    expect(judge.page.locator("#drafts").get_by_role("button", name="Award it")).to_have_count(7)
    judge.table("Dismiss all")
    expect(judge.page.locator("main")).to_contain_text("Nothing is waiting")


def test_a_fight_ends_in_drafted_awards_and_a_session_in_one_grid(finger, table, expect):
    table.script("""
        character add Thug --like Thug --npc --minion --count 2
        initiative Siren,Thug
        condition Siren,Thug unconscious
    """)
    judge = finger()
    judge.table("End fight")
    judge.tap("Award it (50)")
    assert table.show("Bo", "karma.earned") == 950
    expect(judge.page.get_by_role("button", name="Award it (50)")).to_have_count(0)
    expect(judge.page.locator("#result")).to_contain_text("Victory over Thug (2)")

    judge.table("End session")
    judge.tap("In character")
    judge.pick("Hilarity for Bo")
    judge.page.get_by_label("Other Karma for Ada").fill("many")
    before = table("status")["entries"]
    judge.tap("End the session")
    expect(judge.page.get_by_role("alert")).to_contain_text("must be a whole number")
    assert table("status")["entries"] == before
    judge.page.get_by_label("Other Karma for Ada").fill("7")
    judge.tap("End the session")
    assert [table.show(it, "karma.earned") for it in ("Ada", "Bo")] == [1580 + 10 + 7, 950 + 10 + 10]
    assert last(table)["command"]["verb"] == "session end"


def test_a_player_asks_and_sees_each_answer(finger, table, expect):
    table('note "a zebra waits" --secret')
    ada, bo, judge = finger("Ada"), finger("Bo"), finger()
    ada.table("Ask: Deed")
    ada.tap("Robbery")
    expect(ada.page.locator("#waiting")).to_contain_text("Waiting for the Judge: the deed robbery")
    judge.tap("Approve")
    expect(ada.page.locator("#waiting")).to_contain_text("The Judge approved the deed robbery")
    assert table.show("Ada", "karma.earned") == 1560

    ada.table("Ask: Award")
    ada.page.get_by_label("Amount").fill("500")
    ada.page.get_by_label("Reason").fill("a fine cape")
    ada.tap("Ask the Judge")
    judge.tap("Say why not")
    judge.page.get_by_label("Why").fill("capes are free")
    judge.tap("Decline")
    expect(ada.page.locator("#waiting")).to_contain_text("capes are free")
    bo.page.reload()
    assert "cape" not in bo.page.locator("body").text_content() and keeps_secrets(ada.page.content())


def test_a_player_attacks_and_makes_their_own_check(finger, table, expect):
    table("initiative Siren")
    ada = finger("Ada")
    ada.table("Bolt force attack")
    ada.tap("Siren")
    assert (ada.taps, last(table)["command"]["verb"], last(table)["by"]) == (2, "attack", "Sam")
    table("damage Ada 5 --stun --defer")
    ada.tap("Resist with Karma")
    assert last(table)["command"]["karma"] == "ask"


def test_a_question_of_the_rules_is_answered_by_a_button(finger, table, expect):
    table("character edit Bo --ethos chaotic --note changed")
    judge = finger()
    judge.card("Bo")
    judge.tap("Deed")
    judge.tap("Robbery")
    expect(judge.page.locator("#step-title")).to_contain_text("chaotic")
    judge.tap("gain")
    assert table.show("Bo", "karma.earned") == 930


def test_the_controls_work_without_scripts(finger, table, expect):
    page = finger(java_script_enabled=False).page
    page.get_by_role("button", name="Bo", exact=True).click()
    page.get_by_role("button", name="Bank").click()
    page.get_by_label("Amount").fill("5")
    page.get_by_role("button", name="Bank").click()
    expect(page.locator("#result")).to_contain_text("#13")
    assert table.show("Bo", "karma.advancement") == 5
