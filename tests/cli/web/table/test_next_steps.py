"""What the page shows and offers next, so that nobody has to hunt for it."""

from tests.cli.web.table.touching import in_view, last


def test_another_devices_roll_is_announced_with_its_outcome(finger, table, expect):
    page = finger().page
    expect(page.locator("#pulse")).to_have_text("Live")
    table("roll Ada Agility --dice 99")
    expect(page.locator("#news")).to_contain_text("RED")
    page.get_by_role("button", name="Bo", exact=True).click()
    expect(page.locator("#news")).to_be_empty(timeout=1000)


def test_news_is_told_in_the_words_of_the_page(finger, table, expect):
    page = finger().page
    expect(page.locator("#pulse")).to_have_text("Live")
    table("rules set karma.defeat_public=7")
    expect(page.locator("#news")).to_contain_text("“Karma, defeat public”")


def test_a_player_attacks_with_a_power_that_is_not_listed_as_an_attack(finger, table, expect):
    table("initiative Siren")
    ada = finger("Ada")
    ada.table("Power or gear")
    ada.tap("Flight")
    expect(ada.page.locator("#step")).not_to_contain_text("Dodging")
    ada.tap("Force")
    ada.tap("Siren")
    command = last(table)["command"]
    assert (command["attack"], command["form"]) == ("Flight", "force")


def test_a_refused_field_is_not_hidden_behind_the_submit_button(finger, expect):
    judge = finger(size=(360, 740))
    judge.table("Begin a fight")
    judge.tap("Another foe")
    expect(judge.page.get_by_label("Player", exact=True)).to_have_count(0)
    judge.abilities()
    judge.write("Power", "Big claws")
    judge.write("Name", "Crab")
    judge.tap("Add a character")
    expect(judge.page.get_by_role("alert")).to_contain_text("Its rank")
    assert in_view(judge.page.get_by_role("combobox", name="Its rank"))


def test_foes_added_one_after_another_begin_one_fight(finger, expect):
    judge = finger()
    judge.table("Begin a fight")
    judge.tap("Robot")
    judge.digits("2")
    judge.tap("Add them")
    judge.tap("More foes")
    expect(judge.page.locator(".gathered")).to_have_count(2)
    judge.tap("unhurt")
    judge.tap("Roll initiative")
    for name in ("Robot 2", "Thug 3"):
        expect(judge.page.locator("#fight")).to_contain_text(name)


def test_a_new_session_offers_to_heal_last_weeks_wounds(finger, table, expect):
    table.script("""
        damage Ada 25
        session end
    """)
    judge = finger()
    judge.table("Start session")
    judge.tap("Start session")
    expect(judge.page.locator("#result").get_by_role("button", name="Let time pass")).to_be_visible()
    judge.tap("Heal in full Ada")
    expect(judge.page.get_by_role("button", name="Ada: Health 80/80")).to_be_visible()


def test_a_player_sees_the_order_of_a_fight_without_scrolling(finger, table, expect):
    ada = finger("Ada")
    table("initiative Siren --dice 2,9")
    order = ada.page.locator("#order")
    expect(order).to_contain_text("First: the foes Siren Then: the heroes Ada, Bo")
    assert in_view(order) and in_view(ada.page.get_by_role("button", name="Bare hands"))


def test_an_empty_keypad_asks_for_its_number_and_stays_open(finger, table, expect):
    judge = finger()
    judge.table("Begin a fight")
    judge.tap("Robot")
    judge.tap("Add them")
    expect(judge.page.get_by_role("alert")).to_contain_text('Enter a number for "How many" first.')
    judge.digits("2")
    judge.tap("Add them")
    expect(judge.page.locator("#result")).to_contain_text("Robot 2")


def test_the_form_for_saying_why_not_names_its_request(finger, served, table):
    table('request Ada "award Ada 5 pluck"')
    judge = finger()
    judge.tap("Say why not")
    assert "Ada asks for an award of 5 Karma: pluck" in judge.page.locator("#step header").inner_text()


def test_a_menu_does_not_open_with_the_refusal_of_something_that_nobody_chose(finger, served, table):
    table("spend Bo 785 rent")
    bo = finger("Bo")
    bo.table("Ask: Advance")
    shown = bo.page.locator("#step").inner_text()
    assert "10 to 11" in shown and "cannot pay" not in shown
    assert "The next rank: nothing is within reach now." in shown
