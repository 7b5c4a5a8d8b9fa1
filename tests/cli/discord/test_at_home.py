"""The bot of `open`, for the campaigns on the home page that claim a channel."""

import re
import shutil
from contextlib import asynccontextmanager

import pytest
import simcord

from cli.application.files.local_channels import key_of, sole_use_of
from cli.discord import tables
from cli.discord.client.bot import Bot
from cli.tools import TOOLS
from cli.tools.open import running
from cli.web.desktop.bot import PlayedHere
from ledger.campaign import Campaign
from tests.cli.discord.loopback import TOKEN
from tests.cli.discord.server import Server, text
from tests.cli.web import test_home
from tests.cli.web.test_home import at_home, folder  # noqa: F401 (a fixture)
from tests.table import Table

pytestmark = pytest.mark.anyio


class Group(Server):
    """The bot is made as `open` makes it, but is run by SimCord."""

    def __init__(self, campaign, desktop, browser):
        super().__init__(campaign)
        self.desktop, self.browser = desktop, browser

    def new_bot(self):
        own = self.desktop.bot
        own.played = PlayedHere(self.desktop.campaigns, own.channels)
        playing = tables.HostedTables(own.played, self.warnings.append, TOOLS)
        self.bots.append(Bot(playing, lambda status: setattr(own, "status", status)))
        return self.bot

    def listed(self, table=None):
        return self.desktop.library.find((table or self.campaign).path.as_uri())

    def page(self, table=None, **fields):
        address = f"{self.desktop.origin}{self.desktop.library.address(self.listed(table))}discord"
        return (self.browser.post(address, data=fields) if fields else self.browser.get(address)).text

    async def claim(self):
        code = re.search(r'id="code">([^<]+)', self.page(code="1"))[1]
        return await self.judge.slash(self.channel, "claim", code=code)


@pytest.fixture
def playing(heroes, folder, monkeypatch):  # noqa: F811
    folder.mkdir()
    table, desktops = Table(heroes.path.rename(folder / "test.karma")), []
    monkeypatch.setattr(tables, "RETRY_SECONDS", 0)
    monkeypatch.setattr(
        test_home, "home_at", lambda *given: desktops.append(running.home_at(*given)) or desktops[-1]
    )

    @asynccontextmanager
    async def playing():
        with at_home(folder) as browser:
            group = Group(table, desktops[-1], browser)
            try:
                async with simcord.run(group.new_bot(), settle_timeout=60) as env:
                    group.open(env)
                    await group.wait()
                    await group.seat()
                    yield group
            finally:
                group.desktop.bot.played.close()

    return playing


async def test_a_code_from_the_page_pairs_the_channel_and_its_judge(playing):
    async with playing() as group:
        assert re.search("Connected as <b>.+</b>, in #game on .+, with jo as Judge", group.page())
        await group.ada.slash(group.channel, "roll", trait="agility")
        group.campaign("note dawn")
        await group.wait(2)
        assert group.entries_posted() == [4, 5]
        assert "no channel yet" in group.page(release="1")
        group.campaign("note unheard")
        await group.wait(2)
        assert group.entries_posted() == [4, 5] and "no game" in text(await group.line("status"))


async def test_the_channel_follows_a_rename_and_a_copy_takes_it_only_when_told(playing, folder):  # noqa: F811
    async with playing() as group:
        copy = Table(shutil.copy(group.campaign.path, folder / "copy.karma"))
        group.desktop.library.rename(group.listed(), "Renamed")
        (moved,) = set(folder.glob("*.karma")) - {copy.path}
        group.campaign = Table(moved)
        assert moved.name != "test.karma" and "Play there with this copy" in group.page(copy)
        for field in ("code", "release"):  # Neither is offered there.
            assert 'id="code"' not in group.page(copy, **{field: "1"})

        def posted():
            return re.findall(r"from-\w+", " ".join(post.content for post in group.posts()))

        copy("note from-copy")
        group.campaign("note from-original")
        await group.wait(2)
        assert posted() == ["from-original"]
        group.page(copy, adopt="1")
        await group.wait(2)
        await group.line("note from-discord")
        assert posted()[-1] == "from-discord" and "from-discord" in copy.text("log")
        assert "Play there with this copy" in group.page()


async def test_a_campaign_that_is_put_away_keeps_its_channel_unless_another_claims_it(playing, folder):  # noqa: F811
    async with playing() as group:
        first, library = group.campaign, group.desktop.library

        async def set_away(away):
            library.set_away(group.listed(first) if away else library.put_away()[0], away)
            group.desktop.serve_all()
            await group.wait(2)

        await set_away(True)
        assert "no game" in text(await group.line("status"))
        await set_away(False)
        await group.line("note dawn")
        assert group.entries_posted() == [4]

        await set_away(True)
        group.campaign = Table(folder / "second.karma")
        group.campaign("init Second")
        assert "You are the Judge" in text(await group.claim())
        await set_away(False)
        first("note unheard")
        await group.wait(2)
        assert group.entries_posted() == [4] and "no channel yet" in group.page(first)


async def test_the_channel_goes_with_the_links_to_a_copy_that_replaces_the_campaign(playing, folder):  # noqa: F811
    async with playing() as group:
        copy = Table(shutil.copy(group.campaign.path, folder / "copy.karma"))
        await group.line("award Ada 500 a-slip")
        group.desktop.library.replace(group.listed(), group.listed(copy))
        await group.wait(2)
        await group.line("note dawn")
        log = group.campaign.text("log")
        assert "dawn" in log and "a-slip" not in log and "dawn" in group.posts()[-1].content


async def test_a_terminal_and_the_page_never_play_one_campaign_at_once(playing, monkeypatch):
    async with playing() as group:
        monkeypatch.setenv("KARMALEDGER_DISCORD_TOKEN", TOKEN)
        group.campaign.refused("discord", because="already plays this campaign")

        group.desktop.bot.played.close()
        with Campaign.open(group.campaign.path) as campaign:
            terminals = sole_use_of(key_of(campaign.log.entry(1).campaign))
        await group.env.restart_bot(group.new_bot())
        group.campaign("note dawn")
        await group.wait(2)
        assert not group.entries_posted() and "in a terminal plays this campaign" in group.page()
        terminals.release()
        await group.wait(2)
        assert group.entries_posted() == [4]


async def test_a_terminals_bot_goes_on_where_the_pages_stopped(playing):
    async with playing() as group:
        await group.line("note dawn")
        await group.env.restart_bot(
            Bot(alone := tables.OneTable(str(group.campaign.path), print, TOOLS), print)
        )
        await group.ada.slash(group.channel, "roll", trait="agility")
        alone.table.pool.close()
        assert group.entries_posted() == [4, 5]
