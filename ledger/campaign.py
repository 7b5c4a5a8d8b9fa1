"""The way in: open a campaign, execute commands, look at its history."""

import datetime
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, NamedTuple, Self

from ledger.command import Command
from ledger.common.amendments import Amendment
from ledger.common.founding import Init
from ledger.common.remarks import Remarks
from ledger.entry import LARGEST_ENTRY, Entry
from ledger.errors import Conflict, Malformed, Refusal, Unavailable
from ledger.event import Event
from ledger.log.append import append_once, retries
from ledger.log.entries import Log
from ledger.log.fold import evolve
from ledger.log.head import Head
from ledger.log.history import History
from ledger.log.working_state import copy_of
from ledger.model.changes import Change, ChangeTracker
from ledger.model.dice import ENTERED, Ask, Dice, Die, TableDice
from ledger.model.state import Session, State
from ledger.names import nearest
from ledger.store import Location, check_vacant, create_store, open_store
from ledger.store.base import OVERTAKEN, Store
from ledger.store.staging import StagedStore
from ledger.system import System, load_system


class Receipt(NamedTuple):
    """The answer to a command. `state` is the live state, so it holds only until the next command."""

    entry: Entry
    changes: tuple[Change, ...]
    state: State
    quotes: Sequence[dict[str, Any]] = ()
    dry_run: bool = False
    repeated: bool = False


class Campaign:
    """Any number of processes may write to one campaign. One object serves one thread at a time."""

    def __init__(self, store: Store, system: System[Any] | None = None) -> None:
        self.store = store
        self.log = Log(store, system)
        self.system = self.log.system
        self._head = Head(self.log)
        self._id = ""

    @classmethod
    def open(cls, location: Location) -> Self:
        store = open_store(location)
        try:
            return cls(store)
        except BaseException:
            store.close()
            raise

    @classmethod
    def create(cls, location: Location, init: Init) -> Self:
        with cls.founding(location, init.system) as draft:
            draft.execute(init)
        return cls.open(location)

    @classmethod
    @contextmanager
    def founding(cls, location: Location, system: str) -> Iterator[Self]:
        """An empty campaign, to be begun with `Init`. It appears at `location` if the block ends well."""
        check_vacant(location)
        with closing(StagedStore(None)) as store:
            yield cls(store, load_system(system))
            if store.last():
                create_store(location, store.commit)

    @contextmanager
    def staged(self) -> Iterator[Self]:
        """A draft of this campaign. Its entries are stored together if the block ends well, or not at all."""
        with self.store.connected():
            self._head.catch_up()
            with closing(StagedStore(self.store, self._head.number)) as store:
                draft = type(self)(store, self.system)
                yield draft
                if not append_once(
                    self.log, lambda: store.commit(self.store), store.last(), draft._head.hash
                ):
                    raise Conflict(OVERTAKEN)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    def command(self, verb: str, **fields: object) -> Command:
        """A command of this campaign's system, from its verb and the values of its fields."""
        if verb not in self.system.commands:
            raise Malformed(f'There is no verb "{verb}" that writes.{nearest(verb, self.system.commands)}')
        return self.system.commands[verb].of(fields)

    def history(self, as_of: int | str | None = None) -> History:
        """The campaign as it is now, or as it was at a point."""
        with self.store.connected():
            self._head.catch_up()
            now = History(self.log, self._head.number, copy_of(self._head.working.state))
            return now if as_of is None else now.at(as_of)

    def execute(
        self,
        command: Command,
        *,
        dice: Sequence[int] | Dice = (),
        ask: Ask | None = None,
        dry_run: bool = False,
        provided: Callable[[History], object] | None = None,
        **remarks: Any,
    ) -> Receipt:
        """Decide a command and store its entry, or raise a `LedgerError` and store nothing.

        `dice` are faces from real dice, and `ask` is called for more under `dice=ask`.
        `provided` sees the history that the command is about to be decided on, and may refuse.
        The remarks are `note`, `by`, `secret` and `key`, which makes a repeat harmless.
        """
        noted = Remarks.of(remarks)
        supply = dice if isinstance(dice, Dice) else TableDice(dice, ask, dry_run)
        planned: tuple[Event, ...] | None = None
        with self.store.connected(), self._head.guarded():
            for _ in retries():
                self._head.catch_up()
                past = History(self.log, self._head.number, self._head.working.state)
                if noted.key and (first := next(past.entries(tag=f"key:{noted.key}", struck=True), None)):
                    return self._repeat(first, command, supply, noted)
                if provided:
                    provided(past)
                receipt = self._decide(past, command, supply, noted)
                if dry_run:
                    if not receipt.entry.amends:
                        self._head.working.rewind()
                    return receipt._replace(dry_run=True)
                if (
                    receipt.entry.amends
                    and (planned := planned or receipt.entry.events) != receipt.entry.events
                ):
                    raise Refusal(
                        f"Someone else wrote meanwhile. Look at `log` before you {command.verb} again."
                    )
                if self._store(receipt.entry):
                    return self._taken_in(receipt)
        raise Unavailable(f"Other writers kept {self.store.label} busy. Nothing was stored: try again.")

    def _store(self, entry: Entry) -> bool:
        """False if another writer was first."""
        try:
            stored = append_once(self.log, lambda: self.log.append(entry), entry.number, entry.hash)
        except BaseException:
            self._head.forget()
            raise
        if not (stored or entry.amends):
            self._head.working.rewind()
        return stored

    def _decide(self, past: History, command: Command, dice: Dice, noted: Remarks) -> Receipt:
        if self.system.commands.get(command.verb) is not type(command):
            raise Refusal(
                f"A {self.system.name} campaign does not take this `{command.verb}`. Use its own verb."
            )
        if isinstance(command, Init) != (past.number == 0):
            raise Refusal("`init` begins a campaign, and comes only once, before anything else.")
        now = datetime.datetime.now().astimezone()
        command = command.resolved(past, noted.day or now.date().isoformat())
        noted.check_batch(past)
        if command.continues_a_secret(past):
            noted = noted.model_copy(update={"secret": True})
        state = past.state
        before = state.session if state.open_session is not None else None
        if isinstance(command, Amendment):
            events: Sequence[Event] = command.plan(past)
            dice.finish(0)
            entry = self._entry(command, events, (), noted, now, before)
            return Receipt(entry, (), state)
        if isinstance(dice, TableDice):
            dice.real_only = state.rules.get("dice") == "ask"
        decision = self._head.working.decide(command, past.number + 1, dice, noted.note)
        try:
            session = state.session if state.open_session is not None else before
            entry = self._entry(command, decision.events, decision.dice, noted, now, session)
        except BaseException:
            self._head.working.rewind()
            raise
        return Receipt(entry, decision.tracker.changes(), state, decision.quotes)

    def _entry(
        self,
        command: Command,
        events: Sequence[Event],
        dice: Sequence[Die],
        noted: Remarks,
        now: datetime.datetime,
        session: Session | None,
    ) -> Entry:
        head = self._head
        if not self._id:
            self._id = self.log.entry(1).campaign if head.number else os.urandom(16).hex()
        roster = head.working.state.roster
        involved = [*command.mentions(), *(who for event in events for who in event.involves())]
        names = {who: roster[who].name for who in involved}
        # Without a salt, the hash would confirm a guess at what the entry hides.
        hides = noted.secret or any(roster[who].npc for who in names) or any(it.secret for it in events)
        entry = Entry(
            campaign=self._id,
            number=head.number + 1,
            time=now.isoformat(timespec="seconds"),
            day=session.date if session else noted.day or now.date().isoformat(),
            command={"verb": command.verb, **command.model_dump(mode="json", exclude_defaults=True)},
            events=tuple(events),
            prev=head.hash,
            dice=tuple(dice),
            names=names,
            session=session.number if session else None,
            by=noted.by,
            note=noted.note,
            key=noted.key,
            batch=noted.batch,
            origin=noted.origin,
            secret=noted.secret,
            salt=os.urandom(12).hex() if hides or not head.number else "",
        ).sealed()
        if len(entry.raw) > LARGEST_ENTRY:
            raise Refusal(
                f"One entry can hold at most {LARGEST_ENTRY // 1_000_000} MB. Split the command up."
            )
        return entry

    def _taken_in(self, receipt: Receipt) -> Receipt:
        if not receipt.entry.amends:
            self._head.follow(receipt.entry)
            return receipt
        tracker = ChangeTracker(self.system, receipt.state, receipt.state.roster)
        self._head.follow(receipt.entry)
        state = self._head.working.state
        return Receipt(receipt.entry, tracker.changes(state), state)

    def _repeat(self, first: Entry, command: Command, dice: Dice, noted: Remarks) -> Receipt:
        past = History(self.log, first.number - 1)
        given = list(dice.given) if isinstance(dice, TableDice) else []
        entered = [die.face for die in first.dice if die.source == ENTERED]
        try:
            command = command.resolved(past, first.day)
            secret = noted.secret or command.continues_a_secret(past)
            same = (command, secret) == (first.parsed_command(self.system), first.secret)
        except Refusal:
            same = False
        if not (same and given == entered[: len(given)]):
            raise Refusal(
                f'The key "{noted.key}" belongs to entry {first.number}, which is a different command.\n'
                "Give this one another --id."
            )
        tracker = ChangeTracker(self.system, past.state, past.state.roster if first.amends else ())
        evolve(self.system, past.state, first, tracker)
        state = History(self.log, first.number).state if first.amends else past.state
        return Receipt(first, tracker.changes(state), state, repeated=True)
