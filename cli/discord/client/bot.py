"""The connection to Discord: who is let in, and answering within its three seconds."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any, cast

import discord

from cli.discord import slash
from cli.discord.answers import Answer
from cli.discord.client.channel import OUTAGES, Channel
from cli.discord.client.commands import command_tree
from cli.discord.client.widgets import contents, form, typed_into
from cli.discord.messages import said
from cli.discord.table import WRONG_CODE, DiscordTable
from cli.verbs.verb import Values
from ledger.errors import LedgerError, Refusal, Unavailable
from ledger.names import listed

# Each as discord.py names it, and as Discord's settings do.
PERMISSIONS = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "read_message_history": "Read Message History",
    "pin_messages": "Pin Messages",
}
# Suggestions cannot be deferred, and Discord waits three seconds for them.
SUGGESTION_SECONDS = 2
MOST_AT_ONCE = 3
ALREADY_ACKNOWLEDGED = 40060
TOKEN = "KARMALEDGER_DISCORD_TOKEN"


class Bot(discord.Client):
    """`announce` is given the invitation link once the bot is ready."""

    def __init__(self, table: DiscordTable, announce: Callable[[str], None]) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none()
        )
        self.table = table
        self.announce = announce
        self.channel = Channel(self, table)
        self.tree = command_tree(self, table.commands, self._on_command, self._on_typing)
        self._at_work: Counter[int] = Counter()
        # Why the bot stopped by itself.
        self.fault: LedgerError | None = None

    async def serve(self, token: str) -> None:
        """Until it is cancelled. Whatever keeps it from starting is raised as a `LedgerError`."""
        try:
            async with self:
                await self.start(token)
        except discord.LoginFailure:
            raise Refusal(
                f"Discord refused the token in {TOKEN}.",
                "On the Bot page of your application, press Reset Token, and use the new one.",
            ) from None
        except (*OUTAGES, discord.ConnectionClosed, discord.GatewayNotFound) as error:
            cause = str(error).replace(token, "(the token)")
            raise Unavailable(
                f"Discord cannot be reached ({cause}).", "Check the network, and try again."
            ) from None
        if self.fault:
            raise self.fault

    async def setup_hook(self) -> None:
        await self.tree.sync()

    async def on_ready(self) -> None:
        if self.channel.follow.is_running():  # It is called again after a reconnection.
            return
        needed = discord.Permissions(**dict.fromkeys(PERMISSIONS, True))
        invitation = discord.utils.oauth_url(self.application_id or 0, permissions=needed)
        self.fault = self._unfit_channel(invitation)
        if self.fault:
            await self.close()
            return
        self.announce(invitation)
        self.channel.follow.start()

    async def close(self) -> None:
        self.channel.follow.cancel()
        await super().close()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """A button, a picker or a form. Commands go through the tree."""
        is_form = interaction.type is discord.InteractionType.modal_submit
        if not (is_form or interaction.type is discord.InteractionType.component):
            return
        if not self._admits(interaction):
            await self._turn_away(interaction)
            return
        data = cast(dict[str, Any], interaction.data)
        offer = self.table.offers.get(next(iter(data.get("values", ())), data["custom_id"]))
        if offer is None:
            await _tell(interaction, "That button has expired. Use /sheet or /choices for new ones.")
        elif offer.blanks and not is_form and self._may_press(interaction.user.id, offer.owner):
            await interaction.response.send_modal(form(offer))
        else:
            typed = typed_into(data["components"]) if is_form else {}
            work = partial(self.table.press, interaction.user.id, str(interaction.id), offer, typed)
            answer = await self._answer(interaction, work)
            if answer and answer.stored and interaction.guild_id is None and interaction.message:
                with suppress(discord.HTTPException):  # A request that has been answered loses its buttons.
                    await interaction.message.edit(view=None)

    async def _on_command(
        self, interaction: discord.Interaction, command: slash.Slash, values: Values
    ) -> None:
        if command is slash.CLAIM:
            await self._claim(interaction, values["code"])
        elif self._admits(interaction):
            work = partial(self.table.command, interaction.user.id, str(interaction.id), command, values)
            await self._answer(interaction, work, command.public)
        else:
            await self._turn_away(interaction)

    async def _on_typing(
        self, interaction: discord.Interaction, option: slash.Option, text: str
    ) -> list[str]:
        if not self._admits(interaction):
            return []
        whose = interaction.namespace.name if option.param.refers == "path" else None
        work = asyncio.to_thread(self.table.suggest, interaction.user.id, option.param, text, whose)
        with suppress(TimeoutError):
            return await asyncio.wait_for(work, SUGGESTION_SECONDS)
        return []

    async def _claim(self, interaction: discord.Interaction, code: str) -> None:
        place = interaction.channel
        if not self.table.bindings.accepts(code):
            await _tell(interaction, WRONG_CODE)
        elif not (interaction.guild_id and isinstance(place, discord.TextChannel)):
            await _tell(interaction, "Claim an ordinary text channel of a server. The code still works.")
        elif lacking := _lacking(interaction.app_permissions):
            await _tell(interaction, f"Give the bot {lacking} in this channel, and claim it again.")
        else:
            work = partial(self.table.claim, code, interaction.guild_id, place.id, interaction.user.id)
            await self._answer(interaction, work, moves=True)

    async def _answer(
        self,
        interaction: discord.Interaction,
        work: Callable[[], Answer],
        public: bool = False,
        moves: bool = False,
    ) -> Answer | None:
        """It is acknowledged before any work is done, and that settles whether the answer is private."""
        try:
            await interaction.response.defer(ephemeral=not public, thinking=True)
        except discord.HTTPException as error:
            if error.code == ALREADY_ACKNOWLEDGED or isinstance(error, discord.NotFound):
                return None  # It has arrived twice, or so late that its sender was told that it failed.
            raise
        try:
            async with self.channel.lock if moves else nullcontext():
                answer = await self._work_for(interaction.user.id, work)
        except Exception:
            apology = "The bot met a fault. Before you try again, see in the log whether it was recorded."
            await interaction.followup.send(apology, ephemeral=not public)
            raise
        if answer.echoes and await self.channel.catches_up_soon():
            await interaction.delete_original_response()
        else:
            for message in answer.messages or said("There is nothing to show."):
                await interaction.followup.send(**contents(message), ephemeral=not public)
            if (answer.stored and not answer.echoes) or moves:
                await self.channel.catch_up()
        by_the_judge = answer.stored and interaction.user.id == self.table.bindings.now.judge
        if by_the_judge and (warning := await asyncio.to_thread(self.table.late_warning)):
            for message in said(warning):
                await interaction.followup.send(**contents(message), ephemeral=True)
        return answer

    async def _work_for(self, member: int, work: Callable[[], Answer]) -> Answer:
        """Nobody can take up all the threads with long reports."""
        if self._at_work[member] >= MOST_AT_ONCE:
            return Answer(
                said("Your earlier commands are still running, so this one was not.", "Try it again.")
            )
        self._at_work[member] += 1
        try:
            return await asyncio.to_thread(work)
        finally:
            self._at_work[member] -= 1

    def _admits(self, interaction: discord.Interaction) -> bool:
        """The Judge and the players, in their channel. The Judge also answers requests in a direct message."""
        binding, member = self.table.bindings.now, interaction.user.id
        if interaction.guild_id is None:
            return member == binding.judge
        return interaction.channel_id == binding.channel and binding.has_seated(member)

    def _may_press(self, member: int, owner: str) -> bool:
        """As far as can be told without the campaign, which is asked when the form comes back."""
        binding = self.table.bindings.now
        return member == binding.judge or binding.heroes[member].partition("/")[0] == owner

    async def _turn_away(self, interaction: discord.Interaction) -> None:
        if interaction.channel_id == self.table.bindings.now.channel:
            await _tell(interaction, "You have no hero in this game. Ask the Judge for one.")
        else:
            await _tell(interaction, "There is no game in this channel.")

    def _unfit_channel(self, invitation: str) -> LedgerError | None:
        binding = self.table.bindings.now
        guild = self.get_guild(binding.guild)
        if self.table.bindings.code or (guild and guild.unavailable):
            return None
        elsewhere = "To play in another channel, add --new-code."
        if guild is None:
            return Refusal(
                "The bot is no longer on the game's server.", f"Invite it: {invitation}", elsewhere
            )
        if (place := guild.get_channel(binding.channel)) is None:
            return Refusal("The game's channel is gone, or hidden from the bot.", elsewhere)
        if lacking := _lacking(place.permissions_for(guild.me)):
            mend = "Allow that under Edit Channel, Permissions, and start the bot again."
            return Refusal(f"The bot lacks {lacking} in #{place.name}.", mend, elsewhere)
        return None


def _lacking(held: discord.Permissions) -> str:
    names = [label for name, label in PERMISSIONS.items() if not getattr(held, name)]
    return listed(names) if names else ""


async def _tell(interaction: discord.Interaction, text: str) -> None:
    """At once and in private. The text is the bot's own."""
    await interaction.response.send_message(text, ephemeral=True)
