"""F10 and F12: attacks on the mind, and attacks that are resisted."""

import json

import pytest


@pytest.fixture
def gaze(pier):
    pier('character edit Gaff --power Gaze=Ex --attack "Gaze,resisted_by=Psyche" --note new')
    return pier


def test_a_mental_attack_keeps_its_nature_while_it_is_open(pier):
    pier.plays("""
        rules set health.mental=separate
        attack Ada Gaff --damage 15 --mental -k ask -d 10
        pay Ada --to green
        show Gaff => health=140 mental_health=25
    """)


def test_the_target_rolls_against_the_number_of_the_attack(gaze):
    gaze.plays("""
        attack Gaff Bo Gaze -d 99 => rolls.#=1 rolls.0.trait=Psyche rolls.0.need=red rolls.0.success=true
        show Bo => effects.#=0
        attack Gaff Bo Gaze -d 90 => rolls.0.success=false
        wait 1 day
        show Bo => effects.Gaze.seconds=null health=110
        effect end Bo Gaze
    """)


def test_any_power_can_be_resisted_and_deals_only_damage_that_was_given(pier):
    pier.plays("""
        attack Bo Gaff Hide --resisted-by E -d 5 => rolls.0.trait=Endurance rolls.0.need=green
        show Gaff => health=140 effects.Hide.cs=0
        attack Ada Gaff Spark --resisted-by E --damage 25 -d 5 => rolls.0.need=yellow
        show Gaff => health=125
    """)


def test_the_check_is_due_for_a_hero_with_karma_who_may_pay_after_the_die(gaze):
    gaze.plays("""
        attack Gaff party Gaze --damage 10 -d 5 => rolls.#=1
        show Ada => due=resist status=conscious
        show Bo => health=110 effects.Gaze.cs=0
        roll Ada F => refused "Resist check on Psyche due"
        resist Ada -k ask -d 40 => rolls.0.need=yellow rolls.0.success=null
        pass Ada
        show Ada => health=70 due=null effects.Gaze.cs=0
        undo
        pay Ada
        show Ada => health=80 effects.#=0
    """)


def test_damage_that_empties_health_leaves_a_kill_check_due(gaze):
    gaze.plays("""
        attack Gaff Ada Gaze --damage 80
        resist Ada -d 5
        show Ada => due=kill health=0
    """)


def test_there_is_no_roll_to_put_karma_or_shifts_on_and_it_needs_a_number(gaze):
    gaze.plays("""
        attack Gaff Bo Gaze --cs 1 => refused "no roll to hit"
        attack Ada Gaff --resisted-by P -k 20 => refused "no roll to hit"
        attack Bo Gaff --resisted-by P => refused "no number"
    """)


def test_players_do_not_learn_of_a_power_that_was_resisted(gaze):
    gaze.script("attack Gaff Ada Gaze\nresist Ada -k ask -d 40\npay Ada")
    seen = json.dumps([gaze(f"entry {number} --players") for number in (8, 9, 10)])
    assert "resisted" in seen
    assert "Gaze" not in seen
