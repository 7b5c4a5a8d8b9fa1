"""The state at the end of the log. As it advances, it saves snapshots and fills the read models."""

from ledger import progress
from ledger.entry import Entry
from ledger.errors import StoreError
from ledger.log.entries import Log
from ledger.log.fold import Position, fold, nearest_snapshot, starting_point, to_snapshot
from ledger.log.read_models.segments import checkpoint
from ledger.log.snapshots import archive_size, newly_retired, pack
from ledger.log.working_state import WorkingState

# Entries between snapshots. A very large state is saved less often, so that the work stays linear.
INTERVAL = 128
BYTES_PER_ENTRY = 400
# An archive is copied from snapshot to snapshot unread, so it costs only room.
ARCHIVE_BYTES_PER_ENTRY = 1000
# A few entries can retire thousands, so this many bring the next snapshot forward.
MOST_UNARCHIVED = 128
# Caches that lag by more than this many intervals count as missing.
MOST_BEHIND = 8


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
        """Take in whatever any process has stored. Looking must not change a file, so only missing caches are saved."""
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
            self.save_if_due()
            return
        self.working.keep(entry.events)
        self.number, self.hash = entry.number, entry.hash
        self._unsaved += 1
        self.save_if_due(any(event.kind == "character_retired" for event in entry.events))

    def _move(self, position: Position) -> None:
        self.number, self.hash = position.number, position.hash
        self.working = WorkingState(self.log.system, position.state)

    def _advance(self, last: int) -> None:
        if not self.number or last - self.number > self._interval:
            # Starting no later than the read models lets lost ones be made again on the way.
            self._start_near(min(last, checkpoint(self.log)))
            missing = not self.number or last - self.number > MOST_BEHIND * self._interval
            if missing and not self._build_caches(last):
                self._start_near(last)
        self._fold_to(last)

    def _start_near(self, upto: int) -> None:
        self._move(nearest_snapshot(self.log, upto))
        self._unsaved = 0

    def _fold_to(self, target: int) -> None:
        start, verdicts = starting_point(self.log, self.position, target)
        self._unsaved = (self._unsaved if start.number == self.number else 0) + target - start.number
        self._move(fold(self.log, start, target, verdicts))

    def _build_caches(self, last: int) -> bool:
        first = self.number
        while self.number < last:
            self._fold_to(min(last, self.number + self._interval))
            if not self.save_if_due():
                return False
            progress.report("Building caches", self.number - first, last - first)
        return True

    def save_if_due(self, may_have_retired: bool = True) -> bool:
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
        from ledger.log.read_models.filling import advance_to  # Few commands get this far.

        try:
            since = checkpoint(self.log)
            if self.number - since > 100 * self._interval:
                return False  # They were cleared meanwhile; the next load makes them again in steps.
            advance = advance_to(self.log, since, self.number) if since < self.number else None
            self.log.store.save_caches([to_snapshot(self.position, packed.text)], advance)
        except StoreError:
            return False
        return True
