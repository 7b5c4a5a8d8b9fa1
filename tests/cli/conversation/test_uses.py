"""A table's uses are keys with their prices, at the moment that each applies."""

import pytest

from cli.application.controls.steps import DieStep, ResultStep
from tests.cli.conversation.talker import keys_of

TABLE = """
    init Test --seed 7
    character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --earned 200
    character add Bo --stats "Ty Ty Ty Ty Ty Ty Ty"
    character add Vex --stats "Gd Gd Gd Gd Gd Gd Gd" --npc
    rules set uses.again.effect=reroll uses.again.price=30 uses.focus.effect=shift uses.focus.price=20
    rules set uses.haymaker.effect=damage uses.haymaker.price=25 uses.flashback.price=5
    rules set uses.breather.effect=heal uses.breather.price=15 uses.breather.amount=10
    roll Vex A -d 50
"""
BOTH = pytest.mark.parametrize("hero", ["", "Ada"], ids=["judge", "player"])


def priced(keys):
    return {key.label: key.price for key in keys}


def picks(step, title):
    return priced(pick for option in step.options if option.title == title for pick in option.picks)


def waiting(step):
    return [key for advice in step.reminders for key in advice.keys]


@BOTH
def test_a_shift_is_picked_before_the_die_and_a_new_die_is_offered_after_it(talker, table, hero):
    person = talker(TABLE, hero=hero)
    sheet = person.open("Ada")
    assert picks(sheet, "Before the die") == {"Focus (+1 CS)": 20, "Haymaker (damage up 1 rank)": 25}
    rolled = person.tap(sheet, "Agility", "Focus (+1 CS)", dice="5")
    assert priced(waiting(rolled)) == {"Again (a new die)": 30, "Pass": None}
    again = person.send(waiting(rolled)[0].press)
    assert [reading.title for reading in again.readings] == [rolled.readings[0].title]
    table.plays("show Ada => open_roll=false karma.luck=0 karma.earned=186")


@BOTH
def test_a_real_die_is_asked_for_again(talker, hero):
    person = talker(f"{TABLE}\nrules set dice=ask", hero=hero)
    rolled = person.tap(person.open("Ada"), "Agility", dice="5")
    die = person.send(waiting(rolled)[0].press)
    assert isinstance(die, DieStep)
    assert person.send(die.press, dice="70").readings[0].verdict == "Yellow, success"


@BOTH
def test_more_damage_goes_along_to_the_target_and_passes_a_plain_roll_by(talker, table, hero):
    person = talker(TABLE, hero=hero)
    person.tap(person.open("Ada"), "Agility", "Haymaker (damage up 1 rank)", dice="50")
    assert table.show("Ada", "karma.luck") == 36
    targets = person.tap(person.open("Ada"), "Bare hands", "Haymaker (damage up 1 rank)", dice="50")
    assert isinstance(person.tap(targets, "Vex"), ResultStep)
    table.plays("show Vex => health=20\nshow Ada => karma.luck=11")


@BOTH
def test_healing_is_offered_to_the_hurt_and_a_story_point_at_any_time(talker, table, hero):
    person = talker(TABLE, hero=hero)
    offered = priced(keys_of(person.open("Ada")))
    assert (offered["Flashback"], "Breather (10 Health)" in offered) == (5, False)
    table("damage Ada 25")
    person.tap(person.open("Ada"), "Breather")
    table.plays("show Ada => health=65 karma.luck=21")


def test_what_a_hero_cannot_afford_is_offered_only_from_a_pool_that_can(talker, table):
    bo = talker(TABLE, hero="Bo")
    assert picks(bo.open("Bo"), "Before the die") == {}
    table("pool create Crew Ada,Bo --balance 22")
    assert picks(bo.open("Bo"), "Before the die") == {"Focus (+1 CS) from Crew": 20}
    bo.tap(bo.open("Bo"), "Agility", "Focus (+1 CS) from Crew", dice="90")
    assert table("statement Crew")["closing"] == 2


@BOTH
def test_karma_after_the_die_needs_no_pick(talker, table, hero):
    person = talker(f"{TABLE}\nrules set karma.declare=after", hero=hero)
    sheet = person.open("Ada")
    assert picks(sheet, "Declare Karma") == {}
    rolled = person.tap(sheet, "Agility", dice="20")
    assert priced(waiting(rolled))["Pay for green"] == 16
    person.send(waiting(rolled)[0].press)
    table.plays("show Ada => open_roll=false karma.luck=20")


def test_a_player_cannot_mend_anothers_roll(talker, table):
    judge = talker(TABLE)
    rolled = judge.tap(judge.open("Ada"), "Agility", dice="5")
    assert not isinstance(talker(hero="Bo").send(waiting(rolled)[0].press), ResultStep)
    assert table.show("Ada", "open_roll")
