"""Counters and lapsing Karma, on a phone."""


def test_a_player_spends_a_counter_from_its_figure_on_their_card(finger, table, expect):
    table.script("rules set counters.fate.most=5\naward Ada 3 speech --in fate")
    ada = finger("Ada")
    ada.table("Fate")
    ada.digits("2")
    ada.tap("Spend")
    ada.write("Reason", "a lucky break")
    ada.tap("Spend")
    expect(ada.page.locator("#result")).to_contain_text("Ada pays 2 fate: a lucky break")
    assert table.show("Ada", "counters.fate") == 1


def test_end_session_banks_what_is_ticked_and_keeps_its_own_awards(finger, table):
    table("rules set karma.lapses=session")
    judge = finger()
    judge.table("End session")
    judge.pick("Bank 1,530")
    judge.page.get_by_label("Other Karma for Bo").fill("7")
    judge.tap("End the session")
    table.plays("show Ada => karma.earned=0 karma.advancement=1530\nshow Bo => karma.earned=7")


def test_a_typed_end_offers_to_keep_karma_and_a_choice_can_be_taken_back(finger, table):
    table.script("rules set karma.lapses=session\npool create Keep Ada,Bo")
    judge = finger()
    judge.tap("Other…")
    judge.command("session end")
    judge.pick("Bank 1,530")
    judge.page.get_by_role("group", name="Ada's 1,530").get_by_text("Let it lapse").click()
    judge.tap("End the session")
    table.plays("show Ada => karma.earned=0 karma.advancement=0")
