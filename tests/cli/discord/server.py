"""The real bot on a simulated server, with a Judge, two players and a stranger."""

import asyncio
import re
from contextlib import asynccontextmanager

import simcord

from cli.discord.client.bot import Bot
from cli.discord.tables import OneTable
from cli.tools import TOOLS


def plain(text):
    """As it reads on the screen."""
    return re.sub(r"\\(.)", r"\1", text).replace("\u200b", "")


def answers(result):
    return [it for it in (result.response, *result.followups) if it]


def text(result):
    return "\n".join(plain(it.content) for it in answers(result))


def widgets(message):
    rows = [row if isinstance(row, dict) else row.to_dict() for row in message.components]
    return [it for row in rows for it in row["components"]]


def choices(message):
    """Each button, and each item of a list that is not one of options, with the widget that holds it."""
    for widget in widgets(message):
        if "label" in widget:
            yield widget, widget
        elif not widget["placeholder"].startswith("First pick"):
            yield from ((widget, option) for option in widget["options"])


def labels(*messages):
    return [choice["label"] for message in messages for _, choice in choices(message)]


async def tap(member, message, widget, choice):
    if choice is widget:
        return await member.click(message, custom_id=widget["custom_id"])
    return await member.select(message, [choice["value"]], custom_id=widget["custom_id"])


async def press(member, messages, label):
    """Taps the latest button, or item of a list, whose label begins so."""
    for message in reversed(messages):
        for widget, choice in choices(message):
            if choice["label"].startswith(label):
                return await tap(member, message, widget, choice)
    raise AssertionError(f"No {label} among {labels(*messages)}")


async def pick(member, messages, label):
    for message in messages:
        for widget in widgets(message):
            for option in widget.get("options", ()):
                if label in option["label"]:
                    return await member.select(message, [option["value"]], custom_id=widget["custom_id"])
    raise AssertionError(f"No {label} to pick")


class Server:
    def __init__(self, campaign):
        self.campaign = campaign
        self.warnings, self.invitations, self.bots = [], [], []

    def new_bot(self, **options):
        tables = OneTable(str(self.campaign.path), self.warnings.append, TOOLS, **options)
        self.bots.append(Bot(tables, self.invitations.append))
        self.bot.table = tables.table
        return self.bot

    @property
    def bot(self):
        return self.bots[-1]

    def open(self, env):
        self.env = env
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("game")
        self.judge, self.ada, self.bo, self.stranger = (
            self.guild.add_member(env.create_user(name)) for name in ("jo", "sam", "lee", "kit")
        )

    async def claim(self):
        return await self.judge.slash(self.channel, "claim", code=self.bot.tables.code)

    async def seat(self):
        await self.claim()
        await self.judge.slash(self.channel, "give", hero="Ada", member=self.ada)
        await self.judge.slash(self.channel, "give", hero="Bo", member=self.bo)

    async def line(self, line):
        return await self.judge.slash(self.channel, "judge", line=line)

    async def restart(self, **options):
        await self.env.restart_bot(self.new_bot(**options))

    async def wait(self, seconds=1):
        for _ in range(seconds):
            await self.env.advance_time(1)

    def posts(self):
        """What everyone sees in the channel."""
        return [it for it in self.channel.history(viewer=self.stranger) if it.type.name != "pins_add"]

    def rate_limit(self, monkeypatch, owner, method):
        """Each call of this method of discord.py waits until the event that is returned is set."""
        call, lifted = getattr(owner, method), asyncio.Event()

        async def limited(*arguments, **keywords):
            await self.env.external_wait(lifted.wait(), reason="a rate limit")
            return await call(*arguments, **keywords)

        monkeypatch.setattr(owner, method, limited)
        return lifted

    def later_tap(self, member, messages, label):
        """A tap that reaches the bot only after its message was redrawn. Calling it gives the answer's text."""
        choice = next(
            it for message in messages for _, it in choices(message) if it["label"].startswith(label)
        )
        offer = self.bot.table.offers.get(choice.get("value") or choice["custom_id"])

        def arrive():
            answer = self.bot.table.press(member.id, "later", offer, {})
            return "\n".join(plain(message.text) for message in answer.messages)

        return arrive

    def private(self, member):
        return [it for it in self.channel.history(viewer=member) if it.flags.ephemeral]

    def mentioned(self, since=0):
        """The names of those whom Discord was let notify, from this request on."""
        names = {str(it.id): it.name for it in (self.judge, self.ada, self.bo, self.stranger)}
        bodies = (sent.json for sent in self.env.http_requests[since:] if isinstance(sent.json, dict))
        return [names[str(it)] for body in bodies for it in body.get("allowed_mentions", {}).get("users", ())]

    def entries_posted(self):
        return [int(it[1]) for post in self.posts() if (it := re.match(r"`#(\d+)`", post.content))]

    def summary(self):
        (pinned,) = self.channel.pinned_messages()
        return plain(pinned.content)

    def direct(self, member):
        return member.user.dm_channel.history()


@asynccontextmanager
async def serving(campaign, seated=True, **options):
    server = Server(campaign)
    try:
        async with simcord.run(server.new_bot(**options), settle_timeout=60) as env:
            server.open(env)
            await env.settle()
            if seated:
                await server.seat()
            yield server
    finally:
        for bot in server.bots:
            bot.table.pool.close()
