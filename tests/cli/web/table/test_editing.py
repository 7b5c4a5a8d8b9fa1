"""A form that edits opens on the present values, and sends only what was changed."""

import re

import pytest

from tests.cli.web.table.test_presses import act
from tests.cli.web.table.touching import CAMPAIGN, in_view, last

FASERIP = f"""{CAMPAIGN}
    character edit Ada --attack Claws=edged,damage=33,trait=Agility --talent Guns,tier=2,helps=shooting --note x
    character edit Ada --gear '"Rope, long", Shield=Rm' --contact Gaff --real-name "Ada L" --about Tall --note x
"""
GURPS = """
    init Test --system gurps
    character add Ada --player Sam --iq 12 --skill Stealth=13 --skill Karate=11 --trait Luck
    power add Ada Light --source super --talent 2
    ability add Ada Laser --power Light --points 40 --passive --uses 3 --enhancement "Area Effect=2"
"""
STORYPATH = """
    init Test --system storypath
    character add Ada --player Sam --trait Might=3 --soft-armor 1 --weapon Spear=melee,lethal --weapon Axe=melee
"""


def editing(judge, form="Edit a sheet"):
    judge.card("Ada")
    judge.tap("Other…", "#step")
    judge.tap(form, "#step")
    return judge.page.locator("#step")


def row(form, name):
    return form.locator(".item", has=form.page.locator(f'input[value="{name}"]'))


def sent(judge, table, form="Edit a sheet"):
    judge.write("Why", "a slip")
    judge.tap(form, "#step")
    return {name: value for name, value in last(table)["command"].items() if name not in ("verb", "name")}


def given(items):
    return {name: {key: value for key, value in parts.items() if value} for name, parts in items.items()}


@pytest.mark.parametrize("campaign", [FASERIP], ids=["faserip"])
def test_notes_and_the_parts_of_an_attack_need_no_syntax(finger, table, expect):
    judge = finger()
    form = editing(judge)
    row(form, "Flight").get_by_label("Note").fill('By day, Never "low",cost=3')
    row(form, "Rope, long").get_by_label("Note").fill("Nylon, Red")
    claws = row(form, "Claws")
    claws.get_by_text("More about it").click()
    claws.get_by_label("Its kind").select_option("none")
    claws.get_by_label("Made of").fill("Venom")
    claws.get_by_label("Covers an area").select_option("yes")
    claws.get_by_label("resisted by").select_option("Endurance")
    assert sent(judge, table).keys() == {"power", "gear", "attack"}
    ada = table("show Ada")
    assert ada["powers"]["Flight"]["note"] == "By day, Never 'low',cost=3"
    assert ada["gear"]["Rope, long"]["note"] == "Nylon, Red"
    unusual = {"kind": "venom", "area": True, "resisted_by": "Endurance"}
    assert given(ada["attacks"])["Claws"] == {"damage": 33, "trait": "Agility", **unusual}

    judge.page.reload()
    form = editing(judge)
    row(form, "Claws").get_by_label("Covers an area").select_option("")
    row(form, "Flight").get_by_label("Note").fill("")
    assert sent(judge, table).keys() == {"power", "attack"}
    ada = table("show Ada")
    assert (ada["attacks"]["Claws"]["area"], ada["powers"]["Flight"]["note"]) == (None, None)


@pytest.mark.parametrize("campaign", [FASERIP], ids=["faserip"])
def test_a_sheet_shows_what_it_has_and_sends_what_changed(finger, table, expect):
    judge = finger()
    form = editing(judge)
    expect(row(form, "Flight").get_by_label("Its rank")).to_have_value("Remarkable")
    expect(form.get_by_role("combobox", name="Fighting", exact=True)).to_have_value("Excellent")
    for name in ("Guns", "Rope, long", "Shield", "Gaff"):
        expect(row(form, name)).to_be_visible()
    table("damage Ada 10")  # The Health in the form is stale from here on.
    row(form, "Claws").get_by_label("Its kind").select_option("blunt")
    row(form, "Guns").get_by_label("Always helps").select_option("")
    row(form, "Shield").get_by_label("Rank").select_option("")
    form.locator("#field-attack").get_by_label("Remove Bolt").check()
    form.get_by_label("Remove Rope, long").check()
    assert sent(judge, table).keys() == {"attack", "talent", "gear", "drop"}
    ada = table("show Ada")
    assert given(ada["attacks"]) == {"Claws": {"form": "blunt", "damage": 33, "trait": "Agility"}}
    assert list(ada["powers"]) == ["Flight", "Bolt"]
    assert given(ada["talents"]) == {"Guns": {"tier": 2}}
    assert given(ada["gear"]) == {"Shield": {}}
    assert (ada["health"], ada["real_name"]) == (ada["max_health"] - 10, "Ada L")


@pytest.mark.parametrize("campaign", [FASERIP], ids=["faserip"])
def test_a_value_is_emptied_and_a_stunt_removed_with_its_power(finger, table, expect):
    table('character edit Ada --about "Tall.\nQuick."')
    judge = finger()
    form = editing(judge)
    judge.tap("Edit a sheet", "#step")
    expect(judge.page.get_by_role("alert")).to_contain_text("Nothing in the form was changed")
    judge.unfold()
    judge.write("Real name", "")
    form.get_by_label("The stunt Loop").check()
    form.get_by_label("Remove Flight").check()
    assert sent(judge, table) == {"real_name": "", "drop": ["stunt:Loop", "power:Flight"]}


@pytest.mark.parametrize("campaign", [GURPS], ids=["gurps"])
def test_a_gurps_sheet_and_ability_open_on_their_values(finger, table, expect):
    judge = finger()
    form = editing(judge)
    expect(form.get_by_label("IQ", exact=True)).to_have_value("12")
    row(form, "Stealth").get_by_label("Its level").fill("14")
    form.get_by_label("Remove Luck").check()
    assert sent(judge, table) == {"skills": ["Stealth=14"], "drop": ["Luck"]}

    editing(judge, "Edit an ability")
    judge.tap("Laser", "#step")
    expect(form.get_by_label("Points")).to_have_value("40")
    judge.unfold()
    form.get_by_label("Passive").uncheck()
    judge.write("Uses a day", "")
    assert sent(judge, table, "Edit an ability") == {"ability": "Laser", "drop": ["passive", "uses"]}


@pytest.mark.parametrize("campaign", [STORYPATH], ids=["storypath"])
def test_a_storypath_sheet_is_chosen_first_and_opens_on_its_values(finger, table, expect):
    judge = finger()
    judge.tap("Other…")
    judge.tap("Edit a sheet", "#step")
    judge.tap("Ada", "#step")
    form = judge.page.locator("#step")
    expect(form.get_by_role("combobox", name="Might", exact=True)).to_have_value("3")
    judge.choose("Stamina", "2")
    row(form, "Spear").get_by_label("Kind").select_option("thrown")
    form.get_by_label("Remove Axe").check()
    assert sent(judge, table) == {
        "traits": ["Stamina=2"],
        "weapons": ["Spear=thrown,lethal"],
        "discard": ["Axe"],
    }


def test_a_reason_is_given_in_the_form_that_holds_what_was_typed(finger, table, expect):
    judge = finger()
    form = editing(judge)
    row(form, "Flight").get_by_label("Its rank").select_option("Amazing")
    judge.tap("Edit a sheet", "#step")
    judge.tap("Give a reason")
    why = form.get_by_role("textbox", name="Why", exact=True)
    expect(why).to_be_focused()
    assert in_view(why)
    expect(row(form, "Flight").get_by_label("Its rank")).to_have_value("Amazing")
    judge.page.keyboard.type("a slip\n")
    expect(form).to_be_empty()
    assert last(table)["command"]["power"] == ["Flight=Amazing"]


def test_a_sheets_form_marks_what_is_secret(finger, table, expect):
    table("character edit Ada --power Xyzzy=Gd --real-name Quill --about Tall --note x --secret")
    judge = finger()
    form = editing(judge)
    expect(row(form, "Xyzzy").locator(".tag.secret")).to_be_visible()
    expect(form.locator(".tag.secret")).to_have_count(3)
    row(form, "Xyzzy").scroll_into_view_if_needed()


def test_a_sessions_form_names_the_session_and_offers_only_heroes_whose_attendance_can_change(table, served):
    table("character add Brute --like Ada --npc")
    table("session add Earlier --number 7 --present Ada")
    table("character retire Ada")
    form = act(served, "Judge", {"verb": "session edit", "values": {"number": "7"}, "form": True}).text
    offered = {
        field: {table(f"show {who}")["name"] for who in re.findall(f'name="f.{field}" value="([^"]+)"', form)}
        for field in ("present", "absent")
    }
    assert "Session 7" in form
    assert (
        offered["absent"] == {"Ada"}
        and "Bo" in offered["present"]
        and not {"Ada", "Brute"} & offered["present"]
    )
