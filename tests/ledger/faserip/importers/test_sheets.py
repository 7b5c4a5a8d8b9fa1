"""Rosters and stat blocks."""

import pytest

from tests.ledger.importers.files import xlsx

ABILITIES = ("fighting", "agility", "strength", "endurance", "reason", "intuition", "psyche")
NUMBERS = [20, 30, 12, 20, 6, 10, 40]
HEADER = "Name,F,A,S,E,R,I,P"
STATS = "Ex,Rm,12,Ex,Ty,Gd,In"
LISTS = (
    f"\ufeff,{HEADER},H,K,Res,Pop,Powers,Talents,Contacts,Size\n"
    f"0,Volt,{STATS},82.0,56,Gd,Ex,\"{{'Flight': 'Rm', 'Resist: Cold*': 'Amazing protection, 3 areas'}}\","
    "\"['Law', 'Pilot']\",\"['Press', 'Press']\",big\n"
)
BLOCKS = {
    "markdown": """### Volt

- **Fighting:** Excellent (20)
- **Agility:** Remarkable (30)
- **Strength:** Good (12)
- **Endurance:** Excellent (20)
- **Reason:** Typical (6)
- **Intuition:** Good (10)
- **Psyche:** Incredible (40)

**Powers**:
- Flight: Remarkable (30)

**Talents**:
- Law
""",
    "typed": "Name: Volt\nA hero of the docks.\nFighting:  Ex(20)\nAgility: Rm(30)\nStrength: Gd(12)\nEndurance: Ex\n"
    "Reason: 6\nIntuition: Gd(10)\nPsyche:  In(40)\nHealth: 82\nKNOWN POWERS:\nFlight: Rm speed, in calm air\n"
    "Weakness: Water\nTALENTS: Law\n",
    "letters": "Volt\nAda Marsh, engineer\n\nF Ex 20   Health 82\nA Rm 30   Karma 56\nS Gd 12\nE Ex 20\nR Ty 6\n"
    "I Gd 10\nP In 40\n\nPowers\nFlight Rm 30\n\nTalents\nLaw\n",
    "one line": "Volt\nF: 20 (Ex) A: 30 (Rm) S: 12 (Gd) E: 20 (Exc) R: 6 (Typ) I: 10 (Gd) P: 40 (Inc)\n"
    "Powers: Flight (Rm)\nTalents: Law",
    "across": "Volt\nF A S E R I P\nEx Rm Gd(12) Ex Ty Gd In\nPowers: Flight - Rm\nTalents: Law",
    "table": "# Volt\n## Abilities\n| F | A | S | E | R | I | P |\n|--|--|--|--|--|--|--|\n"
    "| Ex | Rm | 12 | Ex | Ty | Gd | In |\n## Powers\n* Flight: Rm\n## Talents\n* Law\n## History\nBorn at sea.",
}


def numbers(table, name):
    abilities = table.show(name, "abilities")
    return [abilities[it]["number"] for it in ABILITIES]


def powers(table, name):
    return {power: it["number"] for power, it in table.show(name, "powers").items()}


def names(table):
    return [it["name"] for it in table("status")["characters"]]


def test_a_roster_brings_powers_talents_and_contacts(empty, saved):
    assert empty(f"import {saved(LISTS)}")["files"][0]["warnings"] == []
    assert numbers(empty, "Volt") == NUMBERS
    assert powers(empty, "Volt") == {"Flight": 30, "Resist: Cold*": 50}
    assert list(empty.show("Volt", "talents")) == ["Law", "Pilot"]
    assert "Press" in empty.text("show Volt")


def test_a_roster_may_have_full_names_plain_lists_a_title_and_a_total(empty, saved):
    rows = [["Our team"], [], ["POWERS", *reversed(ABILITIES), "Hero"]]
    rows += [
        ["Flight (Rm), Claws: Ex 22; Radar Sense Class 1000", *reversed(NUMBERS), "Volt"],
        [*[""] * 8, "Total"],
    ]
    empty(f"import {saved(xlsx(Team=rows))}")
    assert (names(empty), numbers(empty, "Volt")) == (["Volt"], NUMBERS)
    assert powers(empty, "Volt") == {"Flight": 30, "Claws": 22, "Radar Sense": 1000}


@pytest.mark.parametrize("cell", ["Aw", "*", "", "150/40", "12.5", "-3"])
def test_an_unreadable_ability_makes_the_row_bad(empty, saved, cell):
    path = saved(f"{HEADER}\nVolt,{STATS}\nMoth,Ty,Ty,Ty,Ty,{cell},Ty,Ty\n")
    empty.refused(f"import {path}", because="row 3: Reason")
    empty(f"import {path} --skip-bad")
    assert names(empty) == ["Volt"]


def test_a_stated_total_or_a_power_that_cannot_be_used_is_a_warning(empty, saved):
    path = saved(f"{HEADER},H,Powers\nVolt,{STATS},150/40,{{'Luck': 'S'}}\n")
    text = empty.text(f"import {path}")
    assert all(words in text for words in ("150", "82", "Luck"))
    assert (empty.show("Volt", "max_health"), powers(empty, "Volt")) == (82, {})


def test_blank_and_repeated_names_are_numbered_once(empty, saved):
    path = saved(
        f"{HEADER}\n" + "".join(f"{name},{STATS}\n" for name in ("", "Thug", "thug", "", '"Lee, Jo"'))
    )
    assert len(empty(f"import {path}")["files"][0]["warnings"]) == 4
    assert empty(f"import {path}")["added"] == 0
    assert names(empty) == ["Unnamed 1", "Thug", "thug 2", "Unnamed 2", "Lee Jo"]


def test_a_character_who_was_typed_in_is_not_added_twice(heroes, saved):
    path = saved(f"{HEADER}\nBo,Ty,Ty,Ty,Ty,Ty,Ty,Ty\nAda,{STATS}\n")
    heroes(f"import {path}")
    assert names(heroes) == ["Ada", "Bo"]


def test_a_missing_ability_column_is_named(empty, saved):
    path = saved(f"Name,F,A,S,E,Mind,I,P\nVolt,{STATS}\n")
    empty.refused(f"import {path}", because="--column reason=")
    empty(f"import {path} --column reason=Mind --npc")
    assert numbers(empty, "Volt") == NUMBERS
    assert empty("status --players")["characters"] == []


def test_sheets_are_read_before_the_logs_that_need_them(empty, saved):
    log = saved("Hero,Reason,Amount\nVolt,Dam,5\n", "log")
    empty(f"import {log} {saved(LISTS)}")
    assert empty.show("Volt", "karma.earned") == 5


@pytest.mark.parametrize("form", BLOCKS)
def test_a_stat_block_is_read_from_standard_input(empty, form):
    assert "Warning" not in empty.text("import -", BLOCKS[form])
    assert (names(empty), numbers(empty, "Volt"), powers(empty, "Volt")) == (
        ["Volt"],
        NUMBERS,
        {"Flight": 30},
    )
    assert list(empty.show("Volt", "talents")) == ["Law"]


@pytest.mark.parametrize("form", BLOCKS)
def test_a_file_may_hold_several_stat_blocks(empty, form):
    empty.text("import -", BLOCKS[form] + "\n\n" + BLOCKS[form].replace("Volt", "Moth"))
    assert names(empty) == ["Volt", "Moth"]
    assert [list(empty.show(name, "talents")) for name in names(empty)] == [["Law"], ["Law"]]


def test_character_names_a_lone_stat_block(empty):
    empty.text("import - --character Spark", BLOCKS["markdown"].encode("utf-16"))
    assert names(empty) == ["Spark"]


def test_a_stat_block_without_an_ability_is_refused(empty, saved):
    empty.refused(f"import {saved(BLOCKS['letters'].replace('P In 40', ''))}", because="Psyche is missing")


def test_a_log_of_rolls_is_not_a_stat_block(heroes, saved):
    path = saved("Reason\tAmount\n" + "".join(f"{ability}\t10\n" for ability in ABILITIES))
    assert heroes(f"import {path} --character Ada")["files"][0]["format"] == "Karma log"


@pytest.mark.parametrize("ability", ["Fighting", "Agility", "Psyche"])
def test_a_mistyped_rank_is_named(empty, saved, ability):
    text = "Name: Kit\n" + "".join(
        f"{name} {'Exx' if name.title() == ability else 'Gd'}\n" for name in ABILITIES
    )
    empty.refused(f"import {saved(text)}", because=f'{ability} "Exx" is not a rank')
