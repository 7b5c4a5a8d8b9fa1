"""Whom an entry is for."""

from typing import NamedTuple


class Audience(NamedTuple):
    """Everyone, or if it is `secret` only the Judge and the players of these `heroes`, to whom it is a whisper."""

    secret: bool = False
    heroes: tuple[str, ...] = ()

    def includes(self, hero: str | None) -> bool:
        """Whether a hero's player is in it. An onlooker has no hero."""
        return not self.secret or hero in self.heroes

    def widened(self, *heroes: str) -> "Audience":
        return whisper_to(*self.heroes, *heroes) if self.secret else self

    def within(self, other: "Audience") -> "Audience":
        """Those who are in both."""
        return whisper_to(*filter(other.includes, self.heroes)) if self.secret else other


def whisper_to(*heroes: str) -> Audience:
    return Audience(True, tuple(dict.fromkeys(heroes)))


EVERYONE = Audience()
JUDGE_ALONE = whisper_to()
