"""Gear and Popularity on Discord."""

import pytest

from tests.cli.discord.server import answers, press, serving

pytestmark = pytest.mark.anyio


async def test_the_judge_takes_the_popularity_that_is_offered(heroes):
    heroes("rules set popularity.rescue=2")
    async with serving(heroes) as server:
        done = await server.line("deed Ada rescue")
        await press(server.judge, answers(done), "+2 Popularity")
        assert heroes.show("Ada", "popularity") == 2


async def test_a_player_asks_for_gear_and_the_judge_approves(heroes):
    heroes("character edit Ada --resources Am --note x")
    async with serving(heroes) as server:
        sheet = answers(await server.ada.slash(server.channel, "sheet"))
        form = await press(server.ada, sheet, "Ask: Buy gear")
        await server.ada.submit_modal(form, {"what": "Van", "resources": "Good", "rank": "Ex"})
        await press(server.judge.user, server.direct(server.judge), "Approve")
    assert heroes.show("Ada", "gear.Van.number") == 20
