"""GURPS, as the front ends see it."""

from cli.verbs.games import Game

GAME = Game("gurps", "GURPS")
