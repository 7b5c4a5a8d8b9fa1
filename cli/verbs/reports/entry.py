from cli.verbs.verb import needed, parse_int, report
from projections import Report, View
from projections.session_log import entry_in_full


@report("entry", "Reports", "entry 12", needed("number", "N"))
def entry(view: View, number: str) -> Report:
    """Show one entry in full: its command, dice, events and hash."""
    return entry_in_full(view, parse_int(number, "N") or 0)


VERB = entry
