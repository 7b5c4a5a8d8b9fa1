"""Each line, cell and key of a sheet is used, harmless, or listed as not read."""

import pytest

from tests.ledger.faserip.importers.test_sheets import HEADER, NUMBERS, STATS, names, numbers, powers

LINE = "F Ex A Rm S 12 E Ex R Ty I Gd P In"
VOLT = f"Volt\n{LINE}\n"
YAML = "{fighting: Ex, agility: Rm, strength: 12, endurance: 20, reason: 6, intuition: 10, psyche: 40}"
RANKS = dict(
    zip(
        ["Fighting", "Agility", "Strength", "Endurance", "Reason", "Intuition", "Psyche"],
        NUMBERS,
        strict=True,
    )
)
CODES = dict(zip(RANKS, ["Ex", "Rm", "Gd", "Ex", "Ty", "Gd", "In"], strict=True))


def each(form):
    return "".join(form.format(it, CODES[it], RANKS[it], it[0]) + "\n" for it in RANKS)


def report(table, saved, content, options="", name="file"):
    return table(f"import {saved(content, name)} {options}")["files"][0]


LAYOUTS = {
    "brackets": "VOLT:\n" + each("{3}) {1}{2}"),
    "leaders": "Volt\n====\n" + each("{0}.......{1} ({2})"),
    "rows": "# Volt\n| Ability | Rank | Value |\n|---|---|---|\n" + each("| **{0}** | {1} | {2} |"),
    "tabs": "Name\tVolt\n" + each("{0}\t{1}\t{2}"),
    "two columns": "Name,Volt\n" + each("{0},{2}"),
    "downwards": "Volt\n" + each("{0}\n{1}\n{2}"),
    "under a date": f"July 15, 2017\nCapes and Dice\nVolt\n{LINE}",
    "bold cells": f"|{HEADER}|\n|**Volt**,{STATS}|".replace(",", "|"),
    "one line": f"Volt: {LINE}",
    "pairs": "Volt\nF A S E R I P\nEx 20 Rm 30 Gd 12 Ex 20 Ty 6 Gd 10 In 40",
    "aligned roster": "Name   F  A  S  E  R  I  P\nVolt   Ex Rm 12 Ex Ty Gd In",
    "under sections": "# Heroes\n## Volt\n### Early life\nBorn at sea.\n### Abilities\n" + each("- {0}: {2}"),
    "sheet title": "# Character Sheet: Volt\nFASERIP: Ex Rm 12 Ex Ty Gd In",
    "hero name": "Hero Name: Volt\nName: Ada Marsh\n" + each("{0} = {2}"),
    "no subject": "Volt\nInitial Roll Initial Rank Initial Rank # Current Rank Current Rank #\n"
    + each("{0} 50 Poor 3 {1} {2}"),
    "map by name": {"Volt": {"stats": {it[0]: {"rank": CODES[it], "value": RANKS[it]} for it in RANKS}}},
    "list of abilities": [{"name": "Volt", "abilities": [{"name": it, "value": RANKS[it]} for it in RANKS]}],
    "seven in a string": {"characters": [{"name": "Volt", "faserip": "Ex Rm 12 Ex Ty Gd In"}]},
    "forms": {
        "name": "Volt",
        "forms": [{"name": "Big"} | dict.fromkeys(RANKS, 50), {"isPrimary": True} | RANKS],
    },
    "rows in a list": {"name": "Volt", "abilities": [[it[0], RANKS[it], CODES[it]] for it in RANKS]},
    "deep inside": {"name": "Volt", "issues": [{"sheet": {"rolled": [[it, RANKS[it]] for it in RANKS]}}]},
    "versions": {"name": "Volt", "versions": [{"blocks": [RANKS]}, {"blocks": [dict.fromkeys(RANKS, 50)]}]},
    "python": f"# Ours\nheroes = [{ {'Name': 'Volt', 'NPC': False, 'Talents': ('Law',)} | RANKS }]",
    "modifiers": "Volt\n" + each("{3}: {1} {2} +1 [Stone Body +3]"),
    "subtitle": f"Volt\n\nAda Marsh \u2014 Mutant\n\nPrimary Abilities\n{LINE}",
    "yaml": f"name: Volt\nstats: {YAML}\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_abilities_are_found_however_they_are_laid_out(empty, saved, layout):
    report(empty, saved, LAYOUTS[layout])
    assert [it.lower() for it in names(empty)] == ["volt"]
    assert numbers(empty, "Volt") == NUMBERS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Flight: Sh-Y, uses Mn in town", {"Flight": 200}),
        ("Blast: In every round he may fire", {}),
        ("Blast: In moonlight she glows", {}),
        ("Blast: In 3 rounds", {}),
        ("Senses: In sight, and Gd hearing", {"Senses": 40}),
        ("Blast: In range and damage", {"Blast": 40}),
        ("Claws: Class 1000 material", {}),
        ("Claws: Amazing material strength, Remarkable damage", {"Claws": 30}),
        ("BODY ARMOR. His skin gives Incredible protection.", {"BODY ARMOR": 40}),
        ("Leaping: 3 areas", {}),
        ("Aim: +1", {}),
        ("Extra Arms (4): Good", {"Extra Arms (4)": 10}),
        ("Chemical X", {}),
        ("He lifts things that are Amazing", {}),
        ("Flight (Rm), Claws (Ex); Radar: Gd", {"Flight": 30, "Claws": 20, "Radar": 10}),
        ("Flight: Rm, or Ex in rain", {"Flight": 30}),
        ("Resistance to Fire, Heat and Cold: Am", {"Resistance to Fire, Heat and Cold": 50}),
        ("Force Field: Rm\nArmor: Gd", {"Force Field": 30, "Armor": 10}),
        ("### Flight\nRank: Rm\nRange: Good\n### Claws\nExcellent (20)", {"Flight": 30, "Claws": 20}),
        ("- Flight: Rm\n  - Range: Gd\n  - Limitation: rain\n- Claws: Ex", {"Flight": 30, "Claws": 20}),
        ("Flight: Rm\nPower Stunts:\n- Boom: Ex\nClaws: Ex", {"Flight": 30, "Claws": 20}),
        ("Flight: Rm\nWeakness: Water\nClaws: Ex", {"Flight": 30, "Claws": 20}),
        ("| Power | Rank | Notes |\n|--|--|--|\n| Flight | Rm | calm air |", {"Flight": 30}),
        ("Flight: Rm\n\nEquipment:\nRifle: Ex", {"Flight": 30}),
    ],
)
def test_only_a_name_with_its_rank_becomes_a_power(empty, saved, text, expected):
    file = report(empty, saved, f"{VOLT}Powers:\n{text}")
    assert powers(empty, "Volt") == expected
    if not expected:
        assert [it["text"] for it in file["sheets"][0]["unread"]] == [text]
        assert empty.show("Volt", "about") == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Talents: Martial Arts A, B and E, Law.",
            ["Martial Arts A", "Martial Arts B", "Martial Arts E", "Law"],
        ),
        ("Talents: Law, Pilot,\nGuns\nBack to the index", ["Law", "Pilot", "Guns"]),
        ("Talents: Volt is skilled in Law, Pilot and Guns.", []),
        ("Talents: None", []),
        (
            "Talents:\n- Law: knows courts, judges, and clerks\n- Weapons\n\nThanks for reading",
            ["Law", "Weapons"],
        ),
        ("Talents\nScience: Physics\nGuns (+1CS to hit)", ["Science: Physics", "Guns (+1CS to hit)"]),
    ],
)
def test_only_names_become_talents(empty, saved, text, expected):
    report(empty, saved, VOLT + text)
    assert list(empty.show("Volt", "talents")) == expected


def test_a_new_character_keeps_what_the_sheet_states(empty, saved):
    text = (
        f"{VOLT}Real Name: Ada Marsh\nHealth: 40/82\nCurrent Karma: 450\nPowers: Body Armor (Gd)\n"
        "Talents: Guns (tier 2)\nEquipment: Shield (Rm), Rope\nHistory: Born at sea."
    )
    assert report(empty, saved, text)["warnings"] == []
    sheet = empty("show Volt")
    assert (sheet["real_name"], sheet["health"], sheet["karma"]["earned"]) == ("Ada Marsh", 40, 450)
    assert (sheet["armor"], sheet["talents"]["Guns"]["tier"]) == (10, 2)
    assert {name: it["number"] for name, it in sheet["gear"].items()} == {"Shield": 30, "Rope": None}
    assert sheet["about"] == "History: Born at sea."


@pytest.mark.parametrize(
    ("content", "earned"),
    [(VOLT + "Karma: 300", 300), (VOLT + "Karma: 56/300", 0), (f"{HEADER},K\nVolt,{STATS},70", 0)],
)
def test_karma_that_is_not_the_sum_is_warned_of(empty, saved, content, earned):
    assert "Karma" in report(empty, saved, content)["warnings"][0]["text"]
    assert empty.show("Volt", "karma.earned") == earned


def test_a_title_under_a_banner_is_warned_of(empty, saved):
    file = report(empty, saved, f"Marvel Super Heroes\n\nCapes Galore\n\n{LINE}")
    assert "the name is taken from line 3" in file["warnings"][0]["text"]


def test_nothing_is_cut_short(empty, saved):
    long, longer = "word " * 600 + "end", "more " * 3000 + "last"
    file = report(empty, saved, f"{VOLT}Talents: {'x' * 120}\n\n{long}\n{longer}")
    assert [it["text"] for it in file["sheets"][0]["unread"]] == ["x" * 120, long, longer]
    assert empty.show("Volt", "about").endswith(long)
    assert "a description holds 10,000" in file["warnings"][0]["text"]


def test_a_column_or_key_without_a_role_is_listed_and_described(empty, saved):
    file = report(empty, saved, f"Our team\n{HEADER},Size\nVolt,{STATS},big")
    assert [it["where"] for it in file["unread"]] == ["row 1", "column 9"]
    file = report(empty, saved, {"team": "Watch", "heroes": [{"name": "Moth", "size": "small"} | RANKS]})
    assert file["unread"] == [{"where": "team", "text": "Watch"}]
    assert file["sheets"][0]["unread"] == [{"where": "size", "text": "size: small"}]
    assert [empty.show(it, "about") for it in ("Volt", "Moth")] == ["Size: big", "size: small"]


def test_a_dry_run_shows_the_sheet_beside_what_was_left(empty, saved):
    text = empty.text(f"import {saved(VOLT + 'Powers: Flight (Rm), Hunch')} --dry-run")
    assert all(words in text for words in ("Strength 12", "Flight 30", "Not read, line 3: Hunch"))
    assert names(empty) == []


def test_an_update_drops_only_from_a_list_that_was_read_in_full(empty, saved):
    report(empty, saved, VOLT + "Powers: Flight (Rm), Claws (Ex)\nTalents: Law, Guns\nContacts: Press")
    empty("character rename Volt Spark")
    empty("damage Spark 10")
    changed = VOLT + "Current Karma: 900\nPowers: Flight (In), Claws (sharp)\nTalents: Law"
    assert report(empty, saved, changed, "--update")["updated"] == 1
    sheet = empty("show Spark")
    assert (names(empty), powers(empty, "Spark")) == (["Spark"], {"Flight": 40, "Claws": 20})
    assert (list(sheet["talents"]), sheet["contacts"]) == (["Law"], ["Press"])
    assert (sheet["health"], sheet["karma"]["earned"]) == (72, 0)
    assert empty(f"import {saved(changed)} --update")["entry"] is None


def test_yaml_may_use_aliases_and_its_scalars_stay_as_typed(empty, saved):
    report(empty, saved, f"- &a\n  name: Volt\n  stats: {YAML}\n- <<: *a\n  name: No\n", name="team.yml")
    assert (names(empty), numbers(empty, "No")) == (["Volt", "No"], NUMBERS)


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOMB, "aliases written out"),
        ("a: &a [*a]", "nested deeper"),
        ("a: " + "[" * 900, "nested deeper"),
        ("name: !!python/name:os.getcwd", "only plain data"),
        ("name: Volt\nname: Moth", "given twice"),
        ("name: [Volt\nstats: 3", "breaks off at line 2"),
        ("#" * 1_000_001, "limit of 1,000,000"),
    ],
    ids=["aliases", "circle", "depth", "tag", "repeat", "broken", "size"],
)
def test_yaml_past_a_limit_is_refused(empty, saved, text, cause):
    empty.refused(f"import {saved(text, 'hero.yaml')}", because=cause)


def test_a_key_that_was_not_read_is_named_once(empty, saved):
    sheet = {"name": "Moth", "size": "small"} | RANKS
    assert "Not read: size: small" in empty.text(f"import {saved(sheet)} --dry-run")


@pytest.mark.parametrize(("text", "number"), [("Poor -1", 4), ("Rm-32", 32), ("Am, when angry", 50)])
def test_what_follows_an_abilitys_rank_is_listed_and_never_its_number(empty, saved, text, number):
    (sheet,) = report(empty, saved, VOLT.replace("P In", f"\nPsyche: {text}"))["sheets"]
    assert (numbers(empty, "Volt")[6], len(sheet["unread"])) == (number, int(text != "Rm-32"))


@pytest.mark.parametrize("text", ["Rm/In", "Gd or Ex", "Gd Ex", "10 years of training", "Good at chess"])
def test_an_ability_with_two_values_or_none_is_refused(empty, saved, text):
    path = saved(VOLT.replace("P In", "\nPsyche: " + text))
    empty.refused(f"import {path}", because=f'Psyche "{text}" is not a rank')


@pytest.mark.parametrize(
    ("text", "armor", "against"),
    [
        ("Powers:\nBody Armor: Rm protection vs. Physical and Energy", 30, ["energy"]),
        ("Powers:\nStone Hide: Rm physical and energy protection", 30, ["energy"]),
        ("Armor: Rm against physical and energy attacks", 30, ["energy"]),
        ("Equipment:\nSuit: Gd protection from heat and cold", 0, ["heat", "cold"]),
        ("Powers:\nBody Armor: Rm vs. Physical, Gd vs. Energy", 30, []),
        ("Powers:\nBody Armor: Rm, useless against energy", 30, []),
        ("Powers:\nBlast: Rm energy against one target", 0, []),
    ],
)
def test_armor_stops_what_the_sheet_says_that_it_does(empty, saved, text, armor, against):
    said = empty.text(f"import {saved(VOLT + text)}")
    sheet = empty("show Volt")
    assert (sheet["armor"], [kind for it in sheet["protections"].values() for kind in it["against"]]) == (
        armor,
        against,
    )
    assert ("counts against" in said, "is the armor" in said) == (bool(against), bool(armor))


@pytest.mark.parametrize(
    "rows",
    [
        "NAME\tTYPE\nMrs. Reed\tPress\nBig Al\tCrime",
        "| Who | Field |\n|--|--|\n| Mrs. Reed | Press |\n| Big Al | |",
    ],
)
def test_a_table_gives_a_name_for_each_row_and_its_details_give_none(empty, saved, rows):
    report(empty, saved, f"{VOLT}Contacts\n{rows}\nContact Details\nMrs. Reed\n\nThe paper prints, and asks.")
    assert empty.show("Volt", "contacts") == ["Mrs. Reed", "Big Al"]
    assert empty.show("Volt", "about").endswith("The paper prints, and asks.")


@pytest.mark.parametrize(
    "keys",
    [
        {"powerDetails": {"max": 4, "list": [{"name": "Flight", "value": 32}]}, "powers": []},
        {"powers": {"travel": [{"powerName": "Flight", "powerRank": 32}], "count": 1}},
        {"powers": [{"entry": {"entryname": "Flight"}, "rank": 32}, {"roll": 4, "rank": 8}]},
        {"powers": [["Flight", "Rm", 32]]},
    ],
)
def test_a_list_is_found_however_a_program_wraps_it(empty, saved, keys):
    report(empty, saved, {"name": "Volt", "contacts": ["Law: Mrs. Marsh"]} | RANKS | keys)
    assert (powers(empty, "Volt"), empty.show("Volt", "contacts")) == ({"Flight": 32}, ["Law: Mrs. Marsh"])


def test_a_name_that_a_command_reserves_does_not_spoil_the_sheet(empty, saved):
    report(empty, saved, {"name": "Volt", "powers": {"Mental": "Gd"}, "contacts": ["Count", "Press"]} | RANKS)
    assert (powers(empty, "Volt"), empty.show("Volt", "contacts")) == ({"Mental (power)": 10}, ["Press"])


def test_a_guess_is_said_to_be_one_and_a_stated_field_beats_it(empty, saved):
    text = f"Volt\nAda Marsh, engineer\n{LINE}\n"
    said = empty.text(f"import {saved(text)} --dry-run")
    assert "Guessed for Volt: the name, from line 1; the real name, from line 2." in said
    assert "Guessed" not in empty.text(f"import {saved(f'# {text}Real Name: Jo Bell')}")
    assert empty.show("Volt", "real_name") == "Jo Bell"
