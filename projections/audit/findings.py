"""A finding, and the base of whatever looks for one."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from ledger.entry import Entry
from ledger.log.working_state import WorkingState
from projections.view import View

MOST_OF_A_KIND = 1000


class Finding(NamedTuple):
    """`who` holds the ids of those whom it concerns. One that concerns nobody concerns everyone."""

    kind: str
    entries: tuple[int, ...]
    who: Collection[str]
    text: str


class Detector:
    """It is given entries as the reader may see them, so a finding cannot tell players a secret.

    Whatever it remembers must not grow with the length of the campaign.
    """

    def __init__(self, view: View, working: WorkingState) -> None:
        self.view = view
        self._bench = working

    @property
    def state(self) -> Any:
        """The unredacted state just after the entry."""
        return self._bench.state

    def standing(self, entry: Entry) -> Iterable[Finding]:
        return ()

    def struck(self, entry: Entry) -> None:
        """An entry that does not stand, at its own place in the log."""

    def amendment(self, entry: Entry) -> None:
        """An undo, redo or revert."""


class Findings:
    """Keeps the latest of each kind and counts the rest."""

    def __init__(self, who: str | None) -> None:
        self.who = who
        self.omitted: Counter[str] = Counter()
        self._kept: dict[str, list[Finding]] = {}

    def add(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            if self.who and finding.who and self.who not in finding.who:
                continue
            kept = self._kept.setdefault(finding.kind, [])
            kept.append(finding)
            if len(kept) > MOST_OF_A_KIND:
                del kept[0]
                self.omitted[finding.kind] += 1

    def withdraw(self, kind: str, entry: int, who: str) -> None:
        """The matter has been put right for one character."""
        kept = (
            it._replace(who=[other for other in it.who if other != who]) if entry in it.entries else it
            for it in self._kept.get(kind, ())
        )
        self._kept[kind] = [it for it in kept if it.who and (not self.who or self.who in it.who)]

    def in_order(self) -> list[Finding]:
        return sorted((it for kept in self._kept.values() for it in kept), key=lambda it: it.entries[-1])
