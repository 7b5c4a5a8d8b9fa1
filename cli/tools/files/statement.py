"""`statement --against`, which reads a player's own log."""

from typing import Any

import projections
from cli.terminal.shell import Shell
from cli.tools.files.reading import READING, options_from, source_of
from cli.verbs.filters import with_numbers
from cli.verbs.parsing import malformed
from cli.verbs.reports import statement
from cli.verbs.verb import Tool, extending
from ledger.grammar import opt
from projections import Report

AGAINST = opt("List the rows that differ from a player's own log.", "FILE", name="against", refers="file")


@extending(statement, statement.example, AGAINST, *READING, in_script=True)
def compare(
    shell: Shell, against: str | None = None, as_of: str | None = None, players: bool = False, **values: Any
) -> Report:
    """List every gain, loss and payment, with running balances."""
    from projections.imports import comparison

    reading = {param.name: values.pop(param.name) for param in READING if param.name in values}
    if against is None:
        raise malformed(VERB, f"--{min(reading).replace('_', '-')} goes with --against FILE.")
    view = shell.application.view(as_of, players)
    filters = with_numbers(values)
    ours = projections.statement(view, **filters)
    theirs = source_of(against, options_from(**reading))
    return comparison.against(view, ours, theirs, filters.get("session"))


VERB: Tool = compare
