"""A hold, from the sheets' buttons in Discord."""

import pytest

from tests.cli.discord.server import answers, labels, press, serving

pytestmark = pytest.mark.anyio


async def test_the_holder_squeezes_and_the_held_can_only_escape(heroes):
    heroes("attack Bo Ada --as grappling -d 100")
    async with serving(heroes) as server:
        judge = server.judge
        holder, held = [
            answers(await judge.slash(server.channel, "sheet", name=name)) for name in ("Bo", "Ada")
        ]
        assert "held by Bo" in " ".join(message.content for message in held)
        assert "Agility" not in " ".join(labels(*held))
        await press(judge, holder, "Squeeze Ada")
        assert "Bo squeezes" in heroes.text("log --last 1")
        await press(judge, held, "Escape")
    assert heroes(f"entry {heroes('status')['entries']}")["command"]["verb"] == "escape"
