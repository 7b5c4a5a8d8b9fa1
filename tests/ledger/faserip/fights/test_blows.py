"""F17: what is edged, weapons' materials, charges, and force fields that fail."""

import pytest


@pytest.mark.parametrize(
    ("form", "status"), [("edged", "dying"), ("shooting", "dying"), ("throwing-edged", "conscious")]
)
def test_a_green_kill_check_fails_only_against_edged_and_shooting(classic_pier, form, status):
    classic_pier.plays(f"""
        attack Thug1 Gaff --as {form} --damage 40 -d 100,40 => rolls.1.color=green
        show Gaff => status={status}
    """)


@pytest.mark.parametrize(
    ("form", "material", "damage"),
    [
        ("blunt", "Gd", 10),
        ("blunt", "Rm", 30),
        ("blunt", "Un", 36),
        ("throwing-blunt", "Gd", 10),
        ("throwing-blunt", "Un", 30),
    ],
)
def test_a_weapon_deals_by_its_material_and_not_by_its_rank_as_gear(pier, form, material, damage):
    pier.plays(f"""
        character edit Bo --gear Bar=Am --attack "Bar={form},material={material}" --note x
        attack Bo Ada Bar -d 50 => changes.0.after={80 - damage}
    """)


def test_a_charge_deals_the_higher_of_endurance_and_armor(pier):
    pier.plays("""
        attack Bo Ada --as charging -d 50 => changes.0.after=50
        character edit Bo --armor 45 --note x
        attack Bo Ada --as charging -d 50 => changes.0.after=5
        show Bo => health=110
    """)


def test_what_armor_stops_of_a_charge_comes_back_less_the_chargers_own(pier):
    pier.plays("""
        attack Gaff Bo --as charging -d 50
        show Bo => health=80
        show Gaff => health=140
        attack Bo Gaff --as charging --damage 50 -d 50
        show Gaff => health=120
        show Bo => health=60
        attack Ada Gaff --as charging -d 50
        show Ada => health=60
        attack Ada Gaff --as charging -d 1
        show Ada => health=60
    """)


def test_a_rebound_that_empties_health_brings_the_charger_a_kill_check(pier):
    pier.plays("""
        damage Ada 70
        attack Ada Gaff --as charging -d 50
        show Ada => health=0 due=kill
    """)


def test_a_force_field_stops_its_number_in_a_turn_and_is_down_until_the_next(pier):
    pier.plays("""
        character edit Bo --force-field Rm --armor Ty --note x
        attack Gaff Bo --as blunt --damage 25 -d 40 => changes.0.after=105
        attack Gaff Bo --as blunt --damage 25 -d 40 => changes.0.after=90
        attack Gaff Bo --as blunt --damage 25 -d 40 => changes.0.after=71
        undo
        undo
        attack Gaff Bo --as energy --damage 25 -d 50 => changes.0.after=90
        turn
        attack Gaff Bo --as energy --damage 31 -d 50 => changes.0.after=89
    """)


def test_a_force_field_is_not_worn_by_what_better_armor_stops(pier):
    pier.plays("""
        character edit Gaff --force-field Rm --note x
        attack Bo Gaff --as blunt --damage 31 -d 40 => changes.0.after=139
        attack Bo Gaff --as energy --damage 31 -d 50 => changes.0.after=138
    """)


def test_the_older_rules_play_on(classic_pier):
    classic_pier.plays("""
        rules set armor.field_fails=false health.thrown_edge=true forms.charges=
        character edit Ada --force-field Rm --note x
        attack Gaff Ada --as energy --damage 31 -d 50 => changes.0.after=79
        attack Gaff Ada --as energy --damage 31 -d 50 => changes.0.after=78
        attack Bo Gaff --as charging -d 40
        show Bo => health=110
        attack Thug1 Gaff --as throwing-edged --damage 40 -d 100,40
        show Gaff => status=dying
    """)


def test_a_mental_attack_passes_armor_but_not_protection_against_it(pier):
    pier.plays("""
        rules set health.mental=separate
        character edit Ada --attack "Spark=energy,damage=15,mental" --note x
        attack Ada Gaff -d 40
        show Gaff => health=140 mental_health=25
        character edit Gaff --power Screen=Gd --protection Screen=mental --note x
        attack Ada Gaff -d 40
        show Gaff => health=140 mental_health=20
    """)


def test_the_sheet_shows_what_a_weapon_deals(pier):
    pier("character edit Bo --attack Bar=blunt,material=Un --note x")
    [row] = [line for line in pier.text("show Bo").splitlines() if "Bar" in line]
    assert row.split()[-1] == "36"


def test_players_learn_no_foes_armor_from_a_rebound_that_they_do_not_feel(pier):
    pier("character edit Bo --armor 45 --note x")
    for charger in ("Bo", "Thug1"):
        assert "rebounds from Gaff" in pier.text(f"attack {charger} Gaff --as charging --damage 20 -d 60")
    assert "rebound" not in pier.text("log --players")
    pier("character edit Ada --armor 4 --note x")
    pier("attack Ada Gaff --as charging -d 50")
    assert "Ada takes 16 damage that rebounds from Gaff" in pier.text("log --players --last 1")


def test_players_learn_of_their_own_force_field_failing_and_not_of_a_foes(pier):
    for who, attacker in (("Gaff", "Bo"), ("Bo", "Gaff")):
        pier(f"character edit {who} --force-field Rm --note x")
        assert "field is down" in pier.text(f"attack {attacker} {who} --as energy --damage 31 -d 50")
        assert ("field is down" in pier.text("log --players")) == (who == "Bo")
