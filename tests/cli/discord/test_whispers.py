"""A whisper reaches its heroes' players by direct message, once, and the channel never hears of it."""

import pytest

from tests.cli.discord.server import answers, labels, plain, press, serving, text

pytestmark = pytest.mark.anyio


def direct(server, member):
    return "\n".join(plain(message.content) for message in server.direct(member))


def close(server, member, **how):
    path = f"/channels/{member.user.dm_channel.id}/messages"
    server.env.inject_error("POST", path, **{"status": 403, "code": 50007, "times": None, **how})


@pytest.mark.parametrize("system", ["faserip", "gurps", "storypath"])
async def test_a_whisper_to_two_reaches_each_once_across_an_outage_and_a_restart(table, system):
    stats = '--stats "Ex Ex Ex Ex Ex Ex Ex"' * (system == "faserip")
    table.script(f"init Test --system {system}\ncharacter add Ada {stats}\ncharacter add Bo {stats}")
    async with serving(table) as server:
        before = len(server.posts())
        close(server, server.bo, status=503, code=0, times=1)
        table.script("note xyzzy --whisper Ada,Bo\nnote plugh --whisper Bo\nnote hush --secret")
        await server.wait()
        await server.restart()
        await server.wait(3)
        await server.restart()
        await server.wait(2)
        counts = [
            direct(server, it).count(word) for it in (server.ada, server.bo) for word in ("xyzzy", "plugh")
        ]
        assert counts == [1, 0, 1, 1]
        assert (len(server.direct(server.ada)), len(server.direct(server.bo))) == (1, 2)
        assert len(server.posts()) == before


async def test_a_whisper_that_is_widened_reworded_undone_or_hidden_follows_suit(heroes):
    async with serving(heroes) as server:
        await server.line("note xyzzy --secret")
        await server.line("reveal 4 --whisper Ada")
        assert "xyzzy" in direct(server, server.ada)
        await server.line("hide 4")
        await server.line("note plugh --whisper Bo")
        await server.line("reword 7 dawn")
        assert "xyzzy" not in direct(server, server.ada)
        assert "plugh" not in direct(server, server.bo) and "dawn" in direct(server, server.bo)
        await server.line("note frotz --whisper Ada")
        await server.line("undo")
        assert "frotz" not in direct(server, server.ada)
        await server.line("redo")
        assert "frotz" in direct(server, server.ada)
        assert not any(
            word in str([it.content for it in server.posts()]) for word in ("xyzzy", "dawn", "frotz")
        )
        assert server.warnings == []


@pytest.mark.parametrize("judge_too", [False, True])
async def test_a_whisper_that_a_player_will_not_take_waits_for_them_and_the_judge_is_told(heroes, judge_too):
    async with serving(heroes) as server:
        before = len(server.posts())
        for member in (server.ada, *[server.judge] * judge_too):
            close(server, member)
        heroes("note xyzzy --whisper Ada")
        await server.wait(2)
        await server.restart()
        told = [text(await server.line("status")) for _ in range(2)]
        assert "\n".join([direct(server, server.judge), *told]).count("Ada's player takes no direct") == 1
        assert "xyzzy" not in text(await server.ada.slash(server.channel, "standings"))
        assert "xyzzy" not in text(await server.bo.slash(server.channel, "choices"))
        handed = await server.ada.slash(server.channel, "choices")
        assert "xyzzy" in text(handed) and all(it.ephemeral for it in answers(handed))
        assert "xyzzy" not in text(await server.ada.slash(server.channel, "choices"))
        assert len(server.posts()) == before + 1


async def test_a_check_against_a_secret_blow_is_answered_in_a_direct_message(heroes):
    async with serving(heroes) as server:
        await server.line("damage Bo 1 --stun --secret")
        await server.line("note meanwhile")
        assert direct(server, server.bo).count("must make a Stun check") == 1
        assert server.direct(server.ada) == []
        assert "Stun check" in text(await press(server.bo.user, server.direct(server.bo), "Resist"))
        assert labels(*server.direct(server.bo)) == []
        assert server.entries_posted() == [5]


async def test_a_request_is_approved_in_secret(heroes):
    async with serving(heroes) as server:
        await server.ada.slash(server.channel, "request award", amount=15, reason="xyzzy")
        assert server.direct(server.ada) == []
        assert "Approve in secret" in labels(*answers(await server.judge.slash(server.channel, "choices")))
        await press(server.judge.user, server.direct(server.judge), "Approve in secret")
        assert heroes.show("Ada", "karma.earned") == 15
        assert "xyzzy" in direct(server, server.ada)
        assert server.entries_posted() == [] and server.direct(server.bo) == []
