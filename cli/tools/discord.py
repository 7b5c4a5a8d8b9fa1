import os
import re
from contextlib import closing, suppress
from importlib.util import find_spec
from typing import Annotated

from cli.terminal.shell import Shell
from cli.verbs.verb import Tool
from ledger.errors import Refusal
from ledger.grammar import opt

TOKEN = "KARMALEDGER_DISCORD_TOKEN"
PORTAL = "https://discord.com/developers/applications"


class Discord(Tool):
    """Run the table as a Discord bot.

    The bot's token comes from KARMALEDGER_DISCORD_TOKEN. It prints the link that invites it to a server, and a
    one-time code with which the Judge claims a channel.
    """

    verb = "discord"
    section = "Campaign"

    new_code: Annotated[bool, opt("Print a new code, to move the game to another channel or Judge.")] = False
    player_dice: Annotated[bool, opt("Let players enter the faces of real dice.")] = False

    def run(self, shell: Shell) -> None:
        token = bot_token()

        import asyncio

        from cli.discord.client.bot import Bot
        from cli.discord.tables import OneTable

        tables = OneTable(
            shell.location,
            lambda text: shell.err.message(text, "warn"),
            shell.tools,
            self.player_dice,
            self.new_code,
        )
        bot = Bot(tables, lambda invitation: _announce(shell, invitation, tables.code))
        with closing(tables.table.pool), suppress(KeyboardInterrupt):
            asyncio.run(bot.serve(token))


def bot_token() -> str:
    """It refuses if the bot could not start."""
    if not find_spec("discord"):
        raise Refusal(
            "The Discord bot needs a library that is not installed.",
            "Install karmaledger again with its discord extra: karmaledger[discord].",
        )
    token = os.environ.get(TOKEN, "").strip()
    where = (
        f"Make an application at {PORTAL}, press Reset Token on its Bot page, and set the variable to that."
    )
    if not token:
        raise Refusal(f"{TOKEN} is not set.", where)
    if not re.fullmatch(r"[\w.-]+", token, re.ASCII):
        raise Refusal(f"{TOKEN} holds more than a token, such as quotes or a space.", where)
    return token


def _announce(shell: Shell, invitation: str, code: str) -> None:
    if code:
        text = (
            f"1. Invite the bot to your server: {invitation}\n2. In the game's channel, type: /claim {code}"
        )
    else:
        text = f"The bot is in the game's channel. Its invitation link: {invitation}"
    shell.announce({"invitation": invitation, "code": code or None}, text)
    shell.say(("Whoever types the code first is the Judge. " if code else "") + "Ctrl-C stops the bot.")
