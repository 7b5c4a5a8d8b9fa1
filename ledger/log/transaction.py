"""One attempt at making a command the next entry."""

import datetime
import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

from ledger.command import Command
from ledger.common.amending.strikes import standing
from ledger.common.remarks import Remarks
from ledger.entry import AMENDING, LARGEST_ENTRY, Entry
from ledger.errors import Refusal
from ledger.log.append import append_once
from ledger.log.head import Head
from ledger.log.history import History
from ledger.model.changes import Change, ChangeTracker
from ledger.model.decision import Decision, Occasion
from ledger.model.dice import Dice, TableDice
from ledger.model.state import Session, State
from ledger.release import RELEASE

if TYPE_CHECKING:
    from ledger.common.amending.amendments import Amendment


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


def propose(
    past: History,
    command: Command,
    dice: Dice,
    remarks: Remarks,
    number: int,
    decide: Callable[[Command, Occasion, Dice], Decision[Any]],
) -> Receipt:
    """All that lies between a command and its unsealed entry, for a write and a rehearsal alike.

    `decide` runs the rule on `past.state`, which it changes.
    """
    state, now = past.state, datetime.datetime.now().astimezone()
    _check_allowed(past, command)
    given = command
    command, audience = remarks.resolve(given, past, remarks.day or now.date().isoformat())
    given.try_out(past, command, remarks.note)
    remarks.check_batch(past)
    session = _open_session(state)
    occasion = Occasion(
        number, remarks.note, remarks.session_number(session), remarks.under or RELEASE, audience
    )
    if command.verb in AMENDING:
        decision = Decision(past.system, state, occasion, dice)
        decision.events += cast("Amendment", command).plan(past)
        dice.finish(0)
    else:
        if isinstance(dice, TableDice):
            dice.real_only = state.rules.get("dice") == "ask"
        decision = decide(command, occasion, dice)
    # The entries that start and end a session both belong to it.
    filed_under, day = remarks.filing(state, _open_session(state) or session, now.date().isoformat())
    involved = [*command.mentions(), *(who for event in decision.events for who in event.involves())]
    entry = Entry(
        campaign="",
        number=number,
        time=now.isoformat(timespec="seconds"),
        day=day,
        command=command.stored(),
        events=tuple(decision.events),
        dice=tuple(decision.dice),
        names={who: state.roster[who].name for who in involved},
        session=filed_under,
        by=remarks.by,
        note=remarks.note,
        key=remarks.key,
        batch=remarks.batch,
        origin=remarks.origin,
        secret=audience.secret,
        whisper=audience.heroes,
        release=occasion.release,
    )
    return Receipt(entry, decision.tracker.changes(), state, decision.quotes)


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
        receipt = propose(self.past, command, dice, remarks, self.head.number + 1, self._run_rule)
        return receipt._replace(entry=self._sealed(receipt.entry))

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

    def _run_rule(self, command: Command, occasion: Occasion, dice: Dice) -> Decision[Any]:
        decision = self.head.working.decide(command, occasion, dice)
        self._uncommitted = True
        return decision

    def _sealed(self, entry: Entry) -> Entry:
        head = self.head
        # Without a salt, the hash would confirm a guess at what the entry hides.
        hides = (
            entry.audience.secret
            or any(head.working.state.roster[who].npc for who in entry.names)
            or any(event.may_hide() for event in entry.events)
        )
        entry = entry._replace(
            campaign=head.campaign_id() if head.number else os.urandom(16).hex(),
            prev=head.hash,
            salt=os.urandom(12).hex() if hides or not head.number else "",
        ).sealed()
        if len(entry.raw) > LARGEST_ENTRY:
            raise Refusal(
                f"One entry can hold at most {LARGEST_ENTRY // 1_000_000} MB.", "Split the command up."
            )
        return entry


def _check_allowed(past: History, command: Command) -> None:
    if past.system.commands.get(command.verb) is not type(command):
        raise Refusal(
            f'A {past.system.name} campaign does not take this "{command.verb}".', "Use its own verb."
        )
    if (command.verb == "init") != (past.number == 0):
        raise Refusal("A campaign is begun only once, before anything else.")
    command.check_texts()


def _open_session(state: State) -> Session | None:
    return state.session if state.open_session is not None else None
