"""The state at the end of the log. As it advances, it saves snapshots and extends the index."""

from ledger import progress
from ledger.common.characters import CharacterRetired
from ledger.entry import Entry
from ledger.errors import StoreError
from ledger.log import index
from ledger.log.entries import Log
from ledger.log.fold import Position, fold, nearest_snapshot, starting_point, to_snapshot
from ledger.log.snapshots import archive_size, newly_retired, pack
from ledger.log.working_state import WorkingState

# Entries between snapshots. A very large state is saved less often, so that the work stays linear.
INTERVAL = 128
BYTES_PER_ENTRY = 400
# An archive is copied from snapshot to snapshot unread, so it costs only room.
ARCHIVE_BYTES_PER_ENTRY = 1000
# A few entries can retire thousands, so this many bring the next snapshot forward.
MOST_UNARCHIVED = 128


class Head:
    """The number and hash of the last entry that this process has read, and the state after it."""

    number: int
    hash: str
    working: WorkingState

    def __init__(self, log: Log) -> None:
        self.log = log
        self.forget()

    @property
    def position(self) -> Position:
        return Position(self.number, self.hash, self.working.state)

    def forget(self) -> None:
        """Drop the state, so that the next `catch_up` loads it from the store."""
        self._campaign_id = ""
        self._move(Position(0, "", self.log.system.state_type()))
        self._unsaved = 0
        self._interval = INTERVAL

    def rewind(self) -> None:
        """Take back the events of a decision that was not stored."""
        try:
            self.working.rewind()
        except BaseException:
            self.forget()
            raise

    def campaign_id(self) -> str:
        """The id that the first entry gave the campaign."""
        self._campaign_id = self._campaign_id or self.log.entry(1).campaign
        return self._campaign_id

    def catch_up(self, upto: int | None = None) -> None:
        """Take in whatever any process has stored."""
        last = self.log.store.last() if upto is None else upto
        if self.number and (last < self.number or self.log.hash_at(self.number) != self.hash):
            self.forget()  # The file was replaced, perhaps by a backup.
        if last == self.number:
            return
        if not self.number:
            self.log.check_system()
        try:
            self._advance(last)
        except BaseException:
            self.forget()
            raise

    def follow(self, entry: Entry) -> None:
        """Take in an entry that this process has just decided and stored."""
        if entry.amends:
            self.catch_up(entry.number)
            return
        self.working.keep(entry.events)
        self.number, self.hash = entry.number, entry.hash
        self._unsaved += 1
        self._save_if_due(any(isinstance(event, CharacterRetired) for event in entry.events))

    def _move(self, position: Position) -> None:
        self.number, self.hash = position.number, position.hash
        self.working = WorkingState(self.log.system, position.state)

    def _advance(self, last: int) -> None:
        if not self.number or last - self.number > self._interval:
            # Starting no later than the index lets a lost index be rebuilt on the way.
            self._move(nearest_snapshot(self.log, min(last, index.reach(self.log))))
            self._unsaved = 0
        first, saving = self.number, True
        while self.number < last:
            target = min(last, self.number + self._interval) if saving else last
            start, verdicts = starting_point(self.log, self.position, target)
            self._unsaved = (self._unsaved if start.number == self.number else 0) + target - start.number
            self._move(fold(self.log, start, target, verdicts))
            saving = saving and self._save_if_due()
            progress.report("Building caches", self.number - first, last - first)

    def _save_if_due(self, may_have_retired: bool = True) -> bool:
        """False if the caches cannot be written, which never fails a command."""
        state = self.working.state
        self._interval = max(self._interval, archive_size(state) // ARCHIVE_BYTES_PER_ENTRY)
        crowded = may_have_retired and newly_retired(state) >= MOST_UNARCHIVED
        if self._unsaved < self._interval and not crowded:
            return True
        packed = pack(state)
        self.working.checkpoint()
        self._interval = max(
            INTERVAL, len(packed.live) // BYTES_PER_ENTRY, archive_size(state) // ARCHIVE_BYTES_PER_ENTRY
        )
        if self._unsaved < self._interval and not crowded:
            return True
        self._unsaved = 0
        try:
            reach = index.reach(self.log)
            if self.number - reach > 100 * self._interval:
                return False  # The index was cleared meanwhile; the next load rebuilds it in steps.
            rows = index.rows_for(self.log, reach, self.number)
            self.log.store.save_caches(
                [to_snapshot(self.position, packed.text)], rows, (index.REACH, reach) if reach else None
            )
        except StoreError:
            return False
        return True
