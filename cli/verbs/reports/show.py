from cli.verbs.verb import needed, report
from projections import Report, View, sheet


@report("show", "Reports", "show Ada", needed("name", refers="any"))
def show(view: View, name: str) -> Report:
    """Show a character's sheet, or anything else that has a name."""
    return sheet(view, name)


VERB = show
