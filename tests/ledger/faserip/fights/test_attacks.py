"""F2-F5 and F8: forms, damage, armor, checks and defenses."""

import pytest

FORMS = [
    ("blunt", "Fighting", "miss hit slam stun"),
    ("charging", "Endurance", "miss hit slam stun"),
    ("edged", "Fighting", "miss hit stun kill"),
    ("throwing-edged", "Agility", "miss hit stun kill"),
    ("shooting", "Agility", "miss hit bullseye kill"),
    ("energy", "Agility", "miss hit bullseye kill"),
    ("force", "Agility", "miss hit bullseye stun"),
    ("throwing-blunt", "Agility", "miss hit bullseye stun"),
    ("grappling", "Strength", "miss miss partial hold"),
    ("grabbing", "Strength", "miss take grab break"),
    ("escaping", "Strength", "miss miss escape reverse"),
    ("evading", "Fighting", "autohit evasion +1 +2"),
    ("catching", "Agility", "autohit miss damage catch"),
]


@pytest.mark.parametrize(("form", "trait", "results"), FORMS)
def test_each_form_rolls_its_ability_and_names_its_results(pier, form, trait, results):
    damage = "--damage 1" if "hit" in results.split() else ""
    lines = (f"attack Thug1 Gaff --as {form} {damage} -d {die}" for die in (1, 60, 90, 100))
    rolls = [answer["rolls"][0] for answer in pier.script("\n".join(lines))]
    assert [(it["trait"], it["result"]) for it in rolls] == [(trait, it) for it in results.split()]


def test_a_plain_roll_knows_the_forms_and_a_beginning_keeps_its_meaning(pier):
    pier.plays("""
        roll Ada A --as dodging -d 70 => rolls.0.result=-4
        roll Ada S --as blocking -d 100 => rolls.0.result=+1
        roll Ada F --as bl -d 75 => rolls.0.result=slam
        attack Ada Gaff --as dodging => refused "defend Ada dodge"
    """)


def test_damage_is_the_option_then_the_attack_then_its_power_then_an_ability(pier):
    pier.plays("""
        character add Dummy --npc --stats "6 6 500 6 6 6 6"
        attack Ada Dummy --damage Ty -d 40 => changes.0.after=512
        attack Ada Dummy --damage Psyche -d 40 => changes.0.after=492
        attack Gaff Dummy -d 40 => changes.0.after=462
        attack Ada Dummy -d 40 => changes.0.after=422
        attack Bo Dummy -d 40 => changes.0.after=392
        attack Ada Dummy --as charging -d 50 => changes.0.after=372
        attack Ada Dummy throwing-blunt -d 40 => changes.0.after=362
        attack Bo Dummy Hide --as force -d 50 => changes.0.after=352
        attack Bo Dummy Hide => refused "does not say how Hide attacks"
        attack Gaff Dummy --as edged => refused "How much damage" Hook
        attack Bo Dummy --as grappling -d 99 => changes.#=0
        attack Bo Dummy --as grappling --damage 5 => refused "deals no damage"
    """)


def test_nobody_attacks_who_cannot_or_whom_they_cannot(pier):
    pier.plays("""
        attack Ada Ada => refused "both attacker and target"
        attack Ada Gaff Laser => refused "no attack of Ada's"
        condition Bo unconscious
        attack Bo Gaff => refused "cannot act"
        condition Gaff dead
        attack Ada Gaff => refused "Gaff is dead"
        character retire Thug1
        attack Ada Thug1 => refused "has retired"
    """)


def test_a_group_attacks_one_by_one_and_is_struck_at_its_first_member_still_up(pier):
    pier.plays("""
        attack Bo,Ada Thug -d 40,40 => rolls.#=2
        fight => fighters.2.up=false fighters.3.up=false
        attack Thug Gaff -d 50 => rolls.#=1 rolls.0.name="Thug 3"
        attack Thug Ada -k ask => refused "A group cannot"
        attack Bo,Ada Thug -d 40 => rolls.#=1
        attack Bo Thug => refused "All of them are down"
    """)


def test_karma_buys_the_lowest_color_that_hits_and_is_the_attackers_alone(pier):
    pier.plays("""
        attack Ada Gaff -k 50 -d 10 => rolls.0.total=36 rolls.0.color=green
        attack Ada Gaff --as grappling -k 50 -d 40 => rolls.0.total=76 rolls.0.result=partial
        award Gaff 100 grit
        release Ada
        attack Gaff Ada -k 50 -d 60,20,4 => rolls.0.karma=10 rolls.1.karma=0 rolls.1.color=white
    """)


def test_an_open_attack_holds_its_target_and_lands_when_settled(pier):
    pier.plays("""
        attack Ada Thug1 --as blunt -k ask -d 50 => rolls.0.success=null
        show Thug1 => health=28
        damage Thug1 5 => refused "attack on Thug 1 is still open"
        damage Thug2 5
        pay Ada --to yellow -d 1 => rolls.0.result=slam rolls.1.result="grand slam"
        show Thug1 => health=18
    """)


@pytest.mark.parametrize(
    ("sheet", "form", "dealt"),
    [
        ("--armor 30", "shooting", 20),
        ("--armor 30", "energy", 40),
        ("--armor 10", "energy", 50),
        ("--force-field 30", "energy", 20),
        ("--force-field 30", "shooting", 30),
        ("--armor 25 --force-field 30", "shooting", 25),
        ("--armor 25 --force-field 30", "energy", 20),
    ],
)
def test_the_better_of_armor_and_force_field_applies(pier, sheet, form, dealt):
    pier(f'character add Wall --npc --stats "25 25 25 25 6 6 6" {sheet}')
    pier(f"attack Ada Wall --as {form} --damage 50 -d 40")
    assert pier.show("Wall", "health") == 100 - dealt


def test_plain_damage_ignores_the_sheets_armor_and_takes_a_rank(pier):
    pier.plays("""
        damage Gaff Ex => changes.0.after=120
        damage Gaff 10 --slam -d 40 => rolls.0.result="one area"
    """)
    pier.refused("damage Gaff lots", 2, because="whole number")


def test_only_classic_checks_a_blow_that_armor_exactly_stops(classic_pier):
    classic_pier.plays("""
        attack Bo Gaff -d 61,70 => rolls.1.result=stagger changes.#=0
        attack Bo Gaff --damage 29 -d 61 => rolls.#=1
        rules set armor.effects_when_equal=false
        attack Bo Gaff -d 61 => rolls.#=1
    """)


def test_edged_and_shooting_are_deadlier_under_classic(classic_pier):
    classic_pier.plays("""
        attack Gaff Bo --as energy --damage 20 -d 99,40 => rolls.1.color=green rolls.1.success=true
        attack Gaff Bo --as shooting --damage 20 -d 99,40 => rolls.1.color=green rolls.1.success=false
    """)


def test_a_blow_that_empties_health_brings_only_the_kill_check(pier):
    pier.plays("""
        attack Gaff Bo --damage 500 -d 61,50,3 => rolls.#=2 rolls.1.purpose="Kill check"
        show Bo => status=unconscious
    """)


def test_a_minion_who_is_down_checks_only_for_a_kill(pier):
    pier.plays("""
        attack Bo Thug1 -d 95 => rolls.#=1 rolls.0.result=stun
        condition Thug2 unconscious
        attack Bo Thug2 --damage 1 -d 95 => rolls.#=1
        attack Gaff Thug1 -d 95,1 => rolls.1.purpose="Kill check"
        show Thug1 => status=dying
    """)


def test_a_dodge_shifts_attacks_from_afar_and_the_dodgers_rolls_but_not_checks(pier):
    pier.plays("""
        defend Bo dodge -d 50 => rolls.0.result=-2
        defend Bo block => refused "already dodging"
        attack Gaff Bo --as charging -d 1 => rolls.0.column=Excellent rolls.0.shifts.0.cs=-2
        attack Gaff Bo -d 61,99 => rolls.0.column=Incredible rolls.1.column=Remarkable
        attack Bo Gaff -d 1 => rolls.0.column=Excellent
        turn
        attack Bo Gaff -d 1 => rolls.0.column=Incredible
        defend Bo dodge -d 1
    """)


def test_a_block_adds_shifted_strength_to_armor_against_blows_in_reach(pier):
    pier.plays("""
        defend Bo block -d 70 => rolls.0.result=-2
        attack Gaff Bo -d 40 => changes.0.after=100
        attack Gaff Bo --as shooting --damage 30 -d 50 => changes.0.after=80
    """)


def test_a_dry_run_gives_each_attackers_odds_and_what_would_get_through(pier):
    quotes = pier("attack Ada,Bo Gaff --dry-run")["quotes"]
    assert [it["odds"] for it in quotes if "odds" in it] == [0.65, 0.7]
    assert [(it["damage"], it["armor"]) for it in quotes if "armor" in it] == [(40, 10), (30, 30)]
    assert pier("fight")["order"] == []
