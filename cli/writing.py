"""The verb for a command: its own fields, and the options of everything that writes."""

import os
from functools import cache
from typing import TYPE_CHECKING, Any

from cli.verb import JSON, Values, Verb
from ledger.campaign import Campaign, Receipt
from ledger.command import Command, params
from ledger.common.story import Check
from ledger.dice import parse_faces
from ledger.grammar import opt
from ledger.history import History
from ledger.remarks import Remarks
from projections.document import Report
from projections.telling import reply
from projections.view import View

if TYPE_CHECKING:
    from cli.shell import Shell

DICE = opt("Faces from real dice, in the order asked for. 00 is 100.", "47,3", name="dice", short="-d")
DRY_RUN = opt("Show the price and the odds. Store nothing, roll nothing.", name="dry_run")
COMMON = (DICE, *params(Remarks), DRY_RUN, JSON)


def split_off(values: Values) -> dict[str, Any]:
    """Takes the common options out of `values`, as keywords for `Campaign.execute`."""
    options = {param.name: values.pop(param.name) for param in COMMON if param.name in values}
    if "dice" in options:
        options["dice"] = parse_faces(options["dice"])
    if author := os.environ.get("KARMALEDGER_BY"):
        options.setdefault("by", author)
    return options


def view_after(campaign: Campaign, receipt: Receipt, players: bool = False) -> View:
    return View(History(campaign.log, receipt.entry.number, receipt.state), players)


def write(shell: "Shell", command: Command, options: dict[str, Any]) -> Report:
    campaign = shell.campaign
    if isinstance(command, Check):
        from projections.checks import check

        options["provided"] = lambda past: check(View(past), command.name, command.values)
    receipt = campaign.execute(command, **options)
    if receipt.repeated:
        shell.say(f"Already recorded as entry {receipt.entry.number}, so nothing new was stored.")
    return reply(view_after(campaign, receipt, shell.players), receipt)


@cache
def verb_for(command: type[Command]) -> Verb:
    def run(shell: "Shell", values: Values) -> Report:
        options = split_off(values)
        return write(shell, command.of(values), options)

    own = params(command)
    return Verb(
        command.verb, command.__doc__ or "", command.section, command.example, own + COMMON, run, writes=True
    )
