import pytest

from tests.cli.discord.server import answers, pick, press, serving

pytestmark = pytest.mark.anyio


async def test_a_trait_is_bought_at_another_price_if_that_was_picked(table):
    table.script("init Test --system gurps\ncharacter add Ada\ncharacter add Bo\naward Ada 30 patrol")
    async with serving(table) as server:
        sheet = answers(await server.ada.slash(server.channel, "sheet"))
        traits = answers(await press(server.ada, sheet, "Spend points"))
        picked = answers(await pick(server.ada, traits, "At another price"))
        await server.ada.submit_modal(await press(server.ada, picked, "Ask: DX"), {"price": "12"})
        await press(server.judge.user, server.direct(server.judge), "Approve")
    assert (table.show("Ada", "points"), table.show("Ada", "attributes.DX")) == (18, 11)


async def test_a_player_picks_a_use_before_a_real_die_and_buys_another_die_after_it(heroes):
    heroes("rules set dice=ask uses.focus.effect=shift uses.focus.price=20")
    heroes("rules set uses.again.effect=reroll uses.again.price=10")
    async with serving(heroes, player_dice=True) as server:
        ada = server.ada
        picked = answers(await pick(ada, answers(await ada.slash(server.channel, "sheet")), "(+1 CS) (20)"))
        die = answers(await press(ada, picked, "Agility"))
        await ada.submit_modal(await press(ada, die, "Enter the die"), {"dice": "5"})
        die = answers(await press(ada, server.posts(), "Again (a new die) (10)"))
        await ada.submit_modal(await press(ada, die, "Enter the die"), {"dice": "64"})
    heroes.plays("show Ada => open_roll=false karma.luck=6\nlog --last 1 => entries.0.rolls.0.color=yellow")
