"""The channel gets each public entry once and in order, and one pinned summary."""

import shutil
import threading

import aiohttp
import discord
import pytest

from cli.application.files.campaign_pool import CampaignPool
from cli.discord.news import LONGEST_BACKLOG
from tests.cli.discord.server import answers, plain, press, serving, text
from tests.faults.crashes import other_laptop

pytestmark = pytest.mark.anyio


def notes(table, count):
    table.script("\n".join(f'note "thing {n}"' for n in range(count)))


async def test_entries_from_another_front_end_are_posted_once_across_a_restart(heroes):
    async with serving(heroes) as server:
        notes(heroes, 2)
        await server.wait(3)
        heroes("note hush --secret")
        heroes("damage Ada 5")
        await server.restart()
        await server.wait(3)
        assert server.entries_posted() == [4, 5, 7]
        assert "Health 80 → 75" in plain(server.posts()[-1].content)
        assert "75" in server.summary()


async def test_a_reply_that_the_channel_repeats_is_not_shown_twice(heroes):
    async with serving(heroes) as server:
        before = len(server.channel.history(viewer=server.ada))
        await server.ada.slash(server.channel, "roll", trait="agility")
        assert len(server.channel.history(viewer=server.ada)) == before + 1
        assert server.entries_posted() == [4]


@pytest.mark.parametrize("status", [403, 429, 503])
async def test_posts_that_are_refused_or_rate_limited_arrive_later_in_order(heroes, status):
    async with serving(heroes) as server:
        server.env.inject_error("POST", f"/channels/{server.channel.id}/messages", status=status, times=3)
        rolled = await server.ada.slash(server.channel, "roll", trait="agility")
        assert "Agility" in text(rolled)
        notes(heroes, 2)
        await server.wait(3)
        assert server.entries_posted() == []
        await server.wait(12)
        assert server.entries_posted() == [4, 5, 6]
        assert [it.partition(" (")[0] for it in server.warnings] == [
            "The channel is behind",
            "The channel has caught up.",
        ]


async def test_a_player_is_answered_while_discord_py_sits_out_a_rate_limit(heroes, monkeypatch):
    async with serving(heroes) as server:
        lifted = server.rate_limit(monkeypatch, discord.PartialMessageable, "send")
        monkeypatch.setattr("cli.discord.client.channel.PATIENCE_SECONDS", 0)
        assert "Agility" in text(await server.ada.slash(server.channel, "roll", trait="agility"))
        assert server.entries_posted() == []
        lifted.set()
        await server.env.settle()
        assert server.entries_posted() == [4]


async def test_a_request_reaches_the_judge_once_after_an_outage(heroes):
    async with serving(heroes) as server:
        direct = f"/channels/{server.judge.user.dm_channel.id}/messages"
        server.env.inject_error("POST", direct, status=503)
        heroes.script('request Ada "award Ada 5 tidying"\nnote dawn')
        await server.wait(5)
        assert server.entries_posted() == [5]
        assert len(server.direct(server.judge)) == 1


@pytest.mark.parametrize("restarts", [False, True])
async def test_a_post_whose_answer_was_lost_is_not_made_again(heroes, monkeypatch, restarts):
    async with serving(heroes) as server:
        send = discord.PartialMessageable.send

        async def unanswered(*arguments, **keywords):
            await send(*arguments, **keywords)
            raise aiohttp.ServerDisconnectedError

        with monkeypatch.context() as patch:
            patch.setattr(discord.PartialMessageable, "send", unanswered)
            notes(heroes, 2)
            await server.wait()
        assert server.entries_posted() == [4]
        if restarts:
            await server.restart()
        await server.wait(3)
        assert server.entries_posted() == [4, 5]


async def test_a_post_that_discord_will_never_take_does_not_hold_up_the_rest(heroes):
    async with serving(heroes) as server:
        server.env.inject_error("POST", f"/channels/{server.channel.id}/messages", status=400)
        notes(heroes, 2)
        await server.wait()
        assert "would not take entry 4" in server.posts()[-2].content
        assert server.entries_posted() == [5]


async def test_an_entry_hidden_during_an_outage_is_never_posted_until_it_is_revealed(heroes):
    async with serving(heroes) as server:
        server.env.inject_error("POST", f"/channels/{server.channel.id}/messages", status=503)
        heroes("note xyzzy")
        await server.wait()
        heroes("hide 4")
        await server.wait(3)
        assert "xyzzy" not in str([it.content for it in server.posts()])
        await server.line("reveal 4")
        assert "xyzzy" in server.posts()[-1].content


async def test_a_long_backlog_is_one_summary_and_loses_no_request(heroes):
    async with serving(heroes) as server:
        before = len(server.posts())
        heroes('request Ada "award Ada 5 tidying"')
        notes(heroes, LONGEST_BACKLOG + 1)
        await server.restart()
        await server.wait(2)
        (summary,) = server.posts()[before:]
        assert "22 entries were recorded, from 4 to 25" in summary.content
        assert "thing 20" in summary.content
        assert len(server.direct(server.judge)) == 1


async def test_an_import_is_one_summary(heroes, tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("character,amount,reason\nAda,10,patrol\nBo,20,rescue\nAda,5,tidying\n")
    async with serving(heroes) as server:
        before = len(server.posts())
        heroes(f"import {log}")
        await server.wait()
        (summary,) = server.posts()[before:]
        assert "3 entries were recorded" in summary.content


async def test_the_one_pinned_summary_shows_the_fight_and_returns_if_it_is_deleted(heroes):
    heroes('character add Gaff --stats "Ty Ty Ty Ty Ty Ty Ty" --npc')
    async with serving(heroes) as server:
        assert "fight" not in server.summary()
        await server.line("initiative Gaff")
        assert "The fight" in server.summary()
        assert "Gaff" in server.summary()
        server.env.backend.delete_message(server.channel.id, server.channel.pinned_messages()[0].id)
        await server.line("damage Ada 7")
        assert "73" in server.summary()


async def test_going_back_to_a_backup_is_said_and_voids_later_buttons(heroes, tmp_path):
    heroes(f"backup {tmp_path / 'early.karma'}")
    async with serving(heroes) as server:
        await server.line("roll Ada agility -k ask --need yellow -d 30")
        old = answers(await server.ada.slash(server.channel, "choices"))
        server.bot.table.pool.close()
        shutil.copy(tmp_path / "early.karma", heroes.path)
        heroes("roll Ada agility -k ask --need yellow -d 31")
        await server.restart()
        assert any("put back to another copy" in it.content for it in server.posts())
        assert "Something has changed" in text(await press(server.ada, old, "Pay for yellow"))


async def test_the_campaign_is_never_touched_on_the_event_loop_nor_before_acknowledging(heroes, monkeypatch):
    async with serving(heroes) as server:
        borrowed, loans = CampaignPool.borrowed, []

        def watched(pool):
            loans.append((threading.current_thread(), server.env.http_requests[start:]))
            return borrowed(pool)

        monkeypatch.setattr(CampaignPool, "borrowed", watched)
        start = len(server.env.http_requests)
        sheet = await server.ada.slash(server.channel, "sheet")
        start = len(server.env.http_requests)
        await press(server.ada, answers(sheet), "Agility")
        assert all(sent[0].path.endswith("/callback") for _, sent in loans)
        await server.ada.autocomplete(server.channel, "roll", "trait", "")
        await server.wait()
        assert len(loans) > 3
        assert threading.main_thread() not in [thread for thread, _ in loans]


async def test_players_are_not_told_where_a_missing_campaign_was(heroes):
    async with serving(heroes) as server:
        heroes.path.rename(heroes.path.with_suffix(".moved"))
        assert text(await server.ada.slash(server.channel, "sheet")).endswith("Tell the Judge.")
        assert heroes.path.name in text(await server.line("status"))
        assert server.warnings


async def test_the_bot_follows_a_file_that_a_sync_delivers(heroes):
    other = other_laptop(heroes, 1)
    async with serving(heroes) as server:
        await server.line("note unsynced")
        await server.wait(3)
        other.path.replace(heroes.path)
        await server.wait(3)
        assert any("put back to another copy" in post.content for post in server.posts())
        await server.line("award Bo 2 afterwards")
    heroes.plays("verify => ok=true entries=5\nshow Bo => karma.earned=3")
