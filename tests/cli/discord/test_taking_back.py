"""Words that are hidden, struck or reworded leave the channel, and no tap reveals by accident."""

import pytest

from tests.cli.discord.server import answers, labels, plain, press, serving, text
from tests.projections.test_secrets import STATS

pytestmark = pytest.mark.anyio


def channel(server):
    return "\n".join(plain(post.content) for post in server.posts())


def edits(server):
    (pinned,) = server.channel.pinned_messages()
    changing = (sent for sent in server.env.http_requests if sent.method in ("PATCH", "DELETE"))
    return [
        sent for sent in changing if sent.path.startswith("/channels") and str(pinned.id) not in sent.path
    ]


@pytest.mark.parametrize(
    ("slip", "mend", "left"),
    [
        ("note xyzzy", "undo", ""),
        ("note xyzzy", "hide 4", ""),
        ("note xyzzy", "reword 4 dawn", "dawn"),
        ("award Ada 7 xyzzy", "undo", "gains 7 Karma"),
        ("award Ada 7 xyzzy\ndamage Ada 1\ndamage Ada 2", "revert 4", "gains 7 Karma"),
        ("note xyzzy --secret\nreveal 4", "hide 4", ""),
        ("note dawn\n" * 25 + "note xyzzy", "undo", "26 entries"),
        (f"character add xyzzy {STATS} --npc", "hide 4", ""),
    ],
)
async def test_a_post_loses_the_words_that_were_taken_back_in_one_edit_each(heroes, slip, mend, left):
    async with serving(heroes) as server:
        heroes.script(slip)
        await server.wait(2)
        leaks = channel(server).count("xyzzy")
        await server.restart()
        heroes(mend)
        await server.wait(2)
        heroes.script("note later\nundo\nredo" if "dawn" not in slip else "note later")
        await server.wait(2)
        assert "xyzzy" not in channel(server) and left in channel(server)
        assert len(edits(server)) == leaks > 0 and server.warnings == []


@pytest.mark.parametrize(("status", "code", "left"), [(429, 30046, False), (503, 0, True)])
async def test_a_post_that_cannot_be_edited_is_deleted_or_tried_again(heroes, status, code, left):
    async with serving(heroes) as server:
        heroes("award Ada 7 xyzzy")
        await server.wait(2)
        path = f"/channels/{server.channel.id}/messages/{server.posts()[-1].id}"
        server.env.inject_error("PATCH", path, status=status, code=code, times=1)
        heroes("reword 4 patrol")
        await server.wait(6)
        assert "xyzzy" not in channel(server) and ("patrol" in channel(server)) == left


async def test_only_the_latest_posts_are_remembered(heroes, monkeypatch):
    monkeypatch.setattr("cli.discord.bindings.POSTS_REMEMBERED", 2)
    async with serving(heroes) as server:
        heroes.script("note one\nnote two\nnote three")
        await server.wait(2)
        assert [told.after + 1 for told in server.bot.table.bindings.now.posted.values()] == [5, 6]


@pytest.mark.parametrize(("answer", "known"), [("Reveal them", True), ("Keep this secret", False)])
async def test_the_judge_is_asked_in_private_before_a_secret_foe_is_shown(heroes, answer, known):
    async with serving(heroes) as server:
        heroes(f"character add Spy {STATS} --npc --secret")
        asked = await server.line("initiative Spy")
        assert "do not know of Spy" in text(asked)
        assert labels(*answers(asked)) == ["Reveal them", "Keep this secret"]
        assert "Spy" not in channel(server)
        await press(server.judge, answers(asked), answer)
        await server.wait(2)
        assert heroes("status")["entries"] == 5
        assert ("Spy" in channel(server)) == known


async def test_the_judge_is_asked_in_private_before_a_secret_real_name_is_posted(heroes):
    heroes('character edit Ada --note x --real-name "Jo Quill" --secret-identity')
    async with serving(heroes) as server:
        asked = await server.line('note "Jo Quill is late"')
        await press(server.judge, answers(asked), "Keep this secret")
        await server.wait(2)
        assert "is late [secret]" in heroes.text("log") and "Quill" not in channel(server)


@pytest.mark.parametrize("mend", ["undo", "hide 4"])
@pytest.mark.parametrize("slip", ["note xyzzy", "note xyzzy --whisper Ada"])
async def test_the_channel_is_not_pointed_to_what_it_may_not_read(heroes, slip, mend):
    async with serving(heroes) as server:
        await server.line(slip)
        assert "#4" in text(await server.line(mend))
        assert server.entries_posted() == []
