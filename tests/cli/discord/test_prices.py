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
