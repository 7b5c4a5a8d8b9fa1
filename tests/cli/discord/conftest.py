import warnings

import aiohttp
import pytest

with warnings.catch_warnings():
    # discord.py imports audioop, for voice, which the bot does not use.
    warnings.filterwarnings("ignore", "'audioop' is deprecated")
    import discord  # noqa: F401


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """No test may reach Discord, and each has its own bindings."""

    def refuse(*arguments, **keywords):
        pytest.fail("The bot tried to use the network.")

    monkeypatch.setattr(aiohttp.ClientSession, "request", refuse)
    monkeypatch.setattr(aiohttp.ClientSession, "ws_connect", refuse)
    # So a test can read the pinned summary as soon as it has acted.
    monkeypatch.setattr("cli.discord.client.pin.POLLS_BETWEEN_EDITS", 0)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
