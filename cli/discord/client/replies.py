"""Putting an answer before the member who asked, once their interaction has been acknowledged."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import discord

from cli.discord.answers import Answer
from cli.discord.client.widgets import contents, replacement
from cli.discord.messages import Message, said, with_footnote
from cli.discord.table import DiscordTable
from ledger.errors import LedgerError


class Reply:
    """One that is `in_place` edits the private message whose button was pressed. Any other is a new message."""

    def __init__(
        self,
        interaction: discord.Interaction,
        table: DiscordTable,
        public: bool = False,
        in_place: bool = False,
    ) -> None:
        self._interaction = interaction
        self._table = table
        self._key = "" if interaction.guild_id else table.key
        self.public = public
        self.in_place = in_place

    async def acknowledge(self) -> None:
        await self._interaction.response.defer(ephemeral=not self.public, thinking=not self.in_place)

    async def show(self, answer: Answer) -> list[int]:
        """Returns the ids of the messages that hold it."""
        first, *further = answer.messages or said("There is nothing to show.")
        pressed = self._interaction.message
        if not (self.in_place and pressed) or answer.moves_on:
            edited = await self._interaction.edit_original_response(**replacement(first, self._key))
        elif not (further or first.rows) and (noted := with_footnote(pressed.content, first.text)):
            edited = await self._interaction.edit_original_response(content=noted)
        else:
            return await self.add([first, *further])
        return [edited.id, *await self.add(further)]

    async def add(self, messages: Sequence[Message]) -> list[int]:
        send = partial(self._interaction.followup.send, ephemeral=not self.public, wait=True)
        return [(await send(**contents(message, self._key))).id for message in messages]

    async def add_what_was_missed(self) -> None:
        """A direct message that could not be sent is forgotten only once it has been handed over."""
        table, member = self._table, self._interaction.user.id
        if self.public or not table.bindings.now.owed_to(member):
            return
        with suppress(LedgerError):
            for missed, message in (await asyncio.to_thread(table.missed_by, member)).items():
                await self.add([message] if message else [])
                await asyncio.to_thread(table.bindings.hand_over, missed, member)
