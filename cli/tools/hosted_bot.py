"""A host's Discord bot."""

import logging
from contextlib import suppress
from threading import Event

from cli.application.files.campaign_pool import CampaignPool
from cli.application.files.channels import BINDING, BotStatus
from cli.application.files.records import Records
from cli.discord.client.bot import Bot
from cli.discord.client.running import run_until
from cli.discord.tables import HostedTables
from cli.web.hosting.app import Hosting
from cli.web.hosting.library.stores import out_of_sight
from cli.web.hosting.records import HOST, RegisterRecords, campaigns_holding
from ledger.errors import LedgerError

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

    def dormant(self) -> list[str]:
        return campaigns_holding(self._register, BINDING, "", away=True)

    def records(self, key: str) -> Records:
        return RegisterRecords(self._register, key)

    def pool(self, key: str) -> CampaignPool:
        return self._hosting.campaigns.pages_of(key).pool

    def player_dice(self, key: str) -> bool:
        return self._hosting.campaigns.pages_of(key).player_dice

    def new_bot(self) -> Bot:
        """It knows only what the register holds, so it goes on where any other stopped."""
        return Bot(HostedTables(self, _log.warning, self._hosting.campaigns.tools), self._report)

    def run(self, token: str, deposed: Event) -> None:
        with out_of_sight(self._hosting.stacks.stores):
            run_until(deposed, self.new_bot, token, self._report)

    def _report(self, status: BotStatus) -> None:
        if status.state == "connected":
            _log.info("The Discord bot is connected.")
        elif status.cause:
            next_step = "keeps trying" if status.state == "offline" else "has stopped"
            _log.error("The Discord bot %s. %s", next_step, status.cause)
        with suppress(LedgerError):  # The cause is for the owner, and the pages are every Judge's.
            status._replace(cause="").keep_in(self.records(HOST))

    def _changed(self) -> None:
        self._version += 1
