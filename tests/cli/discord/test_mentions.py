"""A member is mentioned once when the table waits for them, and never by anyone's text."""

import pytest

from tests.cli.discord.server import plain, press, serving
from tests.cli.discord.test_limits import check_everything_sent

pytestmark = pytest.mark.anyio
FOE = '--stats "Ty Ty Ty Ty Ty Ty Ty" --npc'


async def called(server, *lines):
    """Who is mentioned when these lines are typed at a terminal."""
    since = len(server.env.http_requests)
    server.campaign.script("\n".join(lines))
    await server.wait(2)
    return server.mentioned(since)


async def test_a_side_is_called_at_each_turn_and_not_again_within_it(heroes):
    heroes(f"character add Gaff {FOE}")
    async with serving(heroes) as server:
        assert await called(server, "initiative Gaff -d 9,1") == ["sam", "lee"]
        assert await called(server, "attack Ada Gaff -d 1", "note dust") == []
        assert await called(server, "condition Bo unconscious", "turn") == ["sam"]
        assert "Ada acts first, then Gaff" in server.posts()[-1].content
        await server.restart()
        assert await called(server, "note more") == []
        check_everything_sent(server.env)


async def test_the_move_passes_from_hero_to_hero(heroes):
    heroes(f"character add Gaff {FOE}")
    async with serving(heroes) as server:
        assert await called(server, "initiative Gaff --each -d 9,2,5") == ["sam"]
        assert await called(server, "attack Ada Gaff -d 1") == ["lee"]
        assert await called(server, "attack Gaff Bo -d 1") == []
        assert await called(server, "turn", "turn", "turn") == ["sam"]


async def test_a_check_calls_its_player_once_though_its_buttons_are_posted_anew(heroes):
    async with serving(heroes) as server:
        since = len(server.env.http_requests)
        await server.line("damage Bo 10 --stun")
        await server.restart()
        await server.line("award Bo 5 pluck")
        await press(server.bo, server.posts(), "Resist with Karma")
        assert server.mentioned(since) == ["lee"]


async def test_nobody_is_called_for_their_own_roll_or_for_one_that_is_settled_already(heroes):
    async with serving(heroes) as server:
        opened = "roll Ada agility -k ask --need yellow -d 30"
        assert await called(server, f"{opened} --by Ada") == []
        assert await called(server, "pass Ada", "award Ada 200 patrol", opened, "pass Ada") == []
        assert await called(server, opened) == ["sam"]


async def test_gurps_and_storypath_call_their_players(table, tmp_path):
    table.script("init Test --system storypath --seed 1\ncharacter add Ada\ncharacter add Bo")
    async with serving(table) as server:
        assert await called(server, "initiative Bo Athletics -d 8", "initiative Ada Athletics -d 2") == [
            "lee"
        ]
        assert await called(server, "attack Bo Ada Athletics+Might --by Bo") == ["sam"]
        assert await called(server, "round") == ["lee"]
        assert await called(server, "roll Ada Athletics+Might --enhancement 3 -d 8") == ["sam"]
    table.path = tmp_path / "gurps.karma"
    table.script("init Test --system gurps --seed 1\ncharacter add Ada\ncharacter add Bo")
    async with serving(table) as server:
        assert await called(server, "turn") == ["sam", "lee"]
        assert await called(server, "wait 3 hours", "character add Cy") == []


async def test_text_mentions_nobody_even_beside_a_mention(heroes):
    async with serving(heroes) as server:
        words = f"@everyone <@{server.ada.id}> <@&1>"
        await called(server, "award Bo 200 patrol", 'character rename Bo "@here <@everyone>"')
        assert await called(server, f'roll @3 agility -k ask --need red -d 70 --note "{words * 200}"') == [
            "lee"
        ]
        assert words in plain(server.posts()[-2].content)
        check_everything_sent(server.env)


async def test_a_secret_fight_or_check_mentions_nobody_and_a_secret_foe_is_not_named(heroes):
    heroes.script(f"character add Gaff {FOE}\ncharacter add Spy {FOE} --secret")
    async with serving(heroes) as server:
        assert await called(server, "initiative Spy --secret", "turn", "fight end") == []
        await server.line("damage Bo 1 --stun --secret")
        assert server.mentioned() == ["sam", "lee"]  # When they were given their heroes.
        await called(server, "resist Bo -d 100", "initiative Gaff,Spy --each -d 9,2,5,10")
        assert await called(server, "turn") == ["sam"]
        assert "Spy" not in str([post.content for post in server.posts()])


async def test_a_turn_loses_the_name_of_a_foe_who_is_hidden_afterwards(heroes):
    heroes(f"character add Spy {FOE}")
    async with serving(heroes) as server:
        await called(server, "initiative Spy", "turn")
        assert "Spy" in server.posts()[-1].content
        assert await called(server, "hide 4", "hide 5") == []
        assert "Spy" not in str([post.content for post in server.posts()])


async def test_whoever_gains_or_loses_a_hero_is_told_and_so_is_the_judge(heroes):
    async with serving(heroes) as server:
        assert server.mentioned() == ["sam", "lee"]
        given = await server.judge.slash(server.channel, "give", hero="Bo", member=server.ada)
        assert "nobody plays Ada here now" in given.response.content
        assert plain(server.posts()[-1].content).splitlines() == [
            f"{server.bo.mention} no longer plays Bo.",
            f"{server.ada.mention} plays Bo, in place of Ada. Begin with /sheet, or read /help.",
        ]
        check_everything_sent(server.env)
