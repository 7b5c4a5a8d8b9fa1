import re
from dataclasses import replace

from cli.terminal.shell import DEFAULT_SYSTEM, Shell, campaigns_here
from cli.terminal.writing import COMMON, split_off, view_after
from cli.verbs.verb import Values, Verb
from ledger.campaign import Campaign
from ledger.command import params
from ledger.common.founding import Init
from ledger.errors import LedgerError
from ledger.names import listed
from ledger.store import label
from projections.document import Line, Report
from projections.narration import reply


def file_named(name: str) -> str:
    return (re.sub(r"[\W_]+", "-", name.lower()).strip("-")[:60] or "campaign") + ".karma"


def init(shell: Shell, values: Values) -> Report:
    options = split_off(values)
    command = Init.of(values | {"system": values.get("system", DEFAULT_SYSTEM).lower()})
    location = shell.given or file_named(command.name)
    if "key" in options and (answer := _again(location, command, options)):
        return answer
    with shell.founding(location, command.system) as campaign:
        receipt = campaign.execute(command, **options)
        answer = reply(view_after(campaign, receipt), receipt)
        blocks = list(answer.blocks)
    if not receipt.dry_run:
        blocks.append(
            Line(f"It is kept in {label(location)}. Next: `character add --help`.", "dim", None, True)
        )
        if not shell.given and (others := [name for name in campaigns_here() if name != location]):
            advice = f"give -f {location} before each verb, or move one of them"
            blocks.append(Line(f"This folder also holds {listed(others)}: {advice}.", "warn", None, True))
    return Report({**answer.data, "file": label(location)}, blocks)


def _again(location: str, command: Init, options: Values) -> Report | None:
    """The first answer, if this very `init` has been stored under its key."""
    try:
        with Campaign.open(location) as campaign:
            receipt = campaign.execute(command, **options)
            answer = reply(view_after(campaign, receipt), receipt)
            return Report({**answer.data, "file": label(location)}, list(answer.blocks))
    except LedgerError:
        return None


_PARAMS = [replace(param, required=param.positional) for param in params(Init)]
VERB = Verb(
    "init", Init.__doc__ or "", Init.section, Init.example, (*_PARAMS, *COMMON), init, local=True, writes=True
)
