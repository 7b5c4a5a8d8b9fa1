"""A control does what it shows and nothing else, whatever happens between drawing it and tapping it."""

import pytest

from tests.cli.web.table.touching import in_view, last

LAPTOP = (1366, 768)


def freeze(page):
    """Keeps the page as it is, as when an update has not arrived yet."""
    page.route(lambda address: not address.endswith("/act"), lambda route: route.abort())


def test_no_choice_outlives_its_roll(finger, table):
    judge = finger()
    judge.card("Ada")
    judge.pick("With Crew's")
    judge.unfold()
    for label in ("Needs red", "+2 CS", "Secret"):
        judge.pick(label, "#step label")
    judge.tap("Agility")
    first = last(table)
    assert first["secret"] and {"pool", "need", "cs", "karma"} <= first["command"].keys()
    if table("show Ada")["open_roll"]:
        judge.tap("Pass")
    judge.card("Ada")
    judge.tap("Agility")
    assert (last(table)["command"].keys(), last(table)["secret"]) == ({"verb", "who", "trait"}, False)


def test_a_players_own_menu_forgets_its_choices_too(finger, table, expect):
    ada = finger("Ada")
    ada.pick("With Karma", "main")
    ada.table("Agility")
    assert (last(table)["command"]["karma"], last(table)["by"]) == ("ask", "Sam")
    expect(ada.page.locator("main input:checked")).to_have_count(0)


def test_undo_in_the_box_follows_the_undo_button(finger, table, expect):
    judge = finger(size=LAPTOP)
    judge.tap("Undo")
    for number in (14, 15):
        judge.command("undo")
        expect(judge.page.locator("#result")).to_contain_text(f"#{number}")
    assert [table(f"entry {it}")["struck"] for it in (9, 10, 11, 12)] == [False, True, True, True]


def lose_one_answer(page):
    def lose(route):
        route.fetch()
        route.abort()

    page.route("**/act", lose, times=1)


def test_after_a_lost_answer_sending_again_counts_once_and_a_true_repeat_counts_twice(finger, table, expect):
    judge = finger(size=LAPTOP)
    lose_one_answer(judge.page)
    judge.command("award Bo 10 pluck")
    judge.tap("Send it again")
    expect(judge.page.locator("#result")).to_contain_text("already recorded")
    assert table.show("Bo", "karma.earned") == 910

    lose_one_answer(judge.page)
    judge.command("award Bo 10 pluck")
    expect(judge.page.get_by_role("alert")).to_contain_text("No answer came")
    judge.command("award Bo 10 pluck")
    expect(judge.page.locator("#result")).to_contain_text("#15")
    assert table.show("Bo", "karma.earned") == 930


def test_after_a_lost_answer_the_open_keypad_tapped_again_counts_once(finger, table, expect):
    judge = finger()
    judge.card("Ada")
    judge.tap("Bank")
    judge.digits("25")
    lose_one_answer(judge.page)
    judge.tap("Bank")
    expect(judge.page.get_by_role("alert")).to_contain_text("No answer came")
    judge.tap("Bank")
    expect(judge.page.locator("#result")).to_contain_text("already recorded")
    assert table.show("Ada", "karma.advancement") == 25


def test_after_a_lost_answer_the_open_form_and_grid_tapped_again_count_once(finger, table, expect):
    judge = finger()
    judge.table("Story note")
    judge.page.locator("#step").get_by_role("textbox").first.fill("The tide turns")
    lose_one_answer(judge.page)
    for said in ("No answer came", "already recorded"):
        judge.touch(judge.page.locator("#step .submit .main"))
        expect(judge.page.locator("#result")).to_contain_text(said)
    judge.table("End session")
    judge.write("Other Karma for Bo", "15")
    lose_one_answer(judge.page)
    for said in ("No answer came", "already recorded"):
        judge.tap("End the session")
        expect(judge.page.locator("#result")).to_contain_text(said)
    assert (table("status")["entries"], table.show("Bo", "karma.earned")) == (15, 915)
    judge.tap("Undo #14 The end of session 2, with")
    assert (table("status")["session"]["open"], table.show("Bo", "karma.earned")) == (True, 900)


@pytest.mark.parametrize(
    ("reader", "button", "within"), [("Ada", "Agility", "main"), ("Judge", "Next turn", "#dock")]
)
def test_after_a_lost_answer_a_button_that_is_always_there_counts_once_and_then_again(
    finger, table, expect, reader, button, within
):
    someone = finger(reader)
    lose_one_answer(someone.page)
    for said in ("No answer came", "already recorded, as entry 13", "#14"):
        someone.tap(button, within)
        expect(someone.page.locator("#result")).to_contain_text(said)
    assert table("status")["entries"] == 14


def test_after_a_lost_answer_an_import_stored_again_counts_once(served, visit, table, expect):
    page = visit(served.link("Judge") + "import")
    page.get_by_label("Or paste").fill("character,amount,reason\nBo,15,pluck\nBo,5,wit")
    page.get_by_role("button", name="See what is understood").click()
    page.get_by_role("button", name="The log comes on top").click()

    def lose(route):
        route.fetch(max_redirects=0)
        route.fulfill(status=204)  # The browser stays on the page, as when it gives up waiting.

    store = page.get_by_role("button", name="Store it")
    expect(store).to_be_visible()
    page.route("**/import*", lose, times=1)
    with page.expect_response(lambda response: response.status == 204):
        store.click()
    assert table.show("Bo", "karma.earned") == 920
    store.click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert (table("status")["entries"], table.show("Bo", "karma.earned")) == (14, 920)


def test_needs_red_and_a_real_die_reach_an_attack(finger, table):
    judge = finger()
    judge.card("Ada")
    judge.unfold()
    judge.pick("Needs red", "#step label")
    judge.digits("80")
    judge.tap("Bare hands")
    judge.tap("Siren")
    roll = last(table)["rolls"][0]
    assert (roll["die"], roll["color"], roll["need"], roll["result"]) == (80, "yellow", "red", "miss")


def test_what_is_typed_ahead_in_the_box_is_kept_and_runs_in_order(finger, table, expect):
    judge, held = finger(size=LAPTOP), []
    judge.page.route("**/act", lambda route: held.append(route), times=1)
    judge.command("note first")
    judge.command("note second")
    box = judge.page.get_by_label("Any command")
    box.fill("note thi")
    while not held:
        judge.page.wait_for_timeout(50)
    held[0].continue_()
    expect(judge.page.locator("#result")).to_contain_text("second")
    expect(box).to_have_value("note thi")
    assert [table(f"entry {it}")["command"]["text"] for it in (13, 14)] == ["first", "second"]


def test_a_refused_line_returns_to_the_box(finger, expect):
    judge = finger(size=LAPTOP)
    judge.command("bank Bo 9000")
    expect(judge.page.get_by_label("Any command")).to_have_value("bank Bo 9000")


def test_undo_never_strikes_an_entry_that_it_did_not_name(finger, table, expect):
    judge = finger()
    freeze(judge.page)
    table("roll Bo Agility")
    judge.tap("Undo #12")
    expect(judge.page.get_by_role("alert")).to_contain_text("Something has changed")
    assert table("status")["entries"] == 13
    judge.tap("Undo #13 Roll: Bo")
    assert table("entry 13")["struck"]


def test_nor_one_that_arrived_too_late_to_be_read(finger, table, expect):
    judge = finger()
    judge.page.evaluate("performance.now = () => 1")
    table("roll Bo Agility")
    judge.tap("Undo #13 Roll: Bo")
    expect(judge.page.get_by_role("alert")).to_contain_text("Something has changed")
    assert not table("entry 13")["struck"]


def test_pay_never_charges_for_another_roll(finger, table, expect):
    table("roll Ada Agility --need red --karma ask --dice 82")
    judge = finger()
    freeze(judge.page)
    table.script("pass Ada\nroll Ada Agility --need red --karma ask --dice 8")
    judge.tap("Pay for red (3)")
    expect(judge.page.get_by_role("alert")).to_contain_text("Something has changed")
    expect(judge.page.get_by_role("button", name="Pay for red (77)")).to_be_visible()
    assert last(table)["command"]["verb"] == "roll"


def test_pay_still_works_after_someone_elses_entry(finger, table):
    table("roll Ada Agility --need red --karma ask --dice 82")
    judge = finger()
    freeze(judge.page)
    table("roll Bo Agility")
    judge.tap("Pay for red (3)")
    assert last(table)["rolls"][0]["color"] == "red"


@pytest.mark.parametrize("size", [(360, 640), (820, 1180), LAPTOP])
def test_the_die_pay_pass_and_undo_are_in_view_after_a_roll(finger, table, size):
    table("rules set dice=ask")
    judge = finger(size=size)
    judge.card("Ada")
    judge.pick("With Karma")
    judge.digits("20")
    judge.tap("Agility")
    assert in_view(judge.page.locator("#result .face"))
    for _ in ("with the result", "with another menu open"):
        for name in ("Pay for green", "Pay for red", "Pass", "Undo"):
            assert in_view(judge.page.get_by_role("button", name=name)), name
        judge.card("Bo")


def test_heal_on_the_dying_asks_for_its_die_and_says_what_became_of_the_amount(finger, table, expect):
    table.script("damage Ada 80 --dice 1\nrules set dice=ask")
    judge = finger()
    judge.table("Ada: Health")
    judge.digits("20")
    judge.tap("Heal")
    expect(judge.page.locator("#step-title")).to_contain_text("Roll a d10")
    judge.digits("47")
    judge.tap("Enter")
    expect(judge.page.get_by_role("alert")).to_contain_text("A d10 cannot show 47")
    judge.page.get_by_label("It shows").fill("4")
    judge.tap("Enter")
    expect(judge.page.locator("#result")).to_contain_text("did not restore the 20 Health")
    judge.tap("Heal 20 now")
    assert table.show("Ada", "health") == 20


def test_a_double_tap_records_once(finger, table, expect):
    judge = finger()
    judge.page.get_by_role("button", name="Next turn").dblclick(delay=80)
    expect(judge.page.locator("#result")).to_contain_text("#13")
    judge.card("Ada")
    assert table("status")["entries"] == 13


def test_after_a_lost_answer_a_changed_form_links_to_what_was_stored_and_can_add_to_it(finger, table, expect):
    judge = finger()
    judge.table("Story note")
    lose_one_answer(judge.page)
    for text in ("The tide turns", "The fog lifts"):
        judge.page.locator("#step").get_by_role("textbox").first.fill(text)
        judge.touch(judge.page.locator("#step .submit .main"))
    expect(judge.page.get_by_role("alert")).to_contain_text("The tide turns")
    assert in_view(judge.page.get_by_role("link", name="See #13"))
    judge.tap("Record this one as well")
    assert (last(table)["entry"], last(table)["command"]["text"]) == (14, "The fog lifts")
    expect(judge.page.locator("#step")).to_be_empty()


def test_the_first_tap_after_the_command_box_counts(finger, table, expect):
    judge = finger()
    judge.tap("Other…")
    judge.command('character add Imp --npc --stats "Ty Ty Ty Ty Ty Ty Ty"')
    judge.tap("Roll initiative", "#result")
    assert last(table)["command"]["verb"] == "initiative"
    expect(judge.page.get_by_label("Any command")).to_be_hidden()
