"""Fields that a line writes with syntax are given in parts."""

import re

import pytest

from cli.verbs.forms import fields_of
from cli.verbs.games import game_of
from cli.verbs.verb import write_verb
from ledger.system import load_system, system_names
from tests.cli.web.serving import serving
from tests.cli.web.table.test_presses import act, words
from tests.cli.web.table.touching import last

ADD = {"verb": "character add", "values": {"name": "Cy"}}
GOOD = [["Good"] * 7]


def inputs(**fields):
    return {
        f"f.{name}.{number}.{place}": text
        for name, rows in fields.items()
        for number, row in enumerate(rows)
        for place, text in enumerate(row)
    }


@pytest.mark.parametrize(
    ("system", "field", "rows", "typed"),
    [
        ("faserip", "stats", [["Shift X", "17", *["Good"] * 5]], "Shift X 17 Good Good Good Good Good"),
        (
            "faserip",
            "power",
            [["Flight", "Amazing"], [""], ["Mimicry", "12", "3"]],
            ["Flight=Amazing", "Mimicry=12,cost=3"],
        ),
        ("faserip", "attack", [["Claws", "edged", "", "Agility"]], ["Claws=edged,trait=Agility"]),
        ("faserip", "talent", [["Guns", "", "shooting"]], ["Guns,helps=shooting"]),
        ("faserip", "gear", [["Rope, long"], ["Shield", "Good"]], ['"Rope, long"', "Shield=Good"]),
        ("faserip", "armor", [["Typical"]], "Typical"),
        ("gurps", "skills", [["Stealth", "13"]], ["Stealth=13"]),
        ("storypath", "traits", [["2", "", "4"]], ["Intellect=2", "Resolve=4"]),
        ("storypath", "weapons", [["Spear", "melee", "lethal, reach"]], ["Spear=melee,lethal, reach"]),
    ],
)
def test_parts_are_stored_as_a_line_would_have_them(table, tmp_path, system, field, rows, typed):
    table(f"init Test --system {system}")
    fields = ({"stats": GOOD} if system == "faserip" else {}) | {field: rows}
    with serving(table.path, tmp_path / "links.json") as served:
        assert act(served, "Judge", ADD, **inputs(**fields)).status_code == 200
    assert last(table)["command"][field] == typed


def test_a_half_filled_row_is_refused_and_the_form_keeps_everything(served, table):
    before = last(table)
    given = inputs(stats=[["17", *["Good"] * 6]], attack=[["<Claws>"]], gear=[["Rope"]])
    answer = act(served, "Judge", ADD, **given)
    assert 'Under "Attacks", fill in "Its kind" for <Claws>.' in words(answer)
    assert last(table) == before
    for kept in (
        'name="f.stats.0.0" value="17"',
        'value="Good" selected',
        'name="f.attack.0.0" value="&lt;Claws&gt;"',
        'name="f.attack.1.0" value=""',
        '<details class="rare" open>',
    ):
        assert kept in answer.text


def test_a_hero_without_abilities_is_not_offered_the_ranks_of_an_example(served):
    said = words(act(served, "Judge", ADD, **inputs(power=[["Flight", "Good"]])))
    assert "A character needs Abilities" in said and "Ex Rm" not in said


def test_a_part_that_is_no_number_is_refused_without_showing_syntax(served):
    said = words(act(served, "Judge", ADD, **inputs(stats=GOOD, power=[["Blast", "Good", "two"]])))
    assert 'give "Cost per rank, if not 1" as a whole number' in said and "=" not in said


def test_an_edit_without_a_reason_asks_for_one_and_makes_none_up(served):
    edit = {"verb": "character edit", "values": {"name": "@2"}}
    answer = act(served, "Judge", edit, **inputs(armor=[["Good"]]))
    assert answer.status_code == 422 and 'data-fills="note"' in answer.text
    assert 'name="f.note" value=""' in answer.text and '<option value="Good" selected>' in answer.text


def test_editing_one_ability_keeps_the_other_six(served, table):
    before = table("show Ada")["abilities"]
    edit = {"verb": "character edit", "values": {"name": "@2", "note": "a slip"}}
    act(served, "Judge", edit, **inputs(stats=[["", "", "Amazing"]]))
    after = table("show Ada")["abilities"]
    assert [name for name in after if after[name] != before[name]] == ["strength"]


def test_a_field_that_is_posted_whole_is_taken_and_shown_again_whole(served, table):
    whole = {"f.stats": "Ex Rm Gd Ex Ty Gd Ex", "f.power": "Flight=Rm\nBolt"}
    assert "Flight=Rm&#10;Bolt&#10;</textarea>" in act(served, "Judge", ADD, **whole).text
    act(served, "Judge", ADD, **whole | {"f.power": "Flight=Rm\nBolt=Gd"})
    assert list(table("show Cy")["powers"]) == ["Flight", "Bolt"]


@pytest.mark.parametrize("system", system_names())
def test_no_field_of_a_games_own_asks_for_an_equals_sign(system):
    controls = game_of(system).controls()
    fields = [
        (command.verb, field)
        for command in load_system(system).commands.values()
        for field in fields_of(write_verb(command), controls)
    ]
    assert {field.param.wording.parts for _, field in fields} == {"", "paper", *controls.parts}
    typed = {
        (verb, it.param.name)
        for verb, it in fields
        if re.search(r"\w=\w", it.hint) and not it.param.wording.parts
    }
    assert typed == {("init", "settings"), ("rules set", "settings")}  # Both have pages of their own.


def test_a_house_rule_is_set_on_its_own_page(served):
    link = '<a class="key" href="house-rules">Set a house rule</a>'
    assert link in act(served, "Judge", {"menu": "every verb"}).text
    assert "house rule" not in act(served, "Ada", {"menu": "every verb"}).text


@pytest.mark.parametrize("system", system_names())
def test_a_sheet_is_compared_with_paper_without_syntax(table, tmp_path, system):
    table(f"demo --system {system}")
    hero = table("status")["characters"][0]["name"]
    path, label = {
        "faserip": ("karma.earned", "Earned Karma"),
        "gurps": ("attributes.Will", "Will"),
        "storypath": ("skills.Close Combat", "Close Combat"),
    }[system]
    group, name = path.split(".")
    actual = table(f"show {hero}")[group][name]
    check = {"verb": "check", "values": {"name": hero}}
    with serving(table.path, tmp_path / "links.json") as served:
        form = act(served, "Judge", {"verb": "check", "form": True})
        assert f'<option value="{path}">{label}</option>' in form.text and "One a line" not in form.text
        wrong = words(act(served, "Judge", check, **inputs(values=[[path, str(actual + 1)]])))
        assert f"{label}: expected {actual + 1}, actual {actual}" in wrong and path not in wrong
        right = words(act(served, "Judge", check, **inputs(values=[[path, str(actual)]])))
        assert f"{label} {actual}" in right and path not in right


@pytest.mark.parametrize("verb", ["session edit", "session add"])
def test_a_sessions_own_fields_are_not_folded_away(verb):
    system = load_system("faserip")
    fields = fields_of(write_verb(system.commands[verb]), game_of("faserip").controls())
    assert {field.param.name for field in fields if field.usual} >= {"title", "date", "present"}
