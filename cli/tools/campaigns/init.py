"""`init`, which makes the campaign's file."""

import re
from contextlib import suppress
from typing import Annotated

from cli.application import Actor, Application, Request, Stored
from cli.terminal.questions import see_through
from cli.terminal.shell import DEFAULT_SYSTEM, Shell, campaigns_here
from cli.verbs.verb import DICE, DRY_RUN, Tool
from ledger.campaign import Campaign
from ledger.common.founding import Init
from ledger.common.remarks import Remarks
from ledger.errors import LedgerError
from ledger.grammar import opt
from ledger.names import listed
from ledger.store import label
from ledger.store.disk import allowed_file_name
from projections.document import Line, Report


def file_named(name: str) -> str:
    stem = re.sub(r"[\W_]+", "-", name.lower()).strip("-")[:60] or "campaign"
    return allowed_file_name(f"{stem}.karma")


class Create(Tool, Init, Remarks):
    __doc__ = Init.__doc__

    verb = Init.verb
    in_script = True
    at_prompt = False

    system: Annotated[str, opt("The game system.", "SYSTEM", refers="system")] = DEFAULT_SYSTEM
    dice: Annotated[str, DICE] = ""
    dry_run: Annotated[bool, DRY_RUN] = False

    def run(self, shell: Shell) -> Report:
        request = Request.of(Init, self.fields_given(self.model_fields_set) | {"system": self.system.lower()})
        location = shell.given or file_named(self.name)
        if "key" in request.remarks and (answer := _again(location, request)):
            return answer
        with shell.founding(location, self.system.lower()) as campaign:
            reply = see_through(shell, Application(campaign, Actor.the_judge()), request).reply
            blocks = list(reply.blocks)
        if not request.dry_run:
            blocks.append(
                Line(f"It is kept in {label(location)}. Next: `character add --help`.", "dim", None, True)
            )
            if not shell.given and (others := [name for name in campaigns_here() if name != location]):
                advice = f"give -f {location} before each verb, or move one of them"
                blocks.append(Line(f"This folder also holds {listed(others)}: {advice}.", "warn", None, True))
        return Report({**reply.data, "file": label(location)}, blocks)


def _again(location: str, request: Request) -> Report | None:
    """The first answer, if this very `init` has been stored under its key."""
    with suppress(LedgerError), Campaign.open(location) as campaign:
        outcome = Application(campaign, Actor.the_judge()).submit(request)
        if isinstance(outcome, Stored):
            return Report({**outcome.reply.data, "file": label(location)}, list(outcome.reply.blocks))
    return None
