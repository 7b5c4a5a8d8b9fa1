from cli.verbs.verb import optional, report
from projections import Report, View
from projections.audit import audit


@report("audit", "History", "audit Ada", optional("name", refers="any"))
def examine(view: View, name: str | None = None) -> Report:
    """Reconcile the books, and list what the Judge may want to weigh.

    Every command is decided again from its recorded dice. Findings, such as a roll that was undone and made
    again, exit 0. Books that do not balance exit 1.
    """
    return audit(view, name)


VERB = examine
