"""Running one campaign's Discord bot from a terminal."""

from contextlib import ExitStack, closing, suppress

from cli.application.files.channels import BotStatus
from cli.application.files.local_channels import key_of, sole_use_of
from cli.application.files.windows_setup import setup_is_waiting
from cli.discord.client.bot import Bot
from cli.discord.client.running import keep_connected
from cli.discord.tables import OneTable
from cli.terminal.shell import Shell
from ledger.errors import Refusal


def run_bot(shell: Shell, token: str, new_code: bool, player_dice: bool) -> None:
    is_announced = False

    def warn(text: str) -> None:
        shell.err.message(text, "warn")

    def report(status: BotStatus) -> None:
        nonlocal is_announced
        if status.state != "connected":
            warn(f"{status.cause} The bot keeps trying. Check the network, or press Ctrl-C to stop.")
        elif is_announced:
            warn("The bot is connected again.")
        else:
            is_announced = True
            _announce(shell, status.invitation, tables.code)

    key = key_of(shell.campaign.log.entry(1).campaign)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        for name, doing in ((key, "plays this campaign on Discord"), (token, "runs the bot with this token")):
            if not (lock := sole_use_of(name)):
                raise Refusal(f"Another karmaledger already {doing}.", "Use that one, or stop it first.")
            stack.callback(lock.release)
        tables = OneTable(shell.location, warn, shell.tools, player_dice, new_code)
        stack.enter_context(closing(tables.table.pool))
        keep_connected(lambda: Bot(tables, report), token, report, setup_is_waiting)


def _announce(shell: Shell, invitation: str, code: str) -> None:
    if code:
        text = (
            f"1. Invite the bot to your server: {invitation}\n2. In the game's channel, type: /claim {code}"
        )
    else:
        text = f"The bot is in the game's channel. Its invitation link: {invitation}"
    shell.announce({"invitation": invitation, "code": code or None}, text)
    shell.say(("Whoever types the code first is the Judge. " if code else "") + "Ctrl-C stops the bot.")
