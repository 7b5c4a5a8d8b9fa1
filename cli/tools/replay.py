"""`replay --step`, which takes the keyboard."""

from typing import Annotated

from cli.terminal.shell import Shell
from cli.verbs.reports.log import Replay
from cli.verbs.verb import Tool
from ledger.errors import Malformed
from ledger.grammar import opt


class StepThrough(Tool, Replay):
    """Retell the campaign from its entries, with the numbers that each changed.

    With --step: Enter or the right arrow goes on, b or the left arrow goes back, and q quits.
    """

    verb = "replay"
    example = "replay --session 2 --step"

    step: Annotated[bool, opt("One entry at a time, forward and back, with the sheets.")] = False

    def run(self, shell: Shell) -> None:
        from cli.terminal.stepping import step_through
        from projections.history.stepping import Stepper

        if shell.json:
            raise Malformed("--step and --json cannot be used together.", "Choose one.")
        view = shell.application.view_for(self)
        step_through(Stepper(self.span(view)), shell.out)
