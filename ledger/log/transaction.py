"""One attempt at making a command the next entry."""

import datetime
import os
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from ledger.command import Command
from ledger.common.amending.amendments import Amendment
from ledger.common.amending.strikes import standing
from ledger.common.founding import Init
from ledger.common.remarks import Remarks
from ledger.entry import LARGEST_ENTRY, Entry
from ledger.errors import Refusal
from ledger.event import Event
from ledger.log.append import append_once
from ledger.log.head import Head
from ledger.log.history import History
from ledger.model.changes import Change, ChangeTracker
from ledger.model.dice import Dice, Die, TableDice
from ledger.model.state import Session, State


class Receipt(NamedTuple):
    """The answer to a command. `state` is the live state, so it holds only until the next command."""

    entry: Entry
    changes: tuple[Change, ...]
    state: State
    quotes: Sequence[dict[str, Any]] = ()
    dry_run: bool = False
    repeated: bool = False


def affected_by(past: History, amendment: Entry) -> list[str]:
    """Whose numbers a strike may change: everyone in play, and the retired whom its entries name."""
    struck = past.log.numbered(sorted(standing([amendment])))
    named = (who for entry in (amendment, *struck) for who in entry.names)
    return list(dict.fromkeys([*past.state.current(), *named]))


class Transaction:
    """Deciding changes the head's state in place. Leaving the block rolls back whatever was not committed."""

    def __init__(self, head: Head) -> None:
        head.catch_up()
        self.head = head
        self.system = head.log.system
        self.past = History(head.log, head.number, head.working.state)
        # Whether the state holds events that the log lacks.
        self._uncommitted = False
        # Whether a write has begun whose outcome the head does not reflect yet.
        self._in_doubt = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        # An interrupt can fall between any two steps, so after one the flags cannot be trusted.
        if self._in_doubt or isinstance(error, KeyboardInterrupt):
            self.head.forget()
        elif self._uncommitted:
            self.head.rewind()

    def decide(self, command: Command, dice: Dice, remarks: Remarks) -> Receipt:
        """Apply every rule and build the entry, without storing it."""
        past, state = self.past, self.past.state
        self._check_allowed(command)
        now = datetime.datetime.now().astimezone()
        given, command = command, command.resolved(past, remarks.day or now.date().isoformat())
        given.try_out(past, command, remarks.note)
        remarks.check_batch(past)
        if command.continues_a_secret(past):
            remarks = remarks.model_copy(update={"secret": True})
        session = _open_session(state)
        if isinstance(command, Amendment):
            events = command.plan(past)
            dice.finish(0)
            return Receipt(self._entry(command, events, (), remarks, now, session), (), state)
        if isinstance(dice, TableDice):
            dice.real_only = state.rules.get("dice") == "ask"
        decision = self.head.working.decide(command, past.number + 1, dice, remarks.note)
        self._uncommitted = True
        # The entries that start and end a session both belong to it.
        session = _open_session(state) or session
        entry = self._entry(command, decision.events, decision.dice, remarks, now, session)
        return Receipt(entry, decision.tracker.changes(), state, decision.quotes)

    def commit(self, receipt: Receipt) -> Receipt | None:
        """Store what `decide` gave, and move the head past it. None if another writer was first."""
        log, entry = self.head.log, receipt.entry
        self._in_doubt = True
        if not append_once(log, lambda: log.append(entry), entry.number, entry.hash):
            self._in_doubt = False
            return None
        if entry.amends:
            # What a strike changes is known only once the state has been folded again.
            tracker = ChangeTracker(self.system, receipt.state, affected_by(self.past, entry))
            self.head.follow(entry)
            state = self.head.working.state
            receipt = Receipt(entry, tracker.changes(state), state)
        else:
            self.head.follow(entry)
        self._uncommitted = self._in_doubt = False
        return receipt

    def _check_allowed(self, command: Command) -> None:
        if self.system.commands.get(command.verb) is not type(command):
            raise Refusal(
                f'A {self.system.name} campaign does not take this "{command.verb}".', "Use its own verb."
            )
        if isinstance(command, Init) != (self.past.number == 0):
            raise Refusal("A campaign is begun only once, before anything else.")
        command.check_texts()

    def _entry(
        self,
        command: Command,
        events: Sequence[Event],
        dice: Sequence[Die],
        remarks: Remarks,
        now: datetime.datetime,
        session: Session | None,
    ) -> Entry:
        head = self.head
        roster = head.working.state.roster
        involved = [*command.mentions(), *(who for event in events for who in event.involves())]
        names = {who: roster[who].name for who in involved}
        # Without a salt, the hash would confirm a guess at what the entry hides.
        hides = (
            remarks.secret
            or any(roster[who].npc for who in names)
            or any(it.secret or it.private_to() for it in events)
        )
        filed_under, day = remarks.filing(head.working.state, session, now.date().isoformat())
        entry = Entry(
            campaign=head.campaign_id() if head.number else os.urandom(16).hex(),
            number=head.number + 1,
            time=now.isoformat(timespec="seconds"),
            day=day,
            command=command.stored(),
            events=tuple(events),
            prev=head.hash,
            dice=tuple(dice),
            names=names,
            session=filed_under,
            by=remarks.by,
            note=remarks.note,
            key=remarks.key,
            batch=remarks.batch,
            origin=remarks.origin,
            secret=remarks.secret,
            salt=os.urandom(12).hex() if hides or not head.number else "",
        ).sealed()
        if len(entry.raw) > LARGEST_ENTRY:
            raise Refusal(
                f"One entry can hold at most {LARGEST_ENTRY // 1_000_000} MB.", "Split the command up."
            )
        return entry


def _open_session(state: State) -> Session | None:
    return state.session if state.open_session is not None else None
