"""GURPS, as the front ends see it."""

from cli.verbs.games import Game


class GurpsGame(Game):
    system = "gurps"
    title = "GURPS"


GAME = GurpsGame()
