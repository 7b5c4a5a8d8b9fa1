import projections
from cli.filters import FROM, LAST, SESSION, with_numbers
from cli.verb import needed, report
from ledger.grammar import opt

UNIT = opt("What to count, where the game has several things.", "UNIT", name="unit", flag="--of")


@report(
    "statement", "Reports", "statement Ada --last 20", needed("name", refers="any"), FROM, SESSION, LAST, UNIT
)
def statement(view: projections.View, name: str, **filters: str) -> projections.Report:
    """List every gain, loss and payment, with running balances."""
    return projections.statement(view, name, **with_numbers(filters))


VERB = statement
