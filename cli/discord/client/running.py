"""Keeping the bot connected, for `discord`, `open` and `host` alike."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event

from cli.application.files.channels import BotStatus
from cli.discord.client.bot import Bot
from ledger.errors import LedgerError, Refusal

# Discord resets a token that signs in a thousand times in a day.
FIRST_PAUSE, LONGEST_PAUSE = 5.0, 600.0
STOP_POLL_SECONDS = 0.2

Report = Callable[[BotStatus], None]


def keep_connected(
    new_bot: Callable[[], Bot], token: str, report: Report, should_stop: Callable[[], bool]
) -> None:
    """It raises a `Refusal` if trying again would not help."""

    async def run() -> None:
        running = asyncio.create_task(_keep_trying(new_bot, token, report))
        while not (running.done() or should_stop()):
            await asyncio.wait([running], timeout=STOP_POLL_SECONDS)
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running

    asyncio.run(run())


async def _keep_trying(new_bot: Callable[[], Bot], token: str, report: Report) -> None:
    pause = FIRST_PAUSE
    while True:
        began = time.monotonic()
        try:
            return await new_bot().serve(token)
        except Refusal:
            raise
        except Exception as error:
            # No traceback, in which a library might quote the token.
            cause = error.cause if isinstance(error, LedgerError) else f"The bot met a fault ({error!r})."
        if time.monotonic() - began > LONGEST_PAUSE:
            pause = FIRST_PAUSE
        await asyncio.to_thread(report, BotStatus("offline", cause=cause.replace(token, "(the token)")))
        await asyncio.sleep(pause)
        pause = min(2 * pause, LONGEST_PAUSE)


def run_until(stop: Event, new_bot: Callable[[], Bot], token: str, report: Report) -> None:
    """For a thread of its own, so that whatever befalls the bot, the pages go on."""
    report(BotStatus("connecting"))
    try:
        keep_connected(new_bot, token, report, stop.is_set)
    except Refusal as refusal:
        report(BotStatus("refused", cause=" ".join(str(refusal).split())))
