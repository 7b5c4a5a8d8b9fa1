"""Holds, evasions, effects and latecomers, by their buttons alone."""

import pytest

from cli.application.controls.conversation import Conversation
from cli.application.controls.presses import Press
from cli.application.controls.table import waiting
from tests.cli.conversation.talker import keys_of

FIGHT = """
    init Pier --seed 1
    character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --earned 200
    character add Bo --stats "In Gd Rm Rm Ty Ex Gd"
    character add Gaff --npc --stats "In Ex In In Gd Gd Ex"
    character add Thug --minion --count 2 --stats "Gd Ty Ty Ty Pr Pr Pr"
    session start
"""


def labels(step):
    return [key.label for key in keys_of(step)]


def offered(talker):
    buttons = Conversation(talker.application).buttons
    return {key.label: key for line in waiting(buttons) for key in buttons.keys(line.suggestions)}


def test_a_held_hero_is_offered_an_escape_and_nothing_that_is_barred(talker):
    ada = talker(f"{FIGHT}attack Gaff Ada --as grappling -d 99", hero="Ada")
    menu = ada.open("Ada")
    assert (menu.groups[0].title, [key.label for key in menu.groups[0].keys]) == ("Held by Gaff", ["Escape"])
    assert not {"Agility", "Bare hands", "Dodge", "Evade"} & set(labels(menu))
    assert list(offered(ada)) == ["Escape"]
    assert offered(talker(hero="Bo")) == {}


def test_a_player_cannot_make_their_holder_let_go(talker, table):
    ada = talker(f"{FIGHT}attack Gaff Ada --as grappling -d 99", hero="Ada")
    release = ada.application.system.commands["release"]
    for fields in (
        {"name": "Ada"},
        {"name": "Gaff"},
        {"name": "Ada", "held": "Ada"},
        {"name": "Gaff", "held": "Ada"},
    ):
        assert ada.application.write(release, fields).error
    assert list(table.show("Ada", "effects")) == ["held by Gaff"]


def test_a_player_grapples_squeezes_and_lets_go(talker, table):
    bo = talker(FIGHT, hero="Bo")
    bo.tap(bo.tap(bo.open("Bo"), "Grapple", dice="99"), "Gaff")
    bo.tap(bo.open("Bo"), "Squeeze Gaff")
    assert table.show("Gaff", "health") == 110
    bo.tap(bo.open("Bo"), "Let go of Gaff")
    assert table.show("Gaff", "effects") == {}


def test_an_evader_is_offered_no_attack(talker, table):
    ada = talker(f"{FIGHT}initiative Gaff", hero="Ada")
    ada.tap(ada.tap(ada.open("Ada"), "Evade", dice="75"), "Gaff")
    assert list(table.show("Ada", "effects")) == ["evasion against Gaff", "opening against Gaff"]
    assert not {"Bare hands", "Grapple", "Dodge", "Evade"} & set(labels(ada.open("Ada")))


@pytest.mark.parametrize("before", ["turn", "condition Thug unconscious"])
def test_reinforcements_are_fresh_and_join_without_a_new_order(talker, table, before):
    judge = talker(f"{FIGHT}initiative Thug -d 2,9\n{before}")
    added = judge.tap(judge.tap(judge.open("", "foes"), "Thug"), "Add them", number="2")
    judge.tap(added, "Join the fight")
    fighters = table("fight")["fighters"]
    assert [(one["name"], one["up"]) for one in fighters[2:5]] == [
        ("Thug 3", True),
        ("Thug 4", True),
        ("Ada", True),
    ]


def test_a_fight_begins_without_a_hero_who_comes_in_later(talker, table):
    judge = talker(FIGHT)
    judge.tap(judge.open("", "foes"), "Roll initiative", "Without Bo", "Foes +3")
    assert (judge.last.command["bonus"], "Bo" in table("fight")["order"]) == (["foes=3"], False)
    judge.tap(judge.open("Bo"), "Join the heroes")
    assert "Bo" in table("fight")["order"]
    judge.tap(judge.open("Bo"), "Leave the fight")
    assert "Bo" not in table("fight")["order"]


def test_a_wait_that_was_cut_short_offers_the_rest_and_an_effect_its_end(talker, table):
    judge = talker(f"{FIGHT}effect add Thug1 all --name poison --health -10")
    cut = judge.send(Press("wait", {"count": 10, "unit": "turns"}))
    judge.tap(cut, "Wait the rest")
    assert judge.last.command["count"] == 7
    judge.tap(judge.open("Thug 1"), "End poison")
    assert table.show("Thug 1", "effects") == {}
