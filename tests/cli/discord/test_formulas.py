import pytest

from tests.cli.discord.server import answers, press, serving

pytestmark = pytest.mark.anyio


async def test_a_step_is_asked_for_and_bought_at_the_formula_s_price(heroes):
    heroes.script('award Ada 900 patrol\nrules set advance.ability.step=5 "formulas.ability=7 * new"')
    async with serving(heroes) as server:
        sheet = answers(await server.ada.slash(server.channel, "sheet"))
        await press(
            server.ada,
            answers(await press(server.ada, sheet, "Ask: Advance")),
            "Reason \u00b7 6 to 10, Good (70)",
        )
        await press(server.judge.user, server.direct(server.judge), "Approve (70)")
    assert (heroes.show("Ada", "karma.earned"), heroes.show("Ada", "abilities.reason.number")) == (830, 10)


async def test_advance_leads_a_player_to_the_fund_that_must_be_opened_first(heroes):
    heroes.script("award Ada 900 patrol\nrules set advance.fund_fee=200")
    async with serving(heroes) as server:
        sheet = answers(await server.ada.slash(server.channel, "sheet"))
        menu = answers(await press(server.ada, sheet, "Ask: Advance"))
    assert "Banking any Karma opens it, for 200 more." in " ".join(message.content for message in menu)
