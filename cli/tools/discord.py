import os
import re
from importlib.util import find_spec
from typing import Annotated

from cli.terminal.shell import Shell
from cli.verbs.verb import Tool
from ledger.errors import Refusal
from ledger.grammar import opt

TOKEN = "KARMALEDGER_DISCORD_TOKEN"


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

        from cli.tools.terminal_bot import run_bot

        run_bot(shell, token, self.new_code, self.player_dice)


def bot_token() -> str:
    """It refuses if the bot could not start."""
    from cli.application.files.bot_token import PORTAL

    if not find_spec("discord"):
        raise Refusal(
            "The Discord bot needs a library that is not installed.",
            "Install karmaledger again.",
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
