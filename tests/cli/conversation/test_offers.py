"""Nothing is offered that cannot be done, and nothing that can be done is left out."""

import pytest

from cli.application.controls.conversation import Conversation
from cli.application.controls.menus import EVERY_VERB
from cli.application.controls.presses import Press
from cli.application.controls.steps import QuestionStep, ResultStep
from cli.application.controls.table import waiting
from cli.gurps.controls.party import TIME_MENU
from projections.document import Line
from tests.cli.conversation.talker import keys_of

THUGS = 'character add Thug --npc --minion --count 3 --stats "Gd Ty Ty Gd Pr Pr Pr"\ninitiative Thug'


def labels(step):
    return [key.label for key in keys_of(step)]


def keys_in(talker, lines=None):
    """Of what waits, unless other lines are given."""
    buttons = Conversation(talker.application).buttons
    lines = [line for line in lines or waiting(buttons) if isinstance(line, Line)]
    return {key.label: key for line in lines for key in buttons.keys(line.suggestions)}


@pytest.mark.parametrize("hero", ["", "Ada"])
def test_a_sheet_that_is_held_up_says_why_in_place_of_its_buttons(heroes, talker, hero):
    reader = talker("award Ada 100 patrol", hero=hero)
    assert {"Agility", "Bare hands", "Bank", "Spend", "Advance"} <= set(labels(reader.open("Ada")))
    heroes("roll Ada agility -k ask --need yellow -d 30")
    held = reader.open("Ada")
    assert not {"Agility", "Bare hands", "Bank", "Advance"} & set(labels(held))
    assert held.hindrances == ["Ada has an open roll."]


def test_a_groups_attack_is_offered_to_go_on_only_once_the_check_is_made(heroes, talker):
    judge = talker(THUGS)
    stopped = judge.send(Press("attack", {"who": "Thug", "target": "Ada", "damage": "Rm"}), dice="100")
    offered = [*keys_in(judge, stopped.blocks), *(key.label for way in stopped.reminders for key in way.keys)]
    assert offered and "Go on with the attack" not in [*offered, *keys_in(judge)]
    heroes("resist Ada -d 100")
    assert isinstance(judge.send(keys_in(judge)["Go on with the attack"].press), ResultStep)


def test_a_player_can_resist_a_secret_blow_with_karma(heroes, talker):
    ada = talker("damage Ada 10 --stun --defer --secret", hero="Ada")
    assert isinstance(ada.send(keys_in(ada)["Resist with Karma"].press), ResultStep)


def test_the_judge_is_asked_for_the_damage_of_an_attack_that_a_player_is_not_offered(heroes, talker):
    judge, ada = talker(THUGS), talker(hero="Ada")
    asked = judge.tap(judge.tap(judge.tap(judge.open("Ada"), "Other attack"), "Edged"), "Thug 1")
    assert isinstance(asked, QuestionStep) and labels(asked) == ["Give the damage"]
    kinds = labels(ada.tap(ada.open("Ada"), "Other attack"))
    assert "Charging" in kinds and "Edged" not in kinds
    typed = ada.send(Press("attack", {"who": "Ada", "target": "Thug 1", "form": "edged"}))
    assert [way.text for way in typed.ways_out] == ["Ask the Judge."]
    heroes('character edit Ada --attack Knife=edged,damage=Gd --note "found it"')
    assert "Edged" in labels(ada.tap(ada.open("Ada"), "Other attack"))


def test_a_stunt_that_only_a_pool_can_pay_for_is_offered_and_asks_for_it(heroes, talker):
    judge = talker("stunt add Ada Loop --power Flight")
    assert "Loop" not in labels(judge.open("Ada"))
    heroes("pool create Crew Ada,Bo --balance 200")
    asked = judge.tap(judge.open("Ada"), "Loop")
    assert isinstance(asked, QuestionStep) and judge.send(asked.keys[0].press).entry.verb == "stunt try"


@pytest.mark.parametrize("sheet", ["", "--soft-armor 1", "--weapon Axe=lethal"])
def test_a_player_is_offered_the_same_sunder_whatever_the_foe_wears_and_it_works(talker, sheet):
    ada = talker(
        f"""
        init Test --system storypath
        character add Ada --trait Close=2 --trait Might=2
        character add Wolf --npc {sheet}
        attack Ada Wolf "Close Combat+Might" -d 8,8,8,8
        """,
        hero="Ada",
    )
    stunts = ada.tap(ada.open("Ada"), "Stunts")
    assert [label for label in labels(stunts) if "Sunder" in label] == ["Sunder 1", "Sunder 2", "Sunder 3"]
    how = ada.send(Press("stunt", {"name": "@2", "stunt": "sunder"}, ("number",)))
    assert [group.title for group in how.groups if group.title == "Their armor"] == []
    assert isinstance(ada.tap(stunts, "Sunder 2"), ResultStep)


def test_a_request_that_can_no_longer_be_approved_says_why(table, talker):
    ada, judge = talker("init Test --system storypath\ncharacter add Ada\ninjure Ada", hero="Ada"), talker()
    assert ada.send(Press("heal", {"name": "@2"})).entry.verb == "request"
    assert "Approve" in keys_in(judge)
    table("heal Ada")
    assert "Approve" not in keys_in(judge) and "Decline" in keys_in(judge)
    *_, why = waiting(Conversation(judge.application).buttons)
    assert why.text == "It cannot be approved now. Ada has no injuries to heal."


def test_a_keypad_fills_the_blank_that_it_names(talker):
    judge = talker("init Test --system gurps\ncharacter add Ada")
    units = judge.tap(judge.tap(judge.open("", TIME_MENU), "Other"), "Let time pass", number="3")
    assert judge.tap(units, "Hours").entry.command["count"] == 3


def test_a_player_puts_an_attack_that_has_no_damage_to_the_judge(heroes, talker):
    ada = talker(f"{THUGS}\ncharacter edit Ada --attack Claws=edged --note grown", hero="Ada")
    asked = ada.tap(ada.open("Ada"), "Claws").entry
    assert asked.verb == "request" and "Claws, which has no damage" in asked.command["words"]
    heroes("character edit Ada --attack Claws=edged,damage=Gd --note sharpened")
    assert "Thug 1" in labels(ada.tap(ada.open("Ada"), "Claws"))


def test_a_player_who_is_held_by_a_secret_foe_asks_to_fight_back(talker):
    ada = talker(
        """
        init Test --system storypath
        character add Ada --trait Close=2 --trait Might=2
        character add Wraith --npc --secret --trait Close=2 --trait Might=2
        attack Wraith Ada "Close Combat+Might" -d 8,8,8,8 --secret
        stunt Wraith establish-grapple 1 --secret
        done Wraith --secret
        """,
        hero="Ada",
    )
    sheet = ada.open("Ada")
    assert {"Bare hands", "Other attack…"}.isdisjoint(labels(sheet)) and "Wraith" not in repr(sheet)
    assert ada.tap(sheet, "Fight back").entry.verb == "request"
    judge = talker()
    assert "Approve" in keys_in(judge) and "Wraith" in labels(judge.tap(judge.open("Ada"), "Bare hands"))


@pytest.mark.parametrize("hero", ["", "Ada"])
def test_a_form_is_offered_only_while_some_way_to_fill_it_can_succeed(heroes, talker, hero):
    def forms():
        return {key.press.verb for key in keys_of(someone.open("Ada", EVERY_VERB))}

    someone = talker(hero=hero)
    assert forms().isdisjoint({"rally", "pay", "resist"}) and forms() >= {"character edit", "roll", "spend"}
    heroes("damage Ada 10 --stun --defer")
    assert "resist" in forms()
