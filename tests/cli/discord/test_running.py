"""What the bot asks of the campaign and of Discord while it runs."""

import ssl

import discord
import pytest

from cli.application.files import file_watch
from cli.application.files.campaign_pool import CampaignPool
from cli.discord.client import bot, pin
from tests.cli.discord.server import serving

pytestmark = pytest.mark.anyio


def edits(server):
    (pinned,) = server.channel.pinned_messages()
    return sum(it.method == "PATCH" and it.path.endswith(str(pinned.id)) for it in server.env.http_requests)


async def test_an_idle_bot_neither_opens_the_campaign_nor_calls_discord(heroes, monkeypatch):
    monkeypatch.setattr(file_watch, "SETTLING_SECONDS", 0)
    async with serving(heroes) as server:
        await server.wait(3)
        borrowed, loans, calls = CampaignPool.borrowed, [], len(server.env.http_requests)
        monkeypatch.setattr(CampaignPool, "borrowed", lambda pool: loans.append(pool) or borrowed(pool))
        await server.wait(30)
        assert not loans and len(server.env.http_requests) == calls
        heroes("note dawn")
        await server.wait(2)
        assert server.entries_posted() == [4]


async def test_a_run_of_entries_is_posted_at_once_and_the_pins_edits_are_gathered(heroes, monkeypatch):
    monkeypatch.setattr(pin, "POLLS_BETWEEN_EDITS", 5)
    async with serving(heroes) as server:
        await server.wait(6)
        before = edits(server)
        for _ in range(6):
            await server.line("damage Ada 1")
        assert len(server.entries_posted()) == 6 and edits(server) == before + 1
        await server.wait(6)
        assert "74" in server.summary() and edits(server) == before + 2


async def test_no_post_waits_for_an_edit_of_the_pin_that_discord_holds_up(heroes, monkeypatch):
    async with serving(heroes) as server:
        lifted = server.rate_limit(monkeypatch, discord.PartialMessage, "edit")
        for _ in range(3):
            await server.line("damage Ada 1")
        assert server.entries_posted() == [4, 5, 6]
        lifted.set()
        await server.wait(2)
        assert "77" in server.summary()


@pytest.mark.parametrize("restarts", [False, True])
async def test_too_many_edits_of_an_old_pin_only_put_off_the_next(heroes, restarts):
    async with serving(heroes) as server:
        (pinned,) = server.channel.pinned_messages()
        path = f"/channels/{server.channel.id}/messages/{pinned.id}"
        server.env.inject_error("PATCH", path, status=429, code=pin.TOO_MANY_OLD_EDITS)
        if restarts:
            await server.restart()
        await server.line("damage Ada 1")
        await server.line("damage Ada 2")
        assert server.entries_posted() == [4, 5] and "77" not in server.summary()
        await server.wait(pin.POLLS_AFTER_TOO_MANY + 1)
        assert "77" in server.summary() and not server.warnings


async def test_a_pin_that_cannot_be_edited_is_reported_once_and_catches_up(heroes):
    async with serving(heroes) as server:
        (pinned,) = server.channel.pinned_messages()
        server.env.inject_error(
            "PATCH", f"/channels/{server.channel.id}/messages/{pinned.id}", status=503, times=3
        )
        await server.line("damage Ada 3")
        await server.wait(10)
        assert "77" in server.summary()
        assert [it.partition(" (")[0] for it in server.warnings] == [
            "The channel is behind",
            "The channel has caught up.",
        ]


def test_a_python_with_no_certificates_of_its_own_still_checks_discords(monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "none"))
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path / "none"))
    context = bot.trusted.__wrapped__()
    assert context.cert_store_stats()["x509_ca"] > 50
    assert context.verify_mode is ssl.CERT_REQUIRED and context.check_hostname
