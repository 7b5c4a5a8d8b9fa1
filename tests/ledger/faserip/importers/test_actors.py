import pytest

from tests.ledger.faserip.importers.test_sheets import ABILITIES, NUMBERS, names, numbers, powers

HISTORY = [
    {"timestamp": "2026-03-05T02:10:00.000Z", "realDate": "3/4/2026", "amount": 200, "description": "Dam"},
    {"amount": -50, "reason": "Dodged", "date": "3/6/2026"},
]


def current(history=HISTORY, fund=40, used=3, name="Volt", root="system", **more):
    data = {
        "abilities": {it: {"value": n, "rank": ""} for it, n in zip(ABILITIES, NUMBERS, strict=True)},
        "attributes": {
            "health": {"value": 60, "max": 82},
            "karma": {"value": 77},
            "resources": {"rank": "Good", "value": 10},
            "popularity": {"hero": {"value": 15}},
        },
        "karma": {"advancement": fund, "history": history},
        "stunts": [{"name": "Boom", "parentPower": "Flight", "timesUsed": used}],
    }
    items = [
        {"type": "power", "name": "Flight", root: {"rank": "Remarkable", "value": 32}},
        {"type": "talent", "name": "Law", root: {}},
    ]
    return {"name": name, "type": "hero", root: data, "items": items, **more}


def older(history):
    return {
        "name": "Volt",
        "system": {
            "primaryAbilities": {it: {"number": n} for it, n in zip(ABILITIES, NUMBERS, strict=True)},
            "secondaryAbilities": {"health": {"value": 82, "max": 82}, "karma": {"value": 90}},
            "karmaTracking": {"advancementFund": 25, "history": history},
            "stunts": {"list": [{"name": "Boom", "associatedPower": "Flight", "attempts": 12}]},
        },
        "items": [{"type": "power", "name": "Flight", "system": {"rank": "Remarkable", "rankNumber": 0}}],
    }


def karma(table):
    return table.show("Volt", "karma.earned"), table.show("Volt", "karma.advancement")


@pytest.mark.parametrize("root", ["system", "data"])
def test_an_actor_brings_sheet_history_fund_and_stunts(table, saved, root):
    table("init Test --rules classic")
    assert table(f"import {saved(current(root=root))}")["files"][0]["warnings"] == []
    assert (numbers(table, "Volt"), powers(table, "Volt"), karma(table)) == (
        NUMBERS,
        {"Flight": 32},
        (110, 40),
    )
    table.plays("show Volt => health=60 stunts.Boom.successes=3 talents.Law.tier=1")
    lines = table("statement Volt")["lines"]
    assert [(it["day"], it["amount"]) for it in lines[:2]] == [("2026-03-04", 200), ("2026-03-06", -50)]
    table("undo")
    assert names(table) == []


@pytest.mark.parametrize(
    ("amounts", "expected"), [([], 77), ([0, 0], 77), ([-30, 100], 30), ([10], 0), ([-10], 0)]
)
def test_karma_is_the_history_less_the_fund_unless_there_is_none(empty, saved, amounts, expected):
    path = saved(current([{"amount": amount, "type": "Custom"} for amount in amounts]))
    empty(f"import {path}")
    assert karma(empty) == (expected, 40)
    assert empty(f"import {path}")["added"] == 0


@pytest.mark.parametrize(
    "history", [{}, [{"date": "12/31/2024, 9:05:00 PM", "amount": 150, "description": "Dam"}]]
)
def test_the_older_system_states_its_karma(empty, saved, history):
    empty(f"import {saved(older(history))}")
    assert (numbers(empty, "Volt"), powers(empty, "Volt"), karma(empty)) == (
        NUMBERS,
        {"Flight": 30},
        (90, 25),
    )
    assert empty.show("Volt", "stunts.Boom.mastered")


def test_a_later_export_adds_what_is_new_and_keeps_what_was_played_here(empty, saved):
    empty(f"import {saved(current())}")
    empty("award Volt 7 here")
    later = current([*HISTORY, {"amount": 30, "type": "Rescue"}], fund=50)
    empty(f"import {saved(later)}")
    assert (names(empty), karma(empty)) == (["Volt"], (137, 50))
    assert empty(f"import {saved(later)}")["added"] == 0


def test_a_sheet_that_changed_in_foundry_is_warned_of(empty, saved):
    empty(f"import {saved(current())}")
    later = current(used=4)
    later["system"]["abilities"]["strength"]["value"] = 13
    text = empty.text(f"import {saved(later)}")
    assert "edit the character" in text
    assert "4 successes" in text
    assert numbers(empty, "Volt") == NUMBERS


def test_an_actor_and_its_csv_export_are_the_same_rows(empty, saved):
    text = "Real Date,Game Date,Amount,Event Type,Description\n3/4/2026,,200,Rescue,Dam\n"
    log = saved(text, "karma-history-Volt.csv")
    empty(f"import {log} {saved(current())} --date-format mdy")
    assert karma(empty) == (110, 40)


def test_a_map_of_actors_makes_villains_the_judges(empty, saved):
    empty(f"import {saved({'a1': current(), 'b2': current(name='Rust', type='villain')})}")
    assert [it["name"] for it in empty("status --players")["characters"]] == ["Volt"]
    assert numbers(empty, "Rust") == NUMBERS


def test_an_unreadable_history_row_is_bad(empty, saved):
    path = saved(current([*HISTORY, {"amount": None, "description": "?"}]))
    empty.refused(f"import {path}", because="Volt, history row 3: the amount is missing")


def test_an_actor_does_not_go_into_another_game(table, saved):
    table("init Test --system storypath")
    table.refused(f"import {saved(current())}", because="--system faserip")


def test_an_older_export_changes_nothing(empty, saved):
    empty(f"import {saved(current([*HISTORY, {'amount': 30, 'type': 'Rescue'}], fund=50))}")
    assert empty(f"import {saved(current())}")["added"] == 0


def test_an_actor_keeps_its_identity_gear_and_armor_and_lists_the_rest(empty, saved):
    actor = current()
    actor["system"] |= {
        "identity": "Vi Okafor",
        "description": "<p>Tall &amp; quick</p>",
        "group": "Night Watch",
    }
    actor["items"] += [
        {
            "type": "equipment",
            "name": "Vest",
            "system": {"category": "armor", "protection": "Good", "price": "Poor"},
        },
        {"type": "equipment", "name": "Baton", "system": {"rank": "Typical", "damage": "10"}},
        {"type": "vehicle", "name": "Van", "system": {}},
    ]
    unread = empty(f"import {saved(actor)}")["files"][0]["sheets"][0]["unread"]
    assert {it["where"]: it["text"] for it in unread} == {
        "Baton": "damage 10",
        "vehicle items": "Van",
        "system.group": "Night Watch",
    }
    sheet = empty("show Volt")
    assert (sheet["real_name"], sheet["about"], sheet["armor"]) == ("Vi Okafor", "Tall & quick", 10)
    assert {name: it["number"] for name, it in sheet["gear"].items()} == {"Vest": 10, "Baton": None}


def test_an_actor_that_comes_again_is_updated_on_request(empty, saved):
    empty(f"import {saved(current())}")
    later = current()
    later["system"]["abilities"]["strength"]["value"] = 13
    later["items"][1]["name"] = "Medicine"
    assert empty(f"import {saved(later)} --update")["updated"] == 1
    assert (names(empty), karma(empty), numbers(empty, "Volt")[2]) == (["Volt"], (110, 40), 13)
    assert list(empty.show("Volt", "talents")) == ["Medicine"]
