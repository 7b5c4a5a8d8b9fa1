"""Appending the entries of one merge to the draft."""

from ledger.campaign import Campaign
from ledger.command import Command
from ledger.common.lists import with_items_whole
from ledger.common.remarks import NO_SESSION, Remarks, remarks_of
from ledger.copies.filing import Filing
from ledger.copies.lineage import OWN, merged_origin
from ledger.copies.outcomes import check_same_rolls
from ledger.copies.renumbering import Renumbering
from ledger.entry import MERGED, Entry
from ledger.event import Event, left_waiting
from ledger.integrity.redecision import ReusedDice, not_carried_out
from ledger.log.head import Head
from ledger.log.history import History
from ledger.log.transaction import Transaction
from ledger.model.dice import RecordedDice
from ledger.model.facts import Fields


class Writer:
    def __init__(self, draft: Campaign, filing: Filing, here: Renumbering) -> None:
        self.head = Head(draft.log)
        self.filing = filing
        self.here = here

    @property
    def past(self) -> History:
        self.head.catch_up()
        return History(self.head.log, self.head.number, self.head.working.state)

    def command(self, fields: Fields) -> Command:
        past = self.past
        given = {name: value for name, value in fields.items() if name != "whisper"}
        return with_items_whole(past.command_from(given), past.state)

    def carry_out(self, old: Entry, command: Command) -> Entry:
        """Decides the other copy's entry again, with its dice."""
        remarks = Remarks.of(remarks_of(self.filing.filed(self.past, old)))
        if not left_waiting(old.events) and self._would_wait(old, command, remarks):
            command = command.unattended(self.past)
        with Transaction(self.head) as transaction:
            receipt = transaction.decide(command, RecordedDice(old.dice), remarks)
            new = receipt.entry._replace(time=old.time).sealed()
            check_same_rolls(old, new, self.here.id)
            transaction.commit(receipt._replace(entry=new))
        return new

    def _would_wait(self, old: Entry, command: Command, remarks: Remarks) -> bool:
        """Whether it leaves open here a roll that the other copy settled, and played on from."""
        if command.unattended(self.past) is command:
            return False
        with Transaction(self.head) as transaction:
            return bool(
                left_waiting(transaction.decide(command, ReusedDice(old.dice, 0), remarks).entry.events)
            )

    def keep(self, old: Entry, command: Command, event: Event) -> Entry:
        """Keeps the other copy's entry with only an event that says why it does nothing."""
        # With no events of its own it begins no session, and a later import or repeat must not take it for done.
        bare = old._replace(command=command.stored(), events=(), key="")
        filed = self.filing.filed(self.past, bare)._replace(origin=merged_origin(old).partition(" ")[0])
        new = not_carried_out(filed, command, self.past, event)
        self.head.log.append(new)
        return new

    def add(self, fields: Fields, note: str = "", secret: bool = False, identity: str = "") -> None:
        """An entry of the merge's own. Without an `identity` it stays in this copy, since each makes its own."""
        past, whisper = self.past, fields.get("whisper", ())
        session = past.state.open_session if fields["verb"] == "session end" else None
        given = {
            "note": note,
            "secret": secret and not whisper,
            "whisper": whisper,
            "batch": self.filing.batch,
            "origin": MERGED + (identity or f"{OWN}{past.number + 1}"),
            "in_session": NO_SESSION if session is None else str(session),
            "day": session is not None and self.filing.day_of(past, session),
        }
        remarks = Remarks.of({name: value for name, value in given.items() if value})
        command = self.command(fields)
        with Transaction(self.head) as transaction:
            transaction.commit(transaction.decide(command, RecordedDice(()), remarks))
