import projections
from cli.verbs.verb import report


@report("status", "Reports", "status")
def status(view: projections.View) -> projections.Report:
    """Show the table at a glance."""
    return projections.status(view)


VERB = status
