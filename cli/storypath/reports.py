"""The reports that only Storypath has."""

from cli.verbs.reports import OptionalNameArg
from cli.verbs.verb import Query
from ledger.storypath.state import StorypathState
from projections import Report, View
from projections.storypath import actions, scenes, stunts


class StuntList(Query):
    """List the stunts, or those that a character's open successes can buy right now."""

    verb = "stunt list"
    section = "Rolls"
    example = "stunt list Ilsa"

    name: OptionalNameArg = None

    def read(self, view: View[StorypathState]) -> Report:
        return stunts.stunt_list(view, self.name)


class Fight(Query):
    """Show the fight: the order, Defense, injuries, weapons, and Complications with when they lapse."""

    verb = "fight"
    section = "Combat"
    example = "fight"

    def read(self, view: View[StorypathState]) -> Report:
        return scenes.fight(view)


class ActionList(Query):
    """List every complex action and contest, with its progress."""

    verb = "action list"
    section = "Complex actions"
    example = "action list"

    def read(self, view: View[StorypathState]) -> Report:
        return actions.action_list(view)
