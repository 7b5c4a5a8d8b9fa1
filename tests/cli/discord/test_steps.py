"""Discord draws each step of a conversation, as the page does."""

import pytest

from tests.cli.discord.server import answers, labels, pick, press, serving, text, widgets

pytestmark = pytest.mark.anyio


async def sheet(server, member, **name):
    return answers(await member.slash(server.channel, "sheet", **name))


def last(table):
    return table(f"entry {table('status')['entries']}")


async def test_the_judge_begins_a_fight_and_takes_it_back_from_the_tables_buttons(heroes):
    async with serving(heroes) as server:
        judge = server.judge
        foes = answers(await press(judge, await sheet(server, judge), "Begin a fight"))
        added = answers(await judge.submit_modal(await press(judge, foes, "Thug"), {"count": "2"}))
        await press(judge, added, "Roll initiative")
        assert sorted(heroes("fight")["order"]) == ["Ada", "Bo", "Thug 1", "Thug 2"]
        await press(judge, await sheet(server, judge), "Undo · #5")
        assert heroes("entry 5")["struck"]


async def test_the_judge_ends_a_session_with_its_last_awards(heroes):
    heroes("session start")
    async with serving(heroes) as server:
        judge = server.judge
        grid = answers(await press(judge, await sheet(server, judge), "End session"))
        await judge.submit_modal(await press(judge, grid, "Other Karma"), {"amount": "7"})
        await press(judge, grid, "End the session")
    assert (heroes.show("Ada", "karma.earned"), last(heroes)["command"]["verb"]) == (7, "session end")


async def test_real_dice_and_options_on_a_sheet_last_through_the_list_of_targets(heroes):
    async with serving(heroes) as server:
        judge = server.judge
        shifted = answers(await pick(judge, await sheet(server, judge, name="Ada"), "+1 CS"))
        entered = await judge.submit_modal(await pick(judge, shifted, "Real dice"), {"dice": "12"})
        assert "Picked: +1 CS, dice 12" in text(entered)
        targets = answers(await press(judge, answers(entered), "Bare hands"))
        again = server.later_tap(judge, targets, "Bo")
        await press(judge, targets, "Bo")
        assert "already recorded" in again()
    attack = last(heroes)
    assert (attack["entry"], attack["command"]["cs"], attack["dice"][0]["face"]) == (4, 1, 12)


async def test_an_option_is_taken_off_by_picking_it_again(heroes):
    async with serving(heroes) as server:
        ada = server.ada
        needing = answers(await pick(ada, await sheet(server, ada), "Needs red"))
        assert "cannot go with" in server.later_tap(ada, needing, "Dodge")()
        await press(ada, answers(await pick(ada, needing, "Take off: Needs red")), "Agility")
    assert "need" not in last(heroes)["command"]


async def test_a_menu_that_fills_a_blank_has_its_options(heroes):
    async with serving(heroes) as server:
        judge = server.judge
        deeds = answers(await press(judge, await sheet(server, judge, name="Ada"), "Deed"))
        await press(judge, answers(await pick(judge, deeds, "Arrested")), "Robbery")
    assert last(heroes)["command"]["role"] == "arrest"


async def test_a_result_offers_its_next_step(heroes):
    heroes("award Ada 100 patrol")
    async with serving(heroes) as server:
        assert labels(*answers(await server.ada.slash(server.channel, "bank", amount=50))) == ["Ask: Advance"]


async def test_a_crowd_of_targets_is_the_first_list_and_bears_the_question(heroes):
    heroes.script('character add Thug --stats "Ty Ty Ty Ty Ty Ty Ty" --minion --count 45\ninitiative Thug')
    async with serving(heroes) as server:
        (targets,) = answers(await press(server.ada, await sheet(server, server.ada), "Bare hands"))
        first = widgets(targets)[0]
        assert (first["placeholder"], first["options"][0]["label"]) == ("Attack whom?", "Thug 1")


async def test_an_option_does_not_say_its_title_twice(heroes):
    async with serving(heroes) as server:
        options = widgets((await sheet(server, server.ada))[-1])[0]["options"]
        assert {"Needs red", "Column shift: +1 CS"} <= {option["label"] for option in options}
