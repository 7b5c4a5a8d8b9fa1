"""GURPS, as the front ends see it."""

from cli.gurps.reports import REPORTS
from cli.verbs.forms import Kit
from cli.verbs.games import Demo, Game


class GurpsGame(Game):
    reports = REPORTS
    title = "GURPS"

    def demo(self) -> Demo:
        from cli.gurps.demo import DEMO

        return DEMO

    def kit(self) -> Kit:
        from cli.gurps.forms import KIT

        return KIT


GAME = GurpsGame()
