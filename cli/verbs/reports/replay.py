from cli.terminal.shell import Shell
from cli.verbs.filters import FROM, SESSION
from cli.verbs.verb import AS_OF, JSON, PLAYERS, Values, Verb, parse_int, view_for
from ledger.grammar import opt
from projections import Report, View
from projections.session_log import replay, replay_span

TO = opt("End at this point.", "POINT", name="end", flag="--to", refers="point")
STEP = opt("One entry at a time, forward and back, with the sheets.", name="step")


def retell(shell: Shell, values: Values) -> Report | None:
    """Retell the campaign from its entries, with the numbers that each changed.

    With --step: Enter or the right arrow goes on, b or the left arrow goes back, and q quits.
    """
    view = view_for(shell, values)
    session = parse_int(values.get("session"), "--session", 0)
    span = replay_span(view, values.get("start"), values.get("end"), session)
    if values.get("step"):
        _step(shell, view, span, values)
        return None
    return replay(view, *span)


def _step(shell: Shell, view: View, span: tuple[int, int], values: Values) -> None:
    from cli.terminal.stepping import step_through
    from projections.history.stepping import Stepper

    # Stepping takes the keyboard, so a script or a web page refuses it as it would any local verb.
    shell.permit(VERB.local_use("replay --step"), values)
    if shell.json:
        raise VERB.malformed("--step and --json cannot be used together. Choose one.")
    shell.let_go()
    step_through(Stepper(view, *span), shell.out)


PARAMS = (FROM, TO, SESSION, STEP, AS_OF, PLAYERS, JSON)
VERB = Verb("replay", retell.__doc__ or "", "History", "replay --session 2 --step", PARAMS, retell)
