"""The findings that an audit collects."""

from collections import Counter

from projections.lens import Finding

MOST_OF_A_KIND = 1000


class Findings:
    """Keeps the latest of each kind and counts the rest."""

    def __init__(self, who: str | None) -> None:
        self.who = who
        self.omitted: Counter[str] = Counter()
        self._kept: dict[str, list[Finding]] = {}

    def add(self, finding: Finding) -> None:
        if self.who and finding.who and self.who not in finding.who:
            return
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
