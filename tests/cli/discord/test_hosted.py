"""The bot of `host`, for every campaign that claims a channel."""

import asyncio
import logging
import re
from contextlib import asynccontextmanager
from threading import Event

import pytest
import simcord

from cli.discord.client import running
from cli.discord.client.bot import Bot
from cli.tools import hosting
from cli.tools.hosted_bot import HostedBot
from cli.web.server import listening
from ledger.errors import Refusal, Unavailable
from tests.cli.discord.server import Server, text
from tests.cli.web.hosting.conftest import night_watch  # noqa: F401 (a fixture)
from tests.cli.web.hosting.hosted import hosted
from tests.cli.web.hosting.library.visiting import backups_of, post, record, replace
from tests.cli.web.hosting.processes import new_database, soon
from tests.table import Table

pytestmark = pytest.mark.anyio


@pytest.fixture(params=["folder", "database"])
def host(request, tmp_path):
    if request.param == "folder":
        with hosted(tmp_path / "data") as host:
            yield host
    else:
        with new_database() as database, hosted(database=database) as host:
            yield host


class Group(Server):
    """A Judge with their own campaign, and their own Discord server."""

    def __init__(self, host, path, env):
        self.browser = host.judge()
        self.key = host.campaign(self.browser, path)
        self.page = host.at(self.key, "Judge", "discord")
        super().__init__(Table(host.hosting.campaigns.location(self.key)))
        self.open(env)

    def code(self):
        return re.search(r'id="code">([^<]+)', self.browser.post(self.page, data={"code": "1"}).text)[1]

    async def claim(self):
        return await self.judge.slash(self.channel, "claim", code=self.code())


@pytest.fixture
def groups(host, night_watch):  # noqa: F811
    @asynccontextmanager
    async def groups():
        async with simcord.run(HostedBot(host.hosting).new_bot(), settle_timeout=60) as env:
            both = [Group(host, night_watch, env) for _ in range(2)]
            await env.settle()
            yield both

    return groups


async def test_each_campaign_plays_in_the_channel_that_its_code_claimed(groups, host):
    async with groups() as (one, other):
        stale, code = one.code(), one.code()
        assert "wrong" in text(await one.judge.slash(one.channel, "claim", code=stale))
        assert "You are the Judge" in text(await one.judge.slash(one.channel, "claim", code=code))
        assert "wrong" in text(await other.judge.slash(other.channel, "claim", code=code))
        assert "Another campaign" in text(await one.stranger.slash(one.channel, "claim", code=other.code()))
        await other.claim()
        assert "#game" in one.browser.get(one.page).text

        await one.line("award Ada 5 from-discord")
        other.browser.post(host.at(other.key, "Judge", "do"), data={"line": "award Bo 6 from-the-page"})
        await one.wait(2)
        posts = [" ".join(it.content for it in group.posts()) for group in (one, other)]
        assert ["from-discord" in it for it in posts] == [True, False]
        assert ["from-the-page" in it for it in posts] == [False, True]
        assert "zebra" not in " ".join(posts).lower()


async def test_only_a_campaigns_judge_gets_a_code(groups, host):
    async with groups() as (one, other):
        sam = host.player(one.key, "Ada")
        for browser, page in ((other.browser, one.page), (sam, host.at(one.key, "Ada", "discord"))):
            assert browser.post(page, data={"code": "1"}).status_code == 403


async def test_the_next_leaders_bot_goes_on_where_the_last_stopped(groups, host):
    async with groups() as (one, _):
        await one.claim()
        one.campaign("award Ada 1 before")
        await one.wait(2)
        one.campaign("award Ada 1 between")
        await one.env.restart_bot(HostedBot(host.hosting).new_bot())
        await one.line("award Ada 1 after")
        await one.wait(2)
        assert one.entries_posted() == [14, 15, 16]


async def test_a_channel_that_is_disconnected_hears_no_more(groups):
    async with groups() as (one, _):
        await one.claim()
        one.browser.post(one.page, data={"release": "1"})
        one.campaign("award Ada 1 unheard")
        await one.wait(2)
        assert not one.entries_posted() and "no game in this channel" in text(await one.line("status"))


async def test_the_channel_follows_a_replace_and_its_undoing(groups, host):
    async with groups() as (one, _):
        judge, old = one.browser, one.key
        await one.claim()
        post(judge, "back-up", file=old)
        await one.line("award Ada 500 a-slip")
        await one.wait(2)
        replace(judge, file=old, backup=backups_of(judge, old)[0])
        [(new, _)] = host.register.seats_of(host.device(judge).person.id)
        await one.wait(2)
        await one.line("award Ada 1 from-discord")
        record(judge, new, "award Bo 1 from-the-page")
        await one.wait(2)
        assert "from-discord" in judge.get(f"{new}-judge/log").text
        assert "#game" in judge.get(f"{new}-judge/discord").text

        replace(judge, file=new, copy=old)
        await one.wait(2)
        await one.line("award Ada 1 back-again")
        await one.wait(2)
        log = judge.get(f"{old}-judge/log").text
        assert "back-again" in log and "from-discord" not in log
        told = re.findall(
            "a-slip|another copy|from-the-page|back-again", " ".join(it.content for it in one.posts())
        )
        assert told == ["a-slip", "another copy", "from-the-page", "another copy", "back-again"]


def test_the_bot_outlasts_an_outage_but_not_a_wrong_token_and_logs_none(tmp_path, monkeypatch, caplog):
    faults = [Unavailable("Discord cannot be reached."), OSError("sent s3cret"), Refusal("Wrong token.")]

    async def serve(bot, token):
        await asyncio.sleep(0)
        raise faults.pop(0)

    monkeypatch.setattr(Bot, "serve", serve)
    monkeypatch.setattr(running, "FIRST_PAUSE", 0)
    with hosted(tmp_path / "data") as host, caplog.at_level(logging.ERROR):
        HostedBot(host.hosting).run("s3cret", Event())
    assert re.findall("keeps trying|has stopped", caplog.text) == [*["keeps trying"] * 2, "has stopped"]
    assert not faults and "s3cret" not in caplog.text


def test_host_runs_the_bot_while_it_serves_if_a_token_is_set(tmp_path, monkeypatch):
    tokens, stopped = [], Event()

    async def serve(bot, token):
        tokens.append(token)
        try:
            await asyncio.Future()
        finally:
            stopped.set()

    monkeypatch.setattr(Bot, "serve", serve)
    monkeypatch.setattr(listening.Server, "run", lambda server, sockets: soon(lambda: tokens))
    monkeypatch.setattr(hosting, "_log_to_stderr", lambda: None)
    table, line = Table(tmp_path / "none.karma"), f"host --url http://localhost --port 0 --data '{tmp_path}'"
    monkeypatch.setenv("KARMALEDGER_DISCORD_TOKEN", '"quoted"')
    assert "more than a token" in table.call(line).err
    monkeypatch.setenv("KARMALEDGER_DISCORD_TOKEN", "s3cret")
    assert "s3cret" not in table.text(line)
    assert tokens == ["s3cret"] and stopped.wait(30)
