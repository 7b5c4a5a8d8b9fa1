"""A campaign's Discord page under `open`, where the Judge also gives the bot its token."""

import secrets
from collections.abc import Mapping

from starlette.exceptions import HTTPException

from cli.application.files.bot_token import token_in
from cli.application.files.channels import ChannelClaim
from cli.application.files.local_channels import key_of
from cli.web.desktop.bot import COPY, OwnBot, plays
from cli.web.judge.channel import Connection, Standing
from cli.web.server.app import Web

TAKEN = "A karmaledger in a terminal plays this campaign on Discord. Stop that one, and this one takes over."


class OwnConnection(Connection):
    def __init__(self, web: Web, bot: OwnBot) -> None:
        self._web = web
        self._bot = bot

    def claim(self) -> ChannelClaim:
        return ChannelClaim(self._bot.channels.records(self._key()))

    def standing(self) -> Standing:
        records = self._bot.channels.records(key := self._key())
        place, trouble = ChannelClaim(records).standing()
        if self._bot.played and self._bot.played.is_taken(key):
            trouble = TAKEN
        return Standing(self._bot.status, place, trouble, not place or plays(self._web, records))

    def change(self, typed: Mapping[str, str], at_home: bool) -> None:
        # The listener for phones is not encrypted, and never counts as home.
        if typed.keys() & {"token", "forget", "retry"} and not at_home:
            raise HTTPException(403, "The bot is set up only in the browser that karmaledger opened.")
        if "token" in typed:
            self._bot.use(token_in(typed["token"]))
        elif "forget" in typed:
            self._bot.use("")
        elif "retry" in typed:
            self._bot.start()
        elif "adopt" in typed or ("code" in typed and not self.standing().place):
            self._adopt()
        elif "release" in typed and self.standing().is_ours:
            self.claim().release()
            if self._bot.played:
                self._bot.played.let_go(self._key())

    def _adopt(self) -> None:
        word, records = secrets.token_hex(8), self._bot.channels.records(self._key())
        self._web.keyring.switches.set(COPY, word)
        records.put(COPY, {"": word.encode()})
        records.announce()

    def _key(self) -> str:
        with self._web.pool.borrowed() as campaign:
            return key_of(campaign.log.entry(1).campaign)
