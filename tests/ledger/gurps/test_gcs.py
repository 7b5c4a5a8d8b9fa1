import json

import pytest

SCORES = {"st": 9, "dx": 13, "iq": 14, "ht": 11, "will": 15, "per": 12}


def trait(name, points, **more):
    return {"name": name, "calc": {"points": points}, **more}


def sheet(version=5, **changes):
    """Marrow has spent 130 of 140 points."""
    notes = "local_notes" if version == 5 else "notes"

    def modifier(name, percent, note="", **more):
        return {"name": name, notes: note, **more} | (
            {"cost_adj": f"{percent}%"} if version == 5 else {"cost": percent}
        )

    def tagged(*tags):
        return dict.fromkeys(tags, True) if version == 2 else {"tags": [tag.title() for tag in tags]}

    bolt = [
        modifier("Area Effect", 50, levels=2),
        modifier("Costs Fatigue", -5, levels=2),
        modifier("Limited Use", -20, "3-4 uses per day"),
        modifier("Homing", 50, disabled=True),
    ]
    traits = [
        trait(
            "Frost",
            30,
            modifiers=[modifier("Power Modifier", -10, "Super")],
            children=[
                trait("Burning Attack", 30, levels="3", modifiers=bolt, **tagged("physical", "exotic"))
            ],
        ),
        trait("Frost Talent", 10, levels=2),
        trait("Telecommunication", 27, modifiers=[modifier("Telesend", 0), modifier("Telepathy", -10)]),
        trait("Clinging", 20, **tagged("physical", "exotic")),
        trait("Common Sense", 10),
        trait("Flight", 40, disabled=True, **tagged("exotic")),
    ]
    return {
        "version": version,
        "total_points": 140,
        "profile": {"name": "Marrow", "player_name": "Kim"},
        "attributes": [
            *({"attr_id": name, "calc": {"value": score, "points": 4}} for name, score in SCORES.items()),
            {"attr_id": "separator"},
            {"attr_id": "fp", "calc": {"value": 12, "current": -2}},
            {"attr_id": "hp", "calc": {"value": 10, "current": 7}},
        ],
        "advantages" if version == 2 else "traits": traits,
        "skills": [
            {
                "name": "Fighting",
                "children": [
                    {"name": "Guns", "specialization": "Pistol", "points": 8, "calc": {"level": 15}}
                ],
            },
            {"name": "Stealth", "points": 1, "calc": {"level": 12}},
        ],
    } | changes


@pytest.fixture
def bring(table, tmp_path):
    table("init Test --system gurps")

    def line(content):
        path = tmp_path / "sheet.gcs"
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return f"import '{path}'"

    return line


@pytest.mark.parametrize("version", [2, 3, 4, 5])
def test_a_sheet_comes_in_with_the_values_that_it_states(table, bring, version):
    said = table.text(bring(sheet(version)))
    assert "Frost (super) with Talent 2" in said
    assert "Telepathy (psionic) with Talent 0" in said
    it = table("show Marrow")
    assert [it[key] for key in ("fp", "max_fp", "hp", "max_hp", "points", "total_points")] == [
        -2,
        12,
        7,
        10,
        10,
        140,
    ]
    assert {name.lower(): score for name, score in it["attributes"].items()} == SCORES
    assert (it["player"], it["skills"], it["traits"]) == (
        "Kim",
        {"Guns (Pistol)": 15, "Stealth": 12},
        ["Common Sense"],
    )
    powers = {name: ability["power"] for name, ability in it["abilities"].items()}
    assert powers == {"Burning Attack": "Frost", "Telesend": "Telepathy", "Clinging": ""}
    bolt = {
        "level": 3,
        "points": 30,
        "damage": "burning",
        "type": "attack",
        "fp_cost": 2,
        "uses": 4,
        "physical": True,
    }
    assert it["abilities"]["Burning Attack"].items() >= (bolt | {"enhancements": {"Area Effect": 2}}).items()


def test_the_points_record_becomes_a_statement_oldest_first(table, bring):
    record = [
        {"when": "2025-03-09T20:00:00Z", "points": -2, "reason": "late"},
        {"when": "2025-03-02T20:00:00Z", "points": 17, "reason": "the vault"},
        {"when": "2025-01-05T20:00:00Z", "points": 120, "reason": "start"},
    ]
    assert "adds up to 135" in table.text(bring(sheet(points_record=record)))
    lines = table("statement Marrow")["lines"]
    assert [line["amount"] for line in lines] == [5, 120, 17, -2, -130]
    assert (lines[2]["day"], lines[2]["reason"]) == ("2025-03-02", "the vault")


def test_an_overspent_sheet_is_taken_with_a_warning(table, bring):
    assert "spent 130 of 100" in table.text(bring(sheet(total_points=100)))
    assert table.show("Marrow", "points") == 0


def test_a_sheet_is_imported_once_and_undone_whole(table, bring):
    table(bring(sheet()))
    table(bring(sheet()))
    assert len(table("status")["characters"]) == 1
    table("undo")
    assert table("status")["characters"] == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ({"type": "character", "version": 1, "profile": {"name": "Old"}, "ST": 10}, "save it again"),
        ('<?xml version="1.0"?>\n<character version="4"><profile/></character>', "save it again"),
        (sheet(6), "versions 2 to 5"),
        (sheet(total_points="plenty"), "plenty"),
        (sheet(traits=[trait("Wealth", 1e300)]), "Wealth"),
    ],
)
def test_an_old_or_broken_sheet_is_refused_with_the_cause(table, bring, content, words):
    result = table.call(bring(content))
    assert result.status == 1
    assert words in result.out + result.err
    assert table("status")["entries"] == 1


@pytest.mark.parametrize(
    "junk", [None, 7, "text", [None, [], {"children": 3}, {"name": {}, "calc": []}], {"a": 1}]
)
def test_parts_of_the_wrong_shape_are_left_out(table, bring, junk):
    table(bring(sheet(traits=junk, skills=junk, points_record=junk)))
    assert table.show("Marrow", "abilities") == {}


def understood(table, line):
    return table(line)["files"][0]["sheets"][0]


def test_placeholders_are_filled_from_each_rows_replacements(table, bring):
    def instrument(**more):
        return {"name": "Musical Instrument", "specialization": "@Specialty@", "calc": {"level": 12}, **more}

    quirks = ["Hums", "Counts stairs", "Hates fog", "Keeps receipts", "Never sits"]
    traits = [trait("@Quirk@", -1, replacements={"Quirk": it}) for it in quirks]
    limit = {"name": "Only in @Place@", "cost_adj": "-10%"}
    traits += [
        trait("Flight", 36, tags=["Exotic"], modifiers=[limit], replacements={"Place": "rain"}),
        trait("Duty (@Duty@)", -5),
    ]
    skills = [instrument(replacements={"Specialty": it}) for it in ("Piano", "Violin", "")]
    said = table.text(bring(sheet(traits=traits, skills=skills)))
    it = table("show Marrow")
    assert list(it["skills"]) == [
        "Musical Instrument (Piano)",
        "Musical Instrument (Violin)",
        "Musical Instrument",
    ]
    assert it["traits"] == [*quirks, "Duty (unspecified)"]
    assert it["abilities"]["Flight"]["limitations"] == ["Only in rain"]
    assert "never given its Duty" in said
    assert "@" not in said


def test_a_golem_has_no_fatigue_and_is_awake(table, bring):
    golem = sheet()
    golem["attributes"][-2]["calc"] = {"value": 0, "current": 0}
    table(bring(golem))
    table("character edit Marrow --ht 13 --note repaired")
    table.plays("show Marrow => fp=0 max_fp=0 unconscious=false tired=false")


@pytest.mark.parametrize("talent", ["Language", "Artistic"])
def test_a_mundane_talent_makes_no_power(table, bring, talent):
    table(bring(sheet(traits=[trait(f"{talent} Talent", 10), trait("Welsh", 4, tags=[talent])])))
    it = table("show Marrow")
    assert (it["powers"], sorted(it["traits"])) == ({}, [f"{talent} Talent", "Welsh"])


def test_nothing_is_cut_merged_or_dropped_in_silence(table, bring):
    long = "Always " + "very " * 30 + "late"
    traits = [
        trait(long, -1),
        trait("Vow", -5, notes="No meat", levels=0.5),
        *(trait("Enemy", -5, notes=it) for it in "AB"),
    ]
    unread = understood(table, bring(sheet(traits=traits, equipment=[{"description": "Rope"}], mood="grim")))[
        "unread"
    ]
    assert [it["text"] for it in unread] == [long, "No meat; level 0.5", "Rope", "grim"]
    assert table.show("Marrow", "traits") == ["Vow", "Enemy (A)", "Enemy (B)"]


def test_a_sheet_that_comes_again_is_updated_on_request(table, bring):
    table(bring(sheet()))
    later = sheet(total_points=160, points_record=[{"points": 20, "reason": "vault"}, {"points": 140}])
    later["attributes"][2]["calc"] = {"value": 15, "points": 24}
    later["skills"].pop()
    frost, talent, _, clinging, *_ = later["traits"]
    frost["children"][0] |= {"levels": 4, "modifiers": []}
    talent["levels"] = 3
    clinging["name"] = "Slippery"
    assert understood(table, bring(later))["outcome"] == "differs"
    assert table.show("Marrow", "attributes.IQ") == 14
    table(bring(later) + " --update")
    table.plays("""
        show Marrow => attributes.IQ=15 attributes.Will=15 powers.Frost.talent=3 total_points=160 points=11 hp=7
        status => characters.#=1
    """)
    assert understood(table, bring(later))["outcome"] == "same"
    assert "vault" in table.text("statement Marrow")


@pytest.mark.parametrize(("ruling", "total"), [("revert {}", 145), ("correct {} --amount 2", 147)])
def test_the_judges_ruling_on_an_award_outlasts_an_update(table, bring, ruling, total):
    record = [{"points": 300, "reason": "a slip"}, {"points": 140, "reason": "start"}]
    table(bring(sheet(total_points=440, points_record=record)))
    (slip,) = (line["entry"] for line in table("statement Marrow")["lines"] if line["amount"] == 300)
    made = table(ruling.format(slip))["entry"]
    later = sheet(total_points=445, points_record=[{"points": 5, "reason": "vault"}, *record])
    assert f"entry {made} " in table.text(bring(later) + " --update")
    assert table.show("Marrow", "total_points") == total


@pytest.mark.parametrize(("played", "total", "left"), [("", 132, 2), ("award Marrow 3 here", 135, 5)])
def test_points_that_gcs_lowered_are_taken_back_on_request(table, bring, played, total, left):
    def having(start):
        record = [{"points": 5, "reason": "vault"}, {"points": start, "reason": "start"}]
        return bring(sheet(total_points=start + 5, points_record=record))

    table(having(140))
    table.script(played or "note quiet")
    assert "Was the sheet lowered" in " ".join(table.text(having(127) + " --update").split())
    assert table.show("Marrow", "total_points") == total + 13
    for _ in range(2):
        table(having(127) + " --update --answer lower")
        table.plays(f"show Marrow => total_points={total} points={left}")
    assert "corrected from 140 to 127" in table.text("log")


def test_points_that_gcs_no_longer_spends_are_given_back(table, bring):
    table(bring(sheet()))
    later = sheet()
    later["attributes"][2]["calc"]["points"] -= 4
    table(bring(later) + " --update --answer lower")
    table.plays("show Marrow => total_points=140 points=14")


def test_points_that_were_spent_here_meanwhile_are_taken_back_only_once(table, bring):
    table(bring(sheet(total_points=140, points_record=[])))
    table("spend Marrow 10 lessons")
    lowered = bring(sheet(total_points=134, points_record=[])) + " --update --answer lower"
    table(lowered)
    assert not table(lowered)["files"][0]["doubts"]
    table("award Marrow 10 later")
    table.plays("show Marrow => total_points=144 points=4")


def test_an_optional_specialty_makes_a_skill_of_its_own(table, bring):
    specialties = [
        {},
        {"optional_specialization": "Ores"},
        {"specialization": "Ice", "optional_specialization": "Caves"},
    ]
    skills = [{"name": "Geology", "calc": {"level": 9 + at}} | it for at, it in enumerate(specialties)]
    table(bring(sheet(skills=skills)))
    assert table.show("Marrow", "skills") == {"Geology": 9, "Geology (Ores)": 10, "Geology (Ice, Caves)": 11}
