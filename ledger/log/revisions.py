"""Finding the later entries that strike, restore or correct an entry."""

from functools import cached_property

from ledger.log.entries import Log
from ledger.log.read_models.finding import BLOCK, REVISIONS, Revision
from ledger.log.read_models.reading import Reading


class Revisions:
    """Those among the entries up to `upto`."""

    def __init__(self, log: Log, upto: int) -> None:
        self.log = log
        self.upto = upto
        self._by_block: dict[int, list[tuple[int, Revision]]] = {}

    def of(self, number: int) -> list[tuple[int, Revision]]:
        """Each with the number of its own entry, in the order of the log, whether or not they stand themselves."""
        if number >= self.upto:
            return []
        if (block := number // BLOCK) not in self._by_block:
            self._by_block[block] = list(self._reading.rows(str(block), block * BLOCK))
        near = self._by_block[block]
        return near and [(by, revision) for by, revision in near if revision.first <= number <= revision.last]

    def struck_by(self, number: int) -> int | None:
        """The entry that last struck it, unless it has been restored since."""
        verdicts = [(by, revision.stands) for by, revision in self.of(number) if revision.stands is not None]
        return verdicts[-1][0] if verdicts and not verdicts[-1][1] else None

    @cached_property
    def _reading(self) -> Reading[Revision]:
        return Reading(self.log, REVISIONS, self.upto)
