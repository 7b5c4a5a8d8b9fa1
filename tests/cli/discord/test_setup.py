"""Starting the bot, claiming a channel, and keeping everyone else out."""

import stat
import sys

import aiohttp
import discord
import pytest
import simcord

from cli.application.files.access import links_file
from cli.discord.client.bot import Bot
from cli.discord.tables import OneTable
from ledger.campaign import Campaign
from tests.cli.discord.server import serving, text

TOKEN = "MTIz.made-up.token_for_tests"


@pytest.fixture
def token(monkeypatch):
    monkeypatch.setenv("KARMALEDGER_DISCORD_TOKEN", TOKEN)


def simulate(monkeypatch, play):
    """The tool's bot meets SimCord instead of Discord."""

    async def start(bot, token):
        async with simcord.run(bot) as env:
            await play(bot, env)

    monkeypatch.setattr(Bot, "start", start)


def test_a_missing_or_misquoted_token_says_where_to_get_one(heroes, monkeypatch):
    assert "Reset Token" in heroes.refused("discord", because="KARMALEDGER_DISCORD_TOKEN is not set")
    monkeypatch.setenv("KARMALEDGER_DISCORD_TOKEN", f'"{TOKEN}"')
    assert TOKEN not in heroes.refused("discord", because="holds more than a token")


def test_a_missing_library_says_how_to_install_it(heroes, token, monkeypatch):
    monkeypatch.setitem(sys.modules, "discord", None)
    heroes.refused("discord", because="Install karmaledger again")


def test_an_outage_is_outlasted_and_a_wrong_token_is_not_and_neither_prints_it(heroes, token, monkeypatch):
    errors = [aiohttp.ClientConnectionError(f"no route for {TOKEN}"), discord.LoginFailure(TOKEN)]

    async def login(bot, token):
        raise errors.pop(0)

    monkeypatch.setattr(Bot, "login", login)
    monkeypatch.setattr("cli.discord.client.running.FIRST_PAUSE", 0)
    result = heroes.call("discord")
    assert result.status == 1 and TOKEN not in result.out + result.err
    assert "Discord cannot be reached" in result.err and "Discord refused the token" in result.err


def test_the_bot_prints_its_link_and_code_and_stores_neither_code_nor_token(
    heroes, token, monkeypatch, tmp_path
):
    codes = []

    async def play(bot, env):
        guild = env.create_guild()
        codes.append(bot.tables.code)
        judge = guild.add_member(env.create_user("jo"))
        assert "You are the Judge" in text(
            await judge.slash(guild.create_text_channel("g"), "claim", code=codes[0])
        )

    simulate(monkeypatch, play)
    seal = heroes("status")["seal"]
    result = heroes.call("discord")
    assert result.status == 0
    assert "discord.com/oauth2/authorize" in result.out
    assert codes[0] in result.out
    assert TOKEN not in result.out + result.err
    assert heroes("status")["seal"] == seal
    kept = tmp_path / "state" / "karmaledger" / "discord" / "records.sqlite"
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600
    assert not any(secret.encode() in kept.read_bytes() for secret in (TOKEN, codes[0]))

    # This simulation has no such server.
    async def idle(bot, env):
        await env.settle()

    simulate(monkeypatch, idle)
    heroes.refused("discord", because="no longer on the game's server")
    assert "/claim" in heroes.text("discord --new-code")


def earlier_file(table):
    with Campaign.open(table.path) as campaign:
        path = links_file(campaign.log.entry(1).campaign).with_suffix(".discord.json")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def test_the_channel_that_an_earlier_release_kept_in_a_file_is_taken_up(heroes, token):
    earlier_file(heroes).write_text("{")
    heroes.refused("discord", because="Add --new-code")
    earlier_file(heroes).write_text('{"guild": 1, "channel": 2, "judge": 3, "heroes": {"4": "c2/ab"}}')
    for _ in range(2):
        tables = OneTable(str(heroes.path), print)
        tables.table.pool.close()
        assert not tables.code and tables.table.bindings.now.heroes == {4: "c2/ab"}
        assert not earlier_file(heroes).exists()


@pytest.mark.anyio
async def test_another_bot_in_the_same_channel_pins_its_own_summary(heroes):
    async with serving(heroes) as server:
        first = server.bot.table.bindings.now.summary
        server.bot.table.bindings.change(bot=1)
        await server.restart()
        await server.line("damage Ada 1")
        assert server.bot.table.bindings.now.summary not in (0, first)
        assert server.entries_posted() == [4]


@pytest.mark.anyio
async def test_the_code_claims_one_channel_once(heroes):
    async with serving(heroes, seated=False) as server:
        code = server.bot.tables.code
        assert "no game" in text(await server.judge.slash(server.channel, "judge", line="status"))
        assert "wrong" in text(await server.stranger.slash(server.channel, "claim", code="é" + code))
        assert "You are the Judge" in text(
            await server.judge.slash(server.channel, "claim", code=code.lower())
        )
        for used in (code, "-"):
            assert "has been used" in text(await server.stranger.slash(server.channel, "claim", code=used))
        await server.restart()
        assert server.bot.tables.code == ""


@pytest.mark.anyio
async def test_a_missing_permission_is_named_at_the_claim_and_at_a_start(heroes):
    async with serving(heroes, seated=False) as server:
        channel = server.bot.get_channel(server.channel.id)
        await channel.set_permissions(channel.guild.me, pin_messages=False)
        assert "Give the bot Pin Messages" in text(await server.claim())
        await channel.set_permissions(channel.guild.me, overwrite=None)
        assert "You are the Judge" in text(await server.claim())
        await channel.set_permissions(channel.guild.me, send_messages=False)
        await server.restart()
        assert "lacks Send Messages in #game" in str(server.bot.fault)
        assert server.bot.is_closed()


@pytest.mark.anyio
async def test_other_servers_channels_and_strangers_get_nothing(heroes):
    async with serving(heroes) as server:
        lobby = server.guild.create_text_channel("lobby")
        elsewhere = server.env.create_guild("Elsewhere")
        visitors = [
            (server.stranger, server.channel),
            (server.judge, lobby),
            (elsewhere.add_member(server.judge.user), elsewhere.create_text_channel("game")),
        ]
        for member, place in visitors:
            for name, options in {
                "judge": {"line": "award Ada 5 x"},
                "sheet": {"name": "Ada"},
                "recap": {},
            }.items():
                turned_away = await member.slash(place, name, **options)
                assert turned_away.ephemeral
                assert text(turned_away).startswith(("There is no game", "You have no hero"))
            assert await member.autocomplete(place, "sheet", "name", "") == []
        assert heroes("status")["entries"] == 3


@pytest.mark.anyio
async def test_a_hero_is_one_members_until_taken_back_or_retired(heroes):
    async with serving(heroes) as server:
        channel = server.channel
        await server.judge.slash(channel, "give", hero="Ada", member=server.stranger)
        assert "no hero" in text(await server.ada.slash(channel, "roll", trait="agility"))
        await server.judge.slash(channel, "give", hero="Ada")
        assert "no hero" in text(await server.stranger.slash(channel, "roll", trait="agility"))
        heroes("character retire Bo")
        assert "no longer in play" in text(await server.bo.slash(channel, "roll", trait="agility"))
        assert "not a player's character" in text(await server.judge.slash(channel, "give", hero="Bo"))
        assert heroes("status")["entries"] == 4


@pytest.mark.anyio
async def test_a_new_code_moves_the_game_and_its_players_to_another_channel(heroes):
    async with serving(heroes) as server:
        await server.restart(moving=True)
        old, server.channel = server.channel, server.guild.create_text_channel("new")
        await server.claim()
        await server.ada.slash(server.channel, "roll", trait="agility")
        assert server.entries_posted() == [4]
        assert "Ada" in server.summary()
        assert "no game" in text(await server.ada.slash(old, "sheet"))
