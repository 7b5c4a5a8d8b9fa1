"""What the other copy's undo, redo or revert is to strike or restore here."""

from ledger.common.amending.strikes import standing
from ledger.copies.likeness import alike
from ledger.copies.lineage import Branch
from ledger.copies.renumbering import MISSING, Renumbering
from ledger.entry import Entry
from ledger.log.history import History


class Amendments:
    def __init__(self, own: Branch, other: Branch, here: Renumbering) -> None:
        self.own, self.other, self.here = own, other, here
        # For each of the other's entries, the last entry there that struck or restored it and is here already.
        self._last_known = {
            target: entry.number
            for entry in other.entries()
            if entry.amends and other.counts(entry) and own.holds(entry)
            for target in standing([entry])
        }
        # What this copy has struck, and the other has kept.
        struck = (entry for entry in own.entries() if entry.amends and own.counts(entry))
        targets = sorted(number for number, stands in standing(struck).items() if not stands)
        self._struck_only_here = [
            entry
            for entry in own.history.log.numbered(targets)
            if other.holds(entry) and not other.struck(entry)
        ]

    def targets(self, old: Entry) -> dict[int, bool]:
        """By their numbers here, whether the entries are to stand."""
        verdicts = {}
        for number, stands in standing([old]).items():
            # Striking the line that says an entry is here already does not take back the entry.
            if old.merged_from or number not in self.other.matched:
                verdicts[number] = stands
            # What was counted once there goes or comes back in both its forms.
            lines = (
                line for line in self.other.matches[number] if line.number < old.number and not line.amends
            )
            verdicts |= {line.number: stands for line in lines}
        kept = {self.here.kept_in(number): stands for number, stands in verdicts.items()}
        kept.pop(MISSING, None)
        return kept

    def overruled(self, old: Entry) -> set[int]:
        """Where the other copy has since followed this one, doing it again would leave the two at odds."""
        later = (number for number in standing([old]) if self._last_known.get(number, 0) > old.number)
        return set(map(self.here.kept_in, later))

    def double_of(self, past: History, entry: Entry) -> Entry | None:
        """The entry's double, if a merge brought the two together and each copy has since struck another."""
        for struck in self._struck_only_here:
            apart = (entry.merged_from or struck.merged_from) and entry.batch != struck.batch
            if apart and not (entry.skipped or struck.skipped or entry.amends) and alike(past, entry, struck):
                self._struck_only_here.remove(struck)
                return struck
        return None
