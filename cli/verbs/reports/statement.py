from typing import TYPE_CHECKING

import projections
from cli.tools.files.reading import READING, options_from, source_of
from cli.verbs.filters import FROM, LAST, SESSION, with_numbers
from cli.verbs.verb import AS_OF, JSON, PLAYERS, Values, Verb, needed, view_for
from ledger.grammar import opt

if TYPE_CHECKING:
    from cli.terminal.shell import Shell

UNIT = opt("What to count, where the game has several things.", "UNIT", name="unit", flag="--of")
AGAINST = opt("List the rows that differ from a player's own log.", "FILE", name="against", refers="file")


def statement(shell: "Shell", values: Values) -> projections.Report:
    """List every gain, loss and payment, with running balances."""
    file = values.pop("against", None)
    reading = {param.name: values.pop(param.name) for param in READING if param.name in values}
    if reading and file is None:
        raise VERB.malformed(f"--{min(reading).replace('_', '-')} goes with --against FILE.")
    if file is not None:
        shell.permit(_READS_A_FILE, values)
    view = view_for(shell, values)
    filters = with_numbers(values)
    report = projections.statement(view, **filters)
    if file is None:
        return report
    from projections.imports.comparison import against

    return against(view, report, source_of(file, options_from(**reading)), filters.get("session"))


_PARAMS = (needed("name", refers="any"), FROM, SESSION, LAST, UNIT, AGAINST, *READING, AS_OF, PLAYERS, JSON)
VERB = Verb("statement", statement.__doc__ or "", "Reports", "statement Ada --last 20", _PARAMS, statement)
# A shell that must not touch this machine's files, such as the web page's, refuses local verbs.
_READS_A_FILE = VERB.local_use("statement --against")
