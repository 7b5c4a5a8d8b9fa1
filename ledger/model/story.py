"""The state's memory of the story: open threads, drafts, and each hero's running totals."""

from dataclasses import dataclass

from msgspec import Struct

# The number of sessions over which a hero's pace is measured.
RECENT = 5
# These fill or empty an account without anyone having earned or lost it.
_UNEARNED = ("opening", "starting", "edit")


class Thread(Struct):
    """An open thread. `due` is a time on the game clock."""

    title: str
    promise: tuple[str, ...] = ()
    due: int | None = None


@dataclass(frozen=True)
class Draft:
    """What the rules propose, until the Judge records it with `verb` or dismisses it.

    It waits for each of its `subjects`, such as the foes of a victory, and for each of its `heroes`.
    A subject and the `entry` that drafted it are its identity.
    """

    entry: int
    verb: str
    subjects: tuple[str, ...]
    heroes: tuple[str, ...]
    session: int | None = None


class Goal(Struct):
    """A trait to raise to the number `to`, or else anything at a fixed `price`. `entry` set it."""

    entry: int
    what: str
    to: int | None = None
    price: int = 0


class Career(Struct):
    """A hero's totals, by account, so that no report has to add up the log."""

    sessions: int = 0
    # Gains less losses.
    earned: dict[str, int] = {}
    spent: dict[str, int] = {}
    # What was earned in each of the latest sessions attended, or after it and before the next.
    recent: dict[int, dict[str, int]] = {}
    goal: Goal | None = None
    # The highest session that is known only from an old log. Each such session counts as attended.
    imported: int = -1
    # What went in secret, and so may have been spent or lost. Only the players' state has any.
    unexplained: dict[str, int] = {}
    # The earnings that have lapsed and that no correction came off, and those that outlast this session's end.
    lapsed: int = 0
    spared: int = 0

    def attend(self, session: int) -> None:
        if session not in self.recent:
            self.sessions += 1
            self.recent[session] = {}
            # One more than is needed, because `miss` may take this one back.
            if len(self.recent) > RECENT + 1:
                del self.recent[next(iter(self.recent))]

    def miss(self, session: int) -> None:
        if self.recent.pop(session, None) is not None:
            self.sessions -= 1

    def amend(self, session: int, present: bool) -> None:
        """Count a session, or take it back, however long ago it was."""
        # A row of an old log may have counted it already.
        self.sessions += int(session not in self.recent) if present else -1
        recent = {session: {}, **self.recent}
        if not present:
            del recent[session]
        self.recent = dict(sorted(recent.items())[-RECENT - 1 :])

    def post(self, account: str, change: int, outside: str, session: int | None) -> None:
        """Count a transfer from or to the world outside. `session` is the one that it adds to the pace of."""
        side, _, cause = outside.partition(":")
        if side == "sinks":
            self.spent[account] = self.spent.get(account, 0) - change
        elif cause == "lapse":
            self.lapsed -= change
        elif cause not in _UNEARNED:
            self.earned[account] = self.earned.get(account, 0) + change
            if session is not None and session in self.recent:
                self.recent[session][account] = self.recent[session].get(account, 0) + change

    def pace(self, account: str) -> float:
        """What the hero has earned in an average recent session."""
        latest = list(self.recent)[-RECENT:]
        return sum(self.recent[session].get(account, 0) for session in latest) / len(latest) if latest else 0
