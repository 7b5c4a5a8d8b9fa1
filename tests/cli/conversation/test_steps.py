"""A tap's conversation, which the page and Discord only draw."""

import re

import pytest

from cli.application.controls.conversation import Conversation
from cli.application.controls.presses import Press
from cli.application.controls.steps import DieStep, FormStep, QuestionStep, RefusalStep, ResultStep
from cli.application.controls.table import SESSION_END, amending_key
from cli.application.demo import play_demo
from cli.common import foes
from ledger.common.amending.amendments import Undo
from ledger.system import system_names
from tests.cli.conversation.talker import keys_of

GAFF = 'character add Gaff --npc --stats "Ty Ty Ty Ty Ty Ty Ty"'


def faces(entry):
    return [(die.face, die.source) for die in entry.dice]


def test_real_dice_and_options_last_through_a_second_menu_in_storypath(talker):
    judge = talker("init Test --system storypath\ncharacter add Ada --trait Occult=2")
    skill = judge.tap(judge.open("Ada"), "Occult 2", "Secret", "Difficulty 3", dice="8,9,3")
    assert (skill.dice, [pick.label for pick in skill.picked]) == ("8,9,3", ["Difficulty 3", "Secret"])
    judge.tap(skill, "Might")
    assert faces(judge.last) == [(8, "entered"), (9, "entered"), (3, "entered")]
    assert (judge.last.secret, judge.last.command["difficulty"]) == (True, 3)


def test_real_dice_and_options_last_through_a_second_menu_in_gurps(talker):
    judge = talker("""
        init Test --system gurps
        character add Ada --will 14
        power add Ada Wind --source super
        ability add Ada Flight --power Wind --points 40
    """)
    judge.tap(judge.tap(judge.open("Ada"), "Flight", "+2", dice="1,2,3"), "Effort +10%")
    assert (faces(judge.last), judge.last.command["mod"]) == ([(face, "entered") for face in (1, 2, 3)], 2)


def test_dice_go_along_in_plain_view_through_a_menu_that_takes_none(heroes, talker):
    judge = talker(GAFF)
    targets = judge.tap(judge.open("Ada"), "Bare hands", "+1 CS", dice="12")
    assert targets.trail == ["Ada", "Bare hands", "+1 CS", "Real dice: 12"]
    judge.tap(targets, "Gaff")
    assert (faces(judge.last), judge.last.command["cs"]) == ([(12, "entered")], 1)


def test_an_option_that_the_verb_lacks_refuses_the_tap_and_can_be_left_out(heroes, talker):
    judge = talker(GAFF)
    refused = judge.tap(judge.open("Ada"), "Dodge", "Needs red", "Secret", dice="12")
    assert (refused.cause, judge.last.number) == ('"Needs red" cannot go with "Dodge".', 4)
    judge.tap(refused, "Go on without")
    assert (judge.last.verb, judge.last.secret, faces(judge.last)) == ("defend", True, [(12, "entered")])


@pytest.mark.parametrize("hero", ["", "Ada"])
@pytest.mark.parametrize(("die", "hits"), [("90", False), ("100,100", True)])
def test_an_attack_that_needs_red_misses_with_less(heroes, table, talker, hero, die, hits):
    attacker = talker(f"{GAFF}\ninitiative Gaff", hero=hero)
    attacker.tap(attacker.tap(attacker.open("Ada"), "Bare hands", "Needs red", dice=die), "Gaff")
    roll = table(f"entry {attacker.last.number}")["rolls"][0]
    assert (roll["need"], roll["success"], roll["result"]) == ("red", hits, "stun" if hits else "miss")
    assert (table.show("Gaff", "health") < 24) == hits


def test_an_option_that_the_next_menu_lacks_stays_picked_there(heroes, talker):
    judge = talker()
    health = judge.tap(judge.open("Ada"), "Damage or heal", "Needs red")
    assert [pick.label for pick in health.picked] == ["Ada", "Needs red"]
    assert isinstance(judge.tap(health, "Damage", number="5"), RefusalStep)


def test_an_amount_is_refused_by_a_button_that_takes_none(heroes, talker):
    judge = talker("damage Ada 20")
    refused = judge.tap(judge.open("Ada", "health"), "Heal in full", number="5")
    assert (refused.cause, judge.last.verb) == ('"5" cannot go with "Heal in full".', "damage")


def test_an_option_for_one_verb_leaves_the_other_buttons_alone(talker):
    judge = talker("""
        init Test --system storypath
        character add Ada
        character add Wolf --npc
        character retire Wolf
    """)
    menu = judge.open("", foes.MENU)
    assert [pick.label for pick in menu.picked] == ["Ada"]
    assert list(judge.tap(menu, "Wolf").entry.names.values()) == ["Wolf"]


def test_a_forms_note_and_secrecy_last_through_a_question_and_a_die(heroes, talker):
    judge = talker("rules set dice=ask")
    form = judge.send(Press("roll", {"who": ("@2",)}, ("trait",), form=True))
    assert isinstance(form, FormStep) and form.needed == ("trait",)
    question = judge.send(form.press, fields={"trait": "Agility", "note": "on the ledge", "secret": True})
    assert isinstance(question, QuestionStep)
    die = judge.tap(question, "No")
    assert isinstance(die, DieStep) and die.sides == 100
    assert isinstance(judge.send(die.press, dice="47"), ResultStep)
    assert (judge.last.note, judge.last.secret, faces(judge.last)) == (
        "on the ledge",
        True,
        [(47, "entered")],
    )


def test_a_menu_that_offers_karma_does_not_ask_about_it_again(heroes, talker):
    player = talker("rules set dice=ask", hero="Ada")
    assert isinstance(player.tap(player.open("Ada"), "Agility"), DieStep)


def test_one_open_keypad_stores_once_whatever_is_tapped_on_it_again(heroes, talker):
    judge = talker()
    keypad = judge.open("Ada", "health")
    first, again = (judge.tap(keypad, "Damage", number="5") for _ in range(2))
    assert (first.repeated, again.repeated, again.entry.number) == (False, True, 4)
    assert judge.tap(keypad, "Damage", number="6").cause == "That has been answered already."
    assert judge.tap(judge.open("Ada", "health"), "Damage", number="5").entry.number == 5


def ticks_of(grid, who="@2"):
    return [key.press for key in grid.awards[who] if not key.press.blanks]


def test_a_sessions_end_sent_again_counts_once_and_with_other_awards_is_refused(heroes, talker):
    judge = talker("session start")
    grid = judge.open("", SESSION_END)
    first, second, third, *_ = ticks_of(grid)
    assert judge.send(grid.press, along=[first, second]).entry.number == 7
    assert judge.send(grid.press, along=[first, second]).repeated
    for others in ([], [first], [first, third], [first, second, third]):
        assert judge.send(grid.press, along=others).cause == "That has been answered already."
    assert judge.last.number == 7


@pytest.mark.parametrize("system", system_names())
def test_one_undo_takes_back_a_sessions_end_with_its_awards_and_one_redo_restores_them(table, talker, system):
    play_demo(table.path, system)
    if not table("status")["session"]["open"]:
        table("session start")
    judge = talker()
    before, grid = table("status")["characters"], judge.open("", SESSION_END)
    judge.send(grid.press, along=[ticks_of(grid, who)[0] for who in grid.awards])
    after = table("status")["characters"]
    undo = amending_key(Conversation(judge.application).buttons, Undo())
    assert re.fullmatch(rf"#\d+ The end of session \d+, with [\w ]+ .{len(grid.awards)}", undo.detail)
    judge.send(undo.press)
    assert table("status")["characters"] == before != after and table("status")["session"]["open"]
    table("redo")
    assert table("status")["characters"] == after and not table("status")["session"]["open"]


def test_a_session_whose_award_is_refused_does_not_end_and_gives_no_other(heroes, talker):
    judge = talker("session start")
    grid = judge.open("", SESSION_END)
    too_much = grid.awards["@2"][-1].press.filled({"amount": "9" * 30})
    assert isinstance(judge.send(grid.press, along=[ticks_of(grid)[0], too_much]), RefusalStep)
    assert judge.last.number == 4


@pytest.mark.parametrize("system", system_names())
def test_the_grid_does_not_offer_an_award_that_stands(table, talker, system):
    play_demo(table.path, system)
    if table("status")["session"]["open"]:
        table("session end")
    judge = talker("session start")
    grid = judge.open("", SESSION_END)
    hero, other, *_ = grid.awards
    *kept, given = ticks_of(grid, hero)
    table(f"revert {judge.send(grid.press, along=[given]).entry.number}")
    again = judge.open("", SESSION_END)
    assert [press.values for press in ticks_of(again, hero)] == [press.values for press in kept]
    assert len(again.awards[other]) == len(grid.awards[other])


def test_a_way_out_by_another_command_takes_no_dice_or_secrecy_along(heroes, talker):
    judge = talker("award Ada 100 patrol")
    sheet = judge.open("Ada")
    heroes("roll Ada agility -k ask --need yellow -d 30")
    refused = judge.tap(sheet, "Fighting", "Secret", dice="90")
    assert [key.press.carried for key in keys_of(refused) if key.press.verb == "pass"] == [{}]


def test_a_player_is_offered_only_the_options_that_are_theirs(heroes, talker):
    sheet = talker(hero="Ada", real_dice=False).open("Ada")
    assert sheet.dice is None and "Secret" not in [option.title for option in sheet.options]


def test_a_result_keeps_what_waits_apart_from_what_happened(heroes, talker):
    player = talker("award Ada 100 patrol", hero="Ada")
    result = player.tap(player.open("Ada"), "Agility", "With Karma", "Needs yellow", dice="30")
    assert [reading.die for reading in result.readings] == [30]
    assert "Pass" in [key.label for reminder in result.reminders for key in reminder.keys]
    assert not any(line.suggestions for line in result.blocks)


@pytest.mark.parametrize("hero", ["", "Ada"])
def test_another_answer_to_one_keypad_is_told_what_was_stored_and_can_be_stored_too(heroes, talker, hero):
    someone = talker("award Ada 50 pluck", hero=hero)
    keypad = someone.tap(someone.open("Ada"), "Bank")
    first = someone.tap(keypad, "Bank", number="5").entry
    refused = someone.tap(keypad, "Bank", number="6")
    assert refused.earlier.number == first.number and "5" in refused.ways_out[0].text.partition(":")[2]
    assert [someone.tap(refused, "Record this one as well").repeated for _ in range(2)] == [False, True]
    assert (someone.last.number, someone.last.command["amount"]) == (first.number + 1, 6)
