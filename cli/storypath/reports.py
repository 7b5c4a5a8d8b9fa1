"""The reports that only Storypath has."""

from cli.verbs.verb import optional, report
from ledger.storypath.state import StorypathState
from projections import Report, View
from projections.storypath import actions, scenes, stunts


@report("stunt list", "Rolls", "stunt list Ilsa", optional("name", refers="character"))
def stunt_list(view: View[StorypathState], name: str | None = None) -> Report:
    """List the stunts, or those that a character's open successes can buy right now."""
    return stunts.stunt_list(view, name)


@report("fight", "Combat", "fight")
def fight(view: View[StorypathState]) -> Report:
    """Show the fight: the order, Defense, injuries, weapons, and Complications with when they lapse."""
    return scenes.fight(view)


@report("action list", "Complex actions", "action list")
def action_list(view: View[StorypathState]) -> Report:
    """List every complex action and contest, with its progress."""
    return actions.action_list(view)


REPORTS = (stunt_list, fight, action_list)
