"""A host's Discord bot. It has its own thread and event loop, so whatever befalls it, the pages go on."""

import asyncio
import logging
import time
from contextlib import suppress
from threading import Event

from cli.application.files.campaign_pool import CampaignPool
from cli.application.files.channels import INVITATION
from cli.application.files.records import Records
from cli.discord.client.bot import Bot
from cli.discord.tables import HostedTables
from cli.web.hosting.app import Hosting
from cli.web.hosting.library.stores import out_of_sight
from cli.web.hosting.records import HOST, RegisterRecords, campaigns_holding
from ledger.errors import LedgerError, Refusal

# Discord resets a token that signs in a thousand times in a day.
FIRST_PAUSE, LONGEST_PAUSE = 5.0, 600.0

_log = logging.getLogger(__name__)


class HostedBot:
    def __init__(self, hosting: Hosting) -> None:
        self._hosting = hosting
        self._register = hosting.register
        self._version = 0
        self._register.listeners.append(self._changed)

    def version(self) -> int:
        return self._version

    def holding(self, kind: str, name: str = "") -> list[str]:
        return campaigns_holding(self._register, kind, name)

    def records(self, key: str) -> Records:
        return RegisterRecords(self._register, key)

    def pool(self, key: str) -> CampaignPool:
        return self._hosting.campaigns.pages_of(key).pool

    def new_bot(self) -> Bot:
        """It knows only what the register holds, so it goes on where any other stopped."""
        return Bot(HostedTables(self, _log.warning, self._hosting.campaigns.tools), self._announce)

    def run(self, token: str, deposed: Event) -> None:
        pause = FIRST_PAUSE
        while not deposed.is_set():
            began = time.monotonic()
            try:
                with out_of_sight(self._hosting.stacks.stores):
                    asyncio.run(self._serve(token, deposed))
            except Exception as error:
                # No traceback, in which a library might quote the token.
                cause = str(error) if isinstance(error, LedgerError) else repr(error)
                _log.error(
                    "The Discord bot has stopped. %s", " ".join(cause.replace(token, "(the token)").split())
                )
                if isinstance(error, Refusal):  # Only another token would help.
                    with suppress(LedgerError):
                        self.records(HOST).drop(INVITATION)
                    return
            if time.monotonic() - began > LONGEST_PAUSE:
                pause = FIRST_PAUSE
            deposed.wait(pause)
            pause = min(2 * pause, LONGEST_PAUSE)

    async def _serve(self, token: str, deposed: Event) -> None:
        serving = asyncio.create_task(self.new_bot().serve(token))
        while not (serving.done() or deposed.is_set()):
            await asyncio.wait([serving], timeout=0.5)
        serving.cancel()
        with suppress(asyncio.CancelledError):
            await serving

    def _announce(self, invitation: str) -> None:
        self.records(HOST).put(INVITATION, {"": invitation.encode()})
        _log.info("The Discord bot is connected.")

    def _changed(self) -> None:
        self._version += 1
