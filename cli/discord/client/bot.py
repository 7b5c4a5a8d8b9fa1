"""The connection to Discord: who is let in, and answering within its three seconds."""

import asyncio
import logging
import ssl
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import cache, partial
from typing import Any, cast

import aiohttp
import certifi
import discord
from discord.ext import tasks

from cli.application.files.channels import BotStatus
from cli.discord import slash
from cli.discord.answers import Answer
from cli.discord.client.channel import OUTAGES, Channel
from cli.discord.client.commands import CommandTree
from cli.discord.client.replies import Reply
from cli.discord.client.widgets import form, named_by, typed_into
from cli.discord.messages import said
from cli.discord.table import DiscordTable
from cli.discord.tables import Place, Tables, claim, table_in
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
# The invitation asks for these too, but a game can be played without them.
WELCOME = ("send_messages_in_threads",)
# Suggestions cannot be deferred, and Discord waits three seconds for them.
SUGGESTION_SECONDS = 2
MOST_AT_ONCE = 3
ALREADY_ACKNOWLEDGED = 40060
POLL_SECONDS = 1
RETELL_SECONDS = 10
# Discord has every bot reconnect now and then, which takes less than this and is no outage.
POLLS_TO_RECONNECT = 5
AUTHENTICATION_FAILED = 4004
UNREACHABLE = "The campaign cannot be reached just now. Try again in a moment."

_log = logging.getLogger(__name__)
# It would warn at every start that voice is not installed, and print a traceback at each try in an outage.
logging.getLogger("discord.client").setLevel(logging.CRITICAL)


class Bot(discord.Client):
    """It is made in its event loop. `report` is called in a thread when it connects, or has lost its connection."""

    def __init__(self, tables: Tables, report: Callable[[BotStatus], None]) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            connector=aiohttp.TCPConnector(limit=0, ssl=trusted()),
        )
        self.tables = tables
        self.report = report
        self._reported = BotStatus()
        # None while it is connected.
        self._polls_offline: int | None = None
        self.tree = CommandTree(self, tables.everywhere, self._on_command, self._on_typing)
        self._channels: dict[DiscordTable, Channel] = {}
        # One at a time, so that two campaigns cannot take one channel.
        self._claiming = asyncio.Lock()
        self._at_work: Counter[int] = Counter()
        # Why the bot stopped by itself.
        self.fault: LedgerError | None = None

    async def serve(self, token: str) -> None:
        """Until it is cancelled. Whatever keeps it from starting is raised as a `LedgerError`."""
        try:
            async with self:
                await self.start(token)
        except (*OUTAGES, discord.LoginFailure, discord.ConnectionClosed, discord.GatewayNotFound) as error:
            raise _explained(error, token) from None
        except AttributeError as error:
            if self.ws or not error.__context__:
                raise
            # discord.py 2.7.1 tries to resume a first connection to the gateway that was never made.
            raise _explained(error.__context__, token) from None
        if self.fault:
            raise self.fault

    async def setup_hook(self) -> None:
        await self.tree.sync()

    async def on_ready(self) -> None:
        self._polls_offline = None
        if self._follow.is_running():  # It is called again after a reconnection.
            return
        self.fault = self._unfit_channel(self._invitation())
        if self.fault:
            await self.close()
            return
        self._follow.start()
        self._tell_commands.start()

    async def on_resumed(self) -> None:
        self._polls_offline = None

    async def on_disconnect(self) -> None:
        self._polls_offline = self._polls_offline or 0

    async def on_error(self, event: str, /, *arguments: Any, **keywords: Any) -> None:
        _log.exception("The bot met a fault in %s.", event)

    def _invitation(self) -> str:
        asked = discord.Permissions(**dict.fromkeys((*PERMISSIONS, *WELCOME), True))
        return discord.utils.oauth_url(self.application_id or 0, permissions=asked)

    async def _report_any_change(self) -> None:
        if self._polls_offline is not None:
            self._polls_offline += 1
        status = BotStatus("connected", self.user.name if self.user else "", self._invitation())
        if (self._polls_offline or 0) > POLLS_TO_RECONNECT:
            status = BotStatus("offline", cause="The connection to Discord was lost.")
        if status != self._reported:
            await asyncio.to_thread(self.report, status)
            self._reported = status

    async def on_guild_join(self, guild: discord.Guild) -> None:
        if self.tree.get_commands(guild=guild):
            self.tree.untold.add(guild.id)

    async def close(self) -> None:
        self._follow.cancel()
        self._tell_commands.cancel()
        for channel in self._channels.values():
            channel.stop()
        await super().close()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """A button, a picker or a form. Commands go through the tree."""
        is_form = interaction.type is discord.InteractionType.modal_submit
        if not (is_form or interaction.type is discord.InteractionType.component):
            return
        data = cast(dict[str, Any], interaction.data)
        name, key = named_by(data)
        if not (table := self._admitting(interaction, key)):
            await self._turn_away(interaction)
            return
        try:
            offer = await asyncio.to_thread(table.offers.get, name)
        except LedgerError:
            await _tell(interaction, UNREACHABLE)
            return
        if offer is None:
            await _tell(interaction, "That button has expired. Use /sheet or /choices for new ones.")
        elif offer.blanks and not is_form and _may_press(table, interaction.user.id, offer.owner):
            await interaction.response.send_modal(form(offer, key))
        else:
            typed = typed_into(data["components"]) if is_form else {}
            work = partial(table.press, interaction.user.id, str(interaction.id), offer, typed)
            pressed = interaction.message
            is_private = bool(pressed and pressed.flags.ephemeral)
            answer = await self._answer(interaction, table, work, in_place=is_private and not offer.apart)
            if answer and answer.stored and interaction.guild_id is None and pressed and not is_private:
                with suppress(discord.HTTPException):  # What has been answered loses its buttons.
                    await pressed.edit(view=None)

    @tasks.loop(seconds=POLL_SECONDS)
    async def _follow(self) -> None:
        def changed() -> set[DiscordTable]:
            with suppress(LedgerError):  # It is asked again in a second.
                self.tables.refresh()
            return {table for table in self.tables.playing if table.may_have_changed()}

        try:
            with suppress(LedgerError):
                await self._report_any_change()
            found = await asyncio.to_thread(changed)
        except Exception:  # The loop would end, and every channel fall silent.
            _log.exception("The campaigns could not be looked at.")
            return
        self.tree.arrange(playing := self.tables.playing)
        for table in self._channels.keys() - playing:
            self._channels.pop(table).stop()
        for table in playing:
            self._channel(table).poll(table in found)

    @tasks.loop(seconds=RETELL_SECONDS)
    async def _tell_commands(self) -> None:
        for guild in [*self.tree.untold]:
            with suppress(*OUTAGES):
                await self.tree.tell(guild)

    def _channel(self, table: DiscordTable) -> Channel:
        if table not in self._channels:
            self._channels[table] = Channel(self, table)
        return self._channels[table]

    async def _on_command(
        self, interaction: discord.Interaction, command: slash.Slash, values: Values
    ) -> None:
        if command is slash.CLAIM:
            await self._claim(interaction, values["code"])
        elif not (table := self._admitting(interaction)):
            await self._turn_away(interaction)
        elif command.games and (game := table.catalog.system.name) not in command.games:
            await _tell(
                interaction, f"That command is another game's. Use /sheet, or one that ends in -{game}."
            )
        else:
            work = partial(table.command, interaction.user.id, str(interaction.id), command, values)
            await self._answer(interaction, table, work, command.public)

    async def _on_typing(
        self, interaction: discord.Interaction, option: slash.Option, text: str
    ) -> list[str]:
        if not (table := self._admitting(interaction)):
            return []
        whose = interaction.namespace.name if option.param.refers == "path" else None
        work = asyncio.to_thread(table.suggest, interaction.user.id, option.param, text, whose)
        with suppress(TimeoutError):
            return await asyncio.wait_for(work, SUGGESTION_SECONDS)
        return []

    async def _claim(self, interaction: discord.Interaction, code: str) -> None:
        place, guild, member = interaction.channel, interaction.guild, interaction.user
        try:
            table = await asyncio.to_thread(self.tables.opened_by, code)
        except LedgerError:
            await _tell(interaction, UNREACHABLE)
            return
        if not table:
            await _tell(interaction, self.tables.wrong_code)
        elif not (guild and isinstance(place, discord.TextChannel)):
            await _tell(interaction, "Claim an ordinary text channel of a server. The code still works.")
        elif lacking := _lacking(interaction.app_permissions):
            await _tell(interaction, f"Give the bot {lacking} in this channel, and claim it again.")
        else:
            words = f"#{place.name} on {guild.name}, with {member.name} as Judge"
            work = partial(claim, self.tables, table, code, Place(guild.id, place.id, member.id, words))
            await self._answer(interaction, table, work, moves=True)
            self.tree.arrange(self.tables.playing)
            with suppress(*OUTAGES):
                await self.tree.tell(guild.id)

    async def _answer(
        self,
        interaction: discord.Interaction,
        table: DiscordTable,
        work: Callable[[], Answer],
        public: bool = False,
        moves: bool = False,
        in_place: bool = False,
    ) -> Answer | None:
        """It is acknowledged before any work is done, and that settles whether the answer is private."""
        reply, channel = Reply(interaction, table, public, in_place), self._channel(table)
        try:
            await reply.acknowledge()
        except discord.HTTPException as error:
            if error.code == ALREADY_ACKNOWLEDGED or isinstance(error, discord.NotFound):
                return None  # It has arrived twice, or so late that its sender was told that it failed.
            raise
        try:
            async with channel.lock if moves else nullcontext(), self._claiming if moves else nullcontext():
                answer = await self._work_for(interaction.user.id, work)
        except Exception:
            apology = "The bot met a fault. Before you try again, see in the log whether it was recorded."
            await reply.show(Answer(said(apology)))
            raise
        # From a thread or a direct message, the channel's post is out of sight.
        echoes = answer.echoes and interaction.channel_id == table.bindings.now.channel
        if echoes and await channel.catches_up_soon():
            await interaction.delete_original_response()
        else:
            shown = await reply.show(answer)
            if answer.tellings:
                await channel.remember(
                    dict(zip(shown, answer.tellings, strict=True)), interaction.channel_id or 0
                )
            if (answer.stored and not echoes) or moves:
                await channel.catch_up()
        if answer.announcement and not await channel.announce(answer.announcement):
            await reply.add(said("The channel could not be told, so tell them yourself."))
        by_the_judge = answer.stored and interaction.user.id == table.bindings.now.judge
        if by_the_judge and (warning := await asyncio.to_thread(table.late_warning)):
            await reply.add(said(warning))
        await reply.add_what_was_missed()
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

    def _admitting(self, interaction: discord.Interaction, key: str = "") -> DiscordTable | None:
        """The Judge and the players, in their channel and its threads, or at the buttons of a direct message."""
        if interaction.guild_id is None:
            table = next((table for table in self.tables.playing if table.key == key), None)
        else:
            table = table_in(self.tables, _channel_of(interaction))
        return table if table and table.bindings.now.has_seated(interaction.user.id) else None

    async def _turn_away(self, interaction: discord.Interaction) -> None:
        if table_in(self.tables, _channel_of(interaction)):
            await _tell(interaction, "You have no hero in this game. Ask the Judge for one.")
        else:
            advice = "Go to the game's channel, or ask the Judge to connect this one."
            await _tell(interaction, f"There is no game in this channel. {advice}")

    def _unfit_channel(self, invitation: str) -> LedgerError | None:
        if not self.tables.essential:
            return None
        binding = self.tables.essential.bindings.now
        guild = self.get_guild(binding.guild)
        if guild and guild.unavailable:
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


@cache
def trusted() -> ssl.SSLContext:
    """The system's certificates and certifi's, since python.org's Python for macOS comes with none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _explained(error: BaseException, token: str) -> LedgerError:
    is_shut_out = isinstance(error, discord.ConnectionClosed) and error.code == AUTHENTICATION_FAILED
    if is_shut_out or isinstance(error, discord.LoginFailure):
        return Refusal(
            "Discord refused the token.",
            "On the Bot page of your application, press Reset Token, and use the new one.",
        )
    # A proxy's answer can be a whole web page.
    cause = " ".join(str(error).replace(token, "(the token)").split())[:200] or "no answer came"
    return Unavailable(f"Discord cannot be reached ({cause}).")


def _channel_of(interaction: discord.Interaction) -> int | None:
    place = interaction.channel
    return place.parent_id if isinstance(place, discord.Thread) else interaction.channel_id


def _may_press(table: DiscordTable, member: int, owner: str) -> bool:
    """As far as can be told without the campaign, which is asked when the form comes back."""
    binding = table.bindings.now
    return member == binding.judge or binding.plays(member, owner)


def _lacking(held: discord.Permissions) -> str:
    names = [label for name, label in PERMISSIONS.items() if not getattr(held, name)]
    return listed(names) if names else ""


async def _tell(interaction: discord.Interaction, text: str) -> None:
    """At once and in private. The text is the bot's own."""
    await interaction.response.send_message(text, ephemeral=True)
