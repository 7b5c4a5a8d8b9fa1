import pytest

from tests.cli.discord.server import answers, serving

pytestmark = pytest.mark.anyio


async def test_a_player_spends_a_counter_and_reads_its_statement(heroes):
    heroes.script("rules set counters.fate.most=5\naward Ada 3 speech --in fate")
    async with serving(heroes) as server:
        await server.ada.slash(server.channel, "spend", amount=2, reason="a lucky break", counter="fate")
        (statement, *_) = answers(await server.ada.slash(server.channel, "statement", of="fate"))
        assert "closing 1 fate" in statement.content
    assert heroes.show("Ada", "counters.fate") == 1
