"""An attack's buttons in Discord."""

import pytest

from tests.cli.discord.server import answers, pick, press, serving

pytestmark = pytest.mark.anyio


async def test_a_player_attacks_several_with_a_stunt(heroes):
    heroes.script("""
        character edit Ada --power Gale=Rm --earned 300 --note new
        stunt add Ada Gust --power Gale
        character add Thug --minion --count 30 --stats "Gd Ty Ty Ty Pr Pr Pr"
    """)
    async with serving(heroes) as server:
        ada = server.ada
        sheet = answers(await ada.slash(server.channel, "sheet"))
        targets = answers(await press(ada, sheet, "Attack with Gust"))
        await press(ada, answers(await pick(ada, targets, "Also Thug 2")), "Thug 1")
    command = heroes(f"entry {heroes('status')['entries']}")["command"]
    assert (command["attack"], command["form"], len(command["target"])) == ("Gust", "force", 2)
