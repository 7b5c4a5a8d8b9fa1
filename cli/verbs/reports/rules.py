from cli.verbs.verb import report
from projections import Report, View
from projections.rulebook import rulebook


@report("rules", "Campaign", "rules")
def rules(view: View) -> Report:
    """List every setting, with its value and meaning."""
    return rulebook(view)


VERB = rules
