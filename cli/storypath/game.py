"""Storypath, as the front ends see it."""

from cli.verbs.games import Game


class StorypathGame(Game):
    system = "storypath"
    title = "Storypath"


GAME = StorypathGame()
