"""Storypath, as the front ends see it."""

from cli.verbs.controls import Controls
from cli.verbs.forms import Kit
from cli.verbs.games import Demo, Game
from ledger.storypath.state import StorypathState


class StorypathGame(Game):
    title = "Storypath"

    def demo(self) -> Demo:
        from cli.storypath.demo import DEMO

        return DEMO

    def kit(self) -> Kit:
        from cli.storypath.forms import KIT

        return KIT

    def controls(self) -> Controls[StorypathState]:
        from cli.storypath.controls import CONTROLS

        return CONTROLS


GAME = StorypathGame()
