"""The verb for a command: its own fields, and the options of everything that writes."""

import os
from functools import cache
from typing import TYPE_CHECKING, Any

from cli.terminal.questions import Unanswered, questions_of, with_real_dice
from cli.verbs.verb import JSON, Values, Verb
from ledger.campaign import Campaign, Receipt
from ledger.command import Command, params
from ledger.common.remarks import Remarks
from ledger.common.sessions import EndSession
from ledger.common.story import Check
from ledger.errors import Refusal
from ledger.grammar import opt
from ledger.log.history import History
from ledger.model.dice import parse_faces
from projections.document import Line, Report
from projections.narration import reply
from projections.view import View

if TYPE_CHECKING:
    from cli.terminal.shell import Shell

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
    if isinstance(command, Check):
        from projections.checks import check

        options["provided"] = lambda past: check(View(past), command.name, command.values)
    if shell.interactive:
        receipt = with_real_dice(shell, command, options)
    else:
        receipt = shell.campaign.execute(command, **options)
    if receipt.repeated:
        shell.say(f"Already recorded as entry {receipt.entry.number}, so nothing new was stored.")
        if not shell.campaign.history().stands(receipt.entry.number):
            shell.say("That entry has since been struck. To record it anew, give another --id.")
    view = view_after(shell.campaign, receipt, shell.players)
    answer = reply(view, receipt)
    if receipt.dry_run:
        return answer
    if isinstance(command, EndSession):
        return _with_recap(answer, view)
    if shell.interactive and not (shell.json or receipt.repeated):
        return _followed_up(shell, answer, receipt)
    return answer


def _with_recap(answer: Report, view: View) -> Report:
    from projections.story.recap import recap

    evening = recap(view)
    data = {**answer.data, "seal": evening.data["seal"], "recap": evening.data}
    advice = Line("Players: keep the seal. `verify --seal` shows that nothing before it has changed.", "dim")
    return Report(data, [*answer.blocks, *evening.blocks, advice])


def _followed_up(shell: "Shell", answer: Report, receipt: Receipt) -> Report:
    """The entry is stored before anything is asked, so leaving a question can never grant another roll."""
    questions = questions_of(shell.system.name)
    names = {who: receipt.state.name_of(who) for who in questions.undecided(receipt)}
    if not names:
        return answer
    shell.out.report(answer)
    remarks = {"by": receipt.entry.by} if receipt.entry.by else {}
    for who, name in names.items():
        try:
            if choice := questions.decide(shell, who):
                shell.out.report(write(shell, choice, dict(remarks)))
        except (KeyboardInterrupt, EOFError, Unanswered):
            shell.say(questions.postponed(name))
        except Refusal as refusal:
            # The line itself was stored, so it has not failed.
            shell.err.message(f"{refusal}\n{questions.postponed(name)}", "bad")
    return Report(answer.data)


@cache
def verb_for(command: type[Command]) -> Verb:
    def run(shell: "Shell", values: Values) -> Report:
        options = split_off(values)
        return write(shell, command.of(values), options)

    own = params(command)
    return Verb(
        command.verb, command.__doc__ or "", command.section, command.example, own + COMMON, run, writes=True
    )
