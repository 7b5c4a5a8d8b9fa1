from cli.verbs.verb import optional, report
from projections import Report, View
from projections.stats import stats


@report("stats", "Reports", "stats Ada", optional("name", refers="any"))
def count(view: View, name: str | None = None) -> Report:
    """Weigh the dice against the odds, and chart gains and spending.

    Dice that the ledger rolled and dice entered by hand are tested for fairness apart.
    """
    return stats(view, name)


VERB = count
