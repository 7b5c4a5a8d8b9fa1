"""What the home page says of one campaign. None of it takes longer for a long campaign."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from markupsafe import Markup

from cli.application.files.backups import Backup
from cli.web.judge.messages import worded
from cli.web.pages.emblems import emblem, hue
from projections.pending import offered
from projections.sheets import session_json
from projections.story.recap import whispers
from projections.view import View

MOST_HEROES = 7
MOST_WAITING = 3
LONGEST_LINE = 200


class Face(NamedTuple):
    name: str
    hue: str
    drawn: str

    @property
    def emblem(self) -> Markup:
        return Markup(self.drawn)


class Summary(NamedTuple):
    """A campaign as one reader may see it, in plain values that can be stored.

    Each list has one more than is shown, if there are more.
    """

    id: str
    name: str
    system: str
    seal: str
    number: int
    session: int | None
    time: str
    heroes: tuple[Face, ...]
    waiting: tuple[str, ...]
    # To the reader in this session and the one before, the latest first, each after its entry's number.
    whispers: tuple[tuple[int, str], ...]
    # Whether the reader is the player of its one hero.
    is_a_heros: bool

    @classmethod
    def of(cls, view: View) -> Self:
        last, session = view.history.log.entry(view.number), session_json(view)
        heroes = [view.hero] if view.hero else view.player_characters()[: MOST_HEROES + 1]
        return cls(
            last.campaign,
            str(view.state.name),
            view.system.name,
            view.history.seal,
            view.number,
            session["number"] if session else None,
            last.time,
            tuple(Face(str(view.name(who)), hue(view, who), str(emblem(view, who))) for who in heroes),
            tuple(islice(_waiting(view), MOST_WAITING + 1)),
            tuple(islice(_whispers(view, session["number"] if session else 0), MOST_WAITING + 1)),
            bool(view.hero),
        )


def _whispers(view: View, latest: int) -> Iterator[tuple[int, str]]:
    for session in range(latest, max(latest - 2, 0), -1):
        for whisper in reversed(whispers(view, session)):
            yield whisper["entry"], shortened(whisper["text"])


def _waiting(view: View) -> Iterator[str]:
    for pending in offered(view):
        if not view.players or pending.who == view.hero:
            yield shortened(pending.advice.text)


def shortened(sentence: str) -> str:
    text = str(worded(sentence))
    return text if len(text) <= LONGEST_LINE else f"{text[:LONGEST_LINE]}…"


class Listed(NamedTuple):
    """Forms name it by its `key`. Its `label` tells it from its copies. One that cannot be read has no `summary`."""

    key: str
    location: str
    name: str
    label: str
    changed: datetime
    summary: Summary | None = None
    # Its last good backup.
    backup: Backup | None = None
    # Why it cannot be read, or the damage that its last backup met.
    fault: str = ""
    can_be_rescued: bool = False
    # Why its last backup failed, if not for damage.
    failure: str = ""
    # Which session no backup holds, as when it was played on another computer.
    lack: str = ""
    away: bool = False

    @property
    def path(self) -> Path:
        """Of one that is a file."""
        return Path(self.location)

    @property
    def id(self) -> str:
        return self.summary.id if self.summary else ""

    @property
    def seal(self) -> str:
        return self.summary.seal if self.summary else ""

    @property
    def trouble(self) -> str:
        return self.fault or self.failure or self.lack

    def noting(self, failure: str, damaged: bool) -> "Listed":
        """With how its last backup went."""
        if damaged:
            fault = f"It is damaged, so its backups have stopped. {failure}"
            return self._replace(fault=fault, can_be_rescued=True)
        return self._replace(failure=failure and f"The last backup failed. {failure}")

    def is_copy_of(self, other: "Listed") -> bool:
        """A rescue has an id of its own, and a damaged file has none, so the name counts too."""
        return self.key != other.key and (self.name == other.name or "" != self.id == other.id)
