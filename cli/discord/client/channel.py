"""Keeping the channel up to date, whichever front end writes. Each entry is posted once, and in order."""

import asyncio
import hashlib
import logging
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus

import aiohttp
import discord

from cli.discord.bindings import Missed, Sending, Telling
from cli.discord.client.pin import TOO_MANY_OLD_EDITS, Pin
from cli.discord.client.widgets import contents
from cli.discord.messages import Message
from cli.discord.posts import Post, number_of
from cli.discord.table import DiscordTable
from ledger.errors import LedgerError

MOST_POLLS_BETWEEN_TRIES = 30
# How far back to look for a post that Discord may have taken without saying so.
RECENT_MESSAGES = 100
LONGEST_NONCE = 25
# How long a member waits for their entry's post before they are answered in private instead.
PATIENCE_SECONDS = 4
SHUT_OUT = "The bot cannot post there. The channel is gone, or the bot has lost its permissions in it."
OUTAGES = (discord.HTTPException, aiohttp.ClientError, OSError)

_log = logging.getLogger(__name__)


class Channel:
    def __init__(self, client: discord.Client, table: DiscordTable) -> None:
        self.client = client
        self.table = table
        self.bindings = table.bindings
        # Held while posting, and while the game moves to another channel.
        self.lock = asyncio.Lock()
        # The channel and the seal for which everything has been posted.
        self._shown = (0, "")
        self._pin = Pin(client, table)
        self._editing: asyncio.Task[None] | None = None
        # How many are posting, or waiting their turn to.
        self._posting = 0
        self._running: set[asyncio.Task[bool]] = set()
        self._failures = 0
        self._is_due = True
        self._polls_to_skip = 0

    def poll(self, may_have_changed: bool) -> None:
        """It does not wait, so a channel that Discord holds up delays no other."""
        self._is_due = self._is_due or may_have_changed
        self._pin.poll()
        if self._polls_to_skip:
            self._polls_to_skip -= 1
        elif (self._is_due or self._failures) and not self._running:
            self._is_due = False
            self._start()
        else:
            self._edit_pin_if_due()

    def stop(self) -> None:
        for task in filter(None, (*self._running, self._editing)):
            task.cancel()

    async def catch_up(self) -> bool:
        """Whether the channel is now up to date. If it is not, it is tried again, less and less often."""
        self._posting += 1
        try:
            async with self.lock:
                await self._update()
        except Exception as error:
            await self._failed(error)
            return False
        finally:
            self._posting -= 1
        if self._failures:
            self.table.warn("The channel has caught up.")
        self._failures = self._polls_to_skip = 0
        self._edit_pin_if_due()
        return True

    async def catches_up_soon(self) -> bool:
        """discord.py sits out a rate limit, which can be long. The posting then goes on without the caller."""
        task = self._start()
        await asyncio.wait([task], timeout=PATIENCE_SECONDS)
        return task.done() and task.result()

    def _start(self) -> asyncio.Task[bool]:
        task = asyncio.create_task(self.catch_up())
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return task

    def _edit_pin_if_due(self) -> None:
        """Posts come first."""
        is_busy = self._posting or self._failures or (self._editing and not self._editing.done())
        if self._pin.is_due and not is_busy:
            self._editing = asyncio.create_task(self._edit_pin())

    async def _edit_pin(self) -> None:
        with suppress(*OUTAGES):
            await self._pin.edit()
        if not self._pin.stands:  # Catching up puts it back, or says what keeps it down.
            self._start()

    async def _failed(self, error: Exception) -> None:
        if not self._failures:
            if not isinstance(error, (LedgerError, *OUTAGES)):
                _log.error("The channel could not be updated.", exc_info=error)
            mend = " Give the bot its permissions there." if isinstance(error, discord.Forbidden) else ""
            self.table.warn(
                f"The channel is behind ({error}).{mend} Nothing is lost, and the bot keeps trying."
            )
        self._failures += 1
        self._polls_to_skip = min(2**self._failures - 1, MOST_POLLS_BETWEEN_TRIES)
        if isinstance(error, discord.Forbidden | discord.NotFound) and not self.bindings.now.trouble:
            with suppress(LedgerError):
                await self._record(trouble=SHUT_OUT)

    async def _update(self) -> None:
        place = self.bindings.now.channel
        if not place:
            return
        if (place, await asyncio.to_thread(self.table.seal)) == self._shown and self._pin.stands:
            return
        channel = self.client.get_partial_messageable(place)
        await self._forget_another_bots_messages()
        await self._settle_last_post()
        seal, retellings, posts, prompts, summary = await asyncio.to_thread(self.table.news)
        # These come first, since they are found from the cursor, which each new post moves.
        for message, retold in retellings.items():
            await self._retell(message, retold)
        for post in posts:
            await self._post(channel, post)
        await self._record(told=seal, told_directly=seal, sent=())
        await self._prompt(channel, prompts)
        await self._pin.put_up(summary)
        if self.bindings.now.trouble:
            await self._record(trouble="")
        self._shown = (place, seal)

    async def _record(self, **fields: object) -> None:
        await asyncio.to_thread(self.bindings.change, **fields)

    async def _forget_another_bots_messages(self) -> None:
        assert self.client.user
        if (earlier := self.bindings.now.bot) != self.client.user.id:
            forgotten = {"posted": {}, "prompts": {}, "summary": 0} if earlier else {}
            await self._record(bot=self.client.user.id, **forgotten)

    async def _settle_last_post(self) -> None:
        """After a crash or a lost answer, only the channel knows whether the last post arrived."""
        if not (sending := self.bindings.now.sending):
            return
        assert self.client.user
        async for message in self.client.get_partial_messageable(sending.channel).history(
            limit=RECENT_MESSAGES
        ):
            if message.author.id == self.client.user.id and message.content == sending.text:
                await self._record_told(sending, message.id)
                return
        await self._record(sending=None)

    async def remember(self, tellings: Mapping[int, Telling], place: int) -> None:
        """Of messages that answered a member for all to see, in the channel or a thread."""
        there = {"channel": 0 if place == self.bindings.now.channel else place}
        async with self.lock:
            posts = {message: telling.model_copy(update=there) for message, telling in tellings.items()}
            await asyncio.to_thread(self.bindings.remember, posts)

    async def _record_told(self, sent: Sending, message: int) -> None:
        is_named = sent.direct or sent.name
        cursor = {"sent": (*self.bindings.now.sent, sent.name)} if is_named else {"told": sent.seal}
        posts = {message: sent.telling} if sent.telling else {}
        await asyncio.to_thread(self.bindings.remember, posts, sending=None, **cursor)

    async def _retell(self, message: int, post: Post | None) -> None:
        posted = dict(self.bindings.now.posted)
        elsewhere = posted[message].channel
        place = self.client.get_partial_messageable(elsewhere or self.bindings.now.channel)
        try:
            if post and post.telling and await _edited(place.get_partial_message(message), post.message):
                posted[message] = post.telling.model_copy(update={"channel": elsewhere})
            else:
                del posted[message]
                with suppress(discord.NotFound):
                    await place.get_partial_message(message).delete()
        except discord.HTTPException as error:
            if not (elsewhere and error.status in (HTTPStatus.FORBIDDEN, HTTPStatus.BAD_REQUEST)):
                raise
            # A closed thread, or a member who has blocked the bot, must not hold up the channel.
            self.table.warn(f"A message outside the channel still has words that were taken back ({error}).")
            posted.pop(message, None)
        await self._record(posted=posted)

    async def _post(self, channel: discord.PartialMessageable, post: Post) -> None:
        try:
            if post.member:
                await self._send(await self.client.create_dm(discord.Object(post.member)), post)
            else:
                await self._send(channel, post)
        except discord.HTTPException as error:
            closed_to_us = post.member and error.status in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
            if not (closed_to_us or error.status == HTTPStatus.BAD_REQUEST):
                raise
            # Trying again would not help, and would hold up everything after it.
            if post.undelivered:
                await self._keep_for_later(post, post.undelivered)
                return
            await self._record(sending=None)
            notice = f"Discord would not take entry {number_of(post.seal)}. The log has it."
            notice = "Something waits for the Judge, in /choices." if post.member else notice
            await self._send(channel, post._replace(message=Message(notice)))

    async def _keep_for_later(self, post: Post, notice: Message) -> None:
        """The channel hears nothing of it. A Judge who cannot be told now is told with their next answer."""
        missed, judge = (
            Missed(hero=post.hero, seal=post.seal, is_decision=not post.telling),
            self.bindings.now.judge,
        )
        await asyncio.to_thread(self.bindings.miss, missed, post.name)
        if post.member != judge:
            with suppress(*OUTAGES):
                await (await self.client.create_dm(discord.Object(judge))).send(**contents(notice))
                await asyncio.to_thread(self.bindings.hand_over, missed, judge)

    async def announce(self, message: Message) -> bool:
        """False if Discord would not take it. It is not tried again."""
        with suppress(*OUTAGES):
            await self.client.get_partial_messageable(self.bindings.now.channel).send(**contents(message))
            return True
        return False

    async def _send(self, to: discord.PartialMessageable | discord.DMChannel, post: Post) -> None:
        sending = Sending(
            seal=post.seal,
            channel=to.id,
            text=post.message.text,
            direct=bool(post.member),
            telling=post.telling and post.telling.model_copy(update={"channel": to.id if post.member else 0}),
            name=post.name,
        )
        await self._record(sending=sending)
        # With a nonce, Discord drops the copies that discord.py's own retries would make.
        nonce = hashlib.sha256(sending.model_dump_json().encode()).hexdigest()[:LONGEST_NONCE]
        sent = await to.send(**contents(post.message, self.table.key if post.member else ""), nonce=nonce)
        await self._record_told(sending, sent.id)

    async def _prompt(self, channel: discord.PartialMessageable, prompts: dict[str, Message]) -> None:
        """A prompt stays for as long as it is current."""
        shown = dict(self.bindings.now.prompts)
        for digest in shown.keys() - prompts.keys():
            with suppress(discord.NotFound):
                await channel.get_partial_message(shown.pop(digest)).delete()
            await self._record(prompts=dict(shown))
        for digest, message in prompts.items():
            if digest not in shown:
                shown[digest] = (await channel.send(**contents(message))).id
                await self._record(prompts=dict(shown))


async def _edited(message: discord.PartialMessage, to: Message) -> bool:
    """False if the message is gone, or Discord will not take the edit."""
    try:
        await message.edit(content=to.text)
    except discord.HTTPException as error:
        if error.code == TOO_MANY_OLD_EDITS or error.status in (HTTPStatus.NOT_FOUND, HTTPStatus.BAD_REQUEST):
            return False
        raise
    return True
