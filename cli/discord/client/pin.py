"""The pinned summary. Discord limits edits of a message, so changes are gathered, and no post waits for one."""

import asyncio
from http import HTTPStatus

import discord

from cli.discord.client.widgets import contents
from cli.discord.messages import Message
from cli.discord.table import DiscordTable

# Discord's code for too many edits of messages that are over an hour old.
TOO_MANY_OLD_EDITS = 30046
POLLS_BETWEEN_EDITS = 5
POLLS_AFTER_TOO_MANY = 30


class Pin:
    def __init__(self, client: discord.Client, table: DiscordTable) -> None:
        self._client = client
        self._table = table
        # The message that is known to stand in the channel, and its text if that is known too.
        self._message, self._shown = 0, ""
        self._wanted = ""
        self._polls_to_wait = 0

    @property
    def stands(self) -> bool:
        return bool(self._message) and self._message == self._table.bindings.now.summary

    @property
    def is_due(self) -> bool:
        return self.stands and self._wanted != self._shown and not self._polls_to_wait

    def poll(self) -> None:
        self._polls_to_wait = max(0, self._polls_to_wait - 1)

    async def put_up(self, summary: Message) -> None:
        """If it stands already, the new text is only noted, for `edit`."""
        self._wanted = summary.text
        if not self.stands and self._table.bindings.now.summary:
            await self.edit()
        if not self.stands:
            posted = await self._channel().send(**contents(summary))
            await asyncio.to_thread(self._table.bindings.change, summary=posted.id)
            self._message, self._shown = posted.id, summary.text
            await self._pin(posted)

    async def edit(self) -> None:
        """Afterwards it no longer `stands` if it has been deleted, or if this raises."""
        message, text = self._channel().get_partial_message(self._table.bindings.now.summary), self._wanted
        try:
            edited = await message.edit(content=text)
        except discord.HTTPException as error:
            if error.code == TOO_MANY_OLD_EDITS:
                self._message, self._polls_to_wait = message.id, POLLS_AFTER_TOO_MANY
                return
            self._message = 0
            if error.status != HTTPStatus.NOT_FOUND:
                raise
        except Exception:
            self._message = 0
            raise
        else:
            self._message, self._shown, self._polls_to_wait = message.id, text, POLLS_BETWEEN_EDITS
            if not edited.pinned:
                await self._pin(message)

    async def _pin(self, message: discord.PartialMessage) -> None:
        try:
            await message.pin()
        except discord.HTTPException as error:
            self._table.warn(f"The summary cannot be pinned ({error}). Let the bot pin messages there.")

    def _channel(self) -> discord.PartialMessageable:
        return self._client.get_partial_messageable(self._table.bindings.now.channel)
