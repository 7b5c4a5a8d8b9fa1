"""`replay --step`, which takes the keyboard."""

from cli.terminal.shell import Shell
from cli.verbs.parsing import malformed
from cli.verbs.reports import retell
from cli.verbs.verb import Tool, extending, parse_int
from ledger.grammar import opt
from projections.session_log import replay_span

STEP = opt("One entry at a time, forward and back, with the sheets.", name="step")


@extending(retell, "replay --session 2 --step", STEP)
def step_through_replay(
    shell: Shell,
    step: bool,
    start: str | None = None,
    end: str | None = None,
    session: str | None = None,
    as_of: str | None = None,
    players: bool = False,
) -> None:
    """Retell the campaign from its entries, with the numbers that each changed.

    With --step: Enter or the right arrow goes on, b or the left arrow goes back, and q quits.
    """
    from cli.terminal.stepping import step_through
    from projections.history.stepping import Stepper

    if shell.json:
        raise malformed(VERB, "--step and --json cannot be used together. Choose one.")
    view = shell.application.view(as_of, players)
    span = replay_span(view, start, end, parse_int(session, "--session", 0))
    step_through(Stepper(view, *span), shell.out)


VERB: Tool = step_through_replay
