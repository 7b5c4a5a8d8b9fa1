"""Storypath, as the front ends see it."""

from cli.verbs.games import Game

GAME = Game("storypath", "Storypath")
