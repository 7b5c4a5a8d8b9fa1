"""The reports that only Storypath has."""

from cli.verbs.reports import OptionalNameArg
from cli.verbs.verb import Query
from ledger.later import later


class StuntList(Query):
    """List the stunts, or those that a character's open successes can buy right now."""

    verb = "stunt list"
    section = "Rolls"
    example = "stunt list Ilsa"
    projection = later("projections.storypath.stunts:stunt_list")

    name: OptionalNameArg = None


class Fight(Query):
    """Show the fight: the order, Defense, injuries, weapons, and Complications with when they lapse."""

    verb = "fight"
    section = "Combat"
    projection = later("projections.storypath.scenes:fight")


class ActionList(Query):
    """List every complex action and contest, with its progress."""

    verb = "action list"
    section = "Complex actions"
    projection = later("projections.storypath.actions:action_list")
