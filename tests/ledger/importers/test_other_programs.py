"""Files as Foundry and spreadsheets write them."""

import io
import json
import zipfile

import pytest

from tests.ledger.importers.files import SAMPLES, ods, xlsx, zipped


@pytest.fixture
def classic(table):
    table("init Test --rules classic")
    return table


@pytest.fixture
def scion(table):
    table("init Test --system storypath")
    return table


def bring(table, name, options=""):
    return table(f"import '{SAMPLES / name}' {options}")["files"][0]


def warnings(file):
    return " ".join(it["text"] for it in file["warnings"])


def changed(tmp_path, name, change):
    actor = json.loads((SAMPLES / name).read_text())
    change(actor)
    (tmp_path / name).write_text(json.dumps(actor))
    return tmp_path / name


def test_the_older_systems_karma_is_its_pool(classic):
    file = bring(classic, "old-hero.json")
    assert classic.show("Old Volt", "karma.earned") == 450
    assert (file["warnings"], file["sheets"][0]["unread"]) == ([], [])


def test_an_award_undone_in_foundry_is_named_with_the_entry_to_strike(classic):
    bring(classic, "msh-u1.json")
    said = classic.text(f"import '{SAMPLES / 'msh-u2.json'}'")
    assert 'worth +50: entry 6, +50 for "Beat Gaff"' in said
    assert "`revert 6`" in said
    classic("revert 6")
    assert bring(classic, "msh-u2.json")["warnings"] == []
    assert classic.show("Undone", "karma.earned") == 100


def test_a_row_that_replaces_another_is_asked_about_and_ends_at_foundrys_karma(classic, tmp_path):
    bring(classic, "msh-u1.json")
    award = {"amount": 20, "description": "Caught Gaff"}
    later = changed(tmp_path, "msh-u2.json", lambda it: it["system"]["karma"]["history"].append(award))
    classic.refused(f"import '{later}'", because='+50 for "Beat Gaff"')
    bring(classic, later, "--answer new --answer drop")
    assert bring(classic, later)["added"] == 0
    assert classic.show("Undone", "karma.earned") == 120


def test_a_history_cleared_in_foundry_changes_no_karma(classic, tmp_path):
    bring(classic, "old-hero.json")
    cleared = changed(tmp_path, "old-hero.json", lambda it: it["system"]["karmaTracking"].update(history={}))
    said = classic.text(f"import '{cleared}'")
    assert "Nothing is new" in said
    assert "revert" not in said
    assert classic.show("Old Volt", "karma.earned") == 450


def test_a_hero_whom_no_player_plays_is_the_judges(classic):
    bring(classic, "msh-npc-hero.json")
    assert classic.show("Secret Ally", "npc")


def test_a_stunt_of_no_power_is_left_out_with_a_warning(classic):
    assert "belongs to no power" in warnings(bring(classic, "msh-stunt-general.json"))
    assert classic.show("Gen", "stunts") == {}


def test_a_stunt_follows_its_renamed_power(classic):
    bring(classic, "msh-stunt-renamed.json")
    classic.plays("show Ren => stunts.Dive.power=Flight stunts.Dive.successes=3")


@pytest.mark.parametrize("without", ["flags", "nothing"])
def test_the_dying_keep_their_true_endurance(classic, tmp_path, without):
    bring(classic, changed(tmp_path, "msh-dying.json", lambda it: it.pop(without, None)))
    sheet = classic("show Hurt")
    assert (sheet["status"], sheet["health"]) == ("dying", 0)
    assert sheet["abilities"]["endurance"].items() >= {"full": 20, "rank": "Typical"}.items()


def test_karma_without_a_history_is_warned_of(classic):
    assert "Foundry offers 0 to spend" in warnings(bring(classic, "msh-fresh.json"))
    assert classic.show("Fresh", "karma.earned") == 30


def test_a_dragon_has_a_tier_of_its_own(scion):
    bring(scion, "scion-dragon.json")
    assert scion.show("Wyrm", "tier") == "dragon"
    assert scion("roll Wyrm Athletics+Resolve --dice 7")["rolls"][0]["successes"] == 0


@pytest.mark.parametrize(("tier", "successes"), [(1, 0), (2, 1), (3, 1), (4, 1)])
def test_an_npc_above_the_first_tier_succeeds_on_7(scion, tmp_path, tier, successes):
    file = bring(scion, changed(tmp_path, "scion-npc.json", lambda it: it["system"].update(tier=tier)))
    assert scion("roll Titanspawn 1 --dice 7")["rolls"][0]["successes"] == successes
    assert scion.show("Titanspawn", "pool") == 9
    assert file["sheets"][0]["unread"] == [
        {"where": "system.pools.secondary", "text": "7"},
        {"where": "system.pools.desperation", "text": "5"},
    ]


def test_remaining_experience_is_derived(scion):
    assert bring(scion, "scion-xp.json")["warnings"] == []
    assert scion.show("Runa", "xp") == 7


def test_a_scion_who_comes_again_is_updated_on_request(scion, tmp_path):
    def advance(actor):
        actor["system"]["attributes"]["might"]["value"] = 4
        actor["system"]["skills"]["close"]["value"] = 0
        actor["system"] |= {"info": {"tier": "hero"}, "experience": {"gained": 20, "spent": 15}}

    bring(scion, "scion-xp.json")
    later = changed(tmp_path, "scion-xp.json", advance)
    assert bring(scion, later)["sheets"][0]["outcome"] == "differs"
    assert scion.show("Runa", "xp") == 7
    bring(scion, later, "--update")
    scion.plays('show Runa => tier=hero xp=5 attributes.Might=4 "skills.Close Combat=0"')
    assert bring(scion, later, "--update")["sheets"][0]["outcome"] == "same"
    scion("award Runa 3 here")
    assert "recorded here stays" in warnings(bring(scion, later, "--update"))
    assert scion.show("Runa", "xp") == 8


def test_experience_that_foundry_lowered_is_taken_back_on_request(scion, tmp_path):
    def having(gained, spent):
        experience = {"gained": gained, "spent": spent}
        return changed(tmp_path, "scion-xp.json", lambda actor: actor["system"].update(experience=experience))

    bring(scion, having(20, 15))
    scion("award Runa 3 here")
    (doubt,) = bring(scion, having(12, 10), "--update")["doubts"]
    assert "15 of 23 XP here, and 10 of 12 in the file" in doubt["text"]
    bring(scion, having(12, 10), "--update --answer keep")
    assert scion.show("Runa", "xp") == 8
    bring(scion, having(12, 10), f"--update --answer {doubt['id']}=lower")
    assert scion.show("Runa", "xp") == 5
    assert not bring(scion, having(12, 10), "--update --answer lower")["doubts"]
    bring(scion, having(19, 10), "--update")
    assert scion.show("Runa", "xp") == 9


def test_a_wounded_scion_arrives_injured(scion, tmp_path):
    bring(scion, changed(tmp_path, "scion-xp.json", lambda it: it["system"].update(health={"lethal": 2})))
    assert scion.show("Runa", "injuries") == 2


def test_an_error_cell_makes_its_row_bad(heroes):
    heroes.refused(
        f"import '{SAMPLES / 'error-cell.xlsx'}' --character Ada", because='row 3: the amount "#REF!"'
    )


def rewritten(workbook, old, new):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert any(old in xml for xml in parts.values())
    return zipped({name: xml.replace(old, new) for name, xml in parts.items()})


ROWS = [["Reason", "Gained", "Spent"], ["Dam", 100, None], ["Bank", 77, 10]]
ODS_CELL = '<table:table-cell office:value-type="float" office:value="77"/>'
ODS_ERROR = (
    '<table:table-cell xmlns:calcext="urn:calcext" office:value-type="string" office:string-value="" '
    'calcext:value-type="error"><text:p>#DIV/0!</text:p></table:table-cell>'
)


@pytest.mark.parametrize(
    ("workbook", "shown"),
    [
        (rewritten(xlsx(Log=ROWS), "<v>77</v>", "<f>70+7</f><v></v>"), "#UNCALCULATED"),
        (rewritten(ods(ROWS), ODS_CELL, ODS_ERROR), "#DIV/0!"),
    ],
    ids=["xlsx", "ods"],
)
def test_a_formula_without_a_result_makes_its_row_bad(heroes, tmp_path, workbook, shown):
    (tmp_path / "log").write_bytes(workbook)
    heroes.refused(f"import '{tmp_path / 'log'}' --character Ada", because=f'row 3: the amount "{shown}"')
