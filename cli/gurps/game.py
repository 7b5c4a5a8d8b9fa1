"""GURPS, as the front ends see it."""

from cli.verbs.controls import Controls
from cli.verbs.forms import Kit
from cli.verbs.games import Demo, Game
from ledger.gurps.state import GurpsState


class GurpsGame(Game):
    title = "GURPS"

    def demo(self) -> Demo:
        from cli.gurps.demo import DEMO

        return DEMO

    def kit(self) -> Kit:
        from cli.gurps.forms import KIT

        return KIT

    def controls(self) -> Controls[GurpsState]:
        from cli.gurps.controls import CONTROLS

        return CONTROLS


GAME = GurpsGame()
