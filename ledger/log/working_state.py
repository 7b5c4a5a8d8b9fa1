"""A state on which commands can be tried and taken back."""

import pickle
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ledger.command import Command
from ledger.common.lists import with_lists_split
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.event import Event
from ledger.model.decision import Decision, Occasion
from ledger.model.dice import Dice, RecordedDice, Unrolled
from ledger.model.state import State
from ledger.system import System


def copy_of(state: State) -> State:
    # Pickles never leave this process; it is several times faster than deepcopy.
    copy: State = pickle.loads(pickle.dumps(state))
    return copy


def decide(
    system: System[Any], state: State, command: Command, occasion: Occasion, dice: Dice, tracking: bool = True
) -> Decision[Any]:
    """Runs a resolved command's rule. It changes `state`, even if it then refuses."""
    if any(who not in state.roster for who in command.mentions()):
        raise Refusal("It names someone who would not be in the campaign.")
    for who in command.needs_stats_of():
        state.check_has_stats(who)
    decision = Decision(system, state, occasion, dice)
    decision.tracking = tracking
    # A dry run ends at the first die that it was not given.
    with suppress(Unrolled):
        system.decide(decision, with_lists_split(command, state))
        dice.finish(len(decision.dice))
    return decision


class WorkingState:
    """Copying the state for each command would be slow, so it keeps one copy and the events since."""

    def __init__(self, system: System[Any], state: State) -> None:
        self.system = system
        self.state = state
        self._saved = b""
        self._since: list[Event] = []

    def decide(
        self, command: Command, occasion: Occasion, dice: Dice, tracking: bool = True
    ) -> Decision[Any]:
        """Leaves the events applied: follow it with `keep` or `rewind`."""
        if not self._saved:
            self._saved = pickle.dumps(self.state)
        try:
            return decide(self.system, self.state, command, occasion, dice, tracking)
        except BaseException:
            self.rewind()
            raise

    def keep(self, events: Sequence[Event]) -> None:
        """Accept events that are already applied, so that `rewind` does not lose them."""
        if self._saved:
            self._since.extend(events)
        if len(self._since) > 256 and len(self._since) > len(self._saved) // 100:
            self.checkpoint()

    def checkpoint(self) -> None:
        """Have the next decision take a fresh copy of the state."""
        self._saved, self._since = b"", []

    def rewind(self) -> None:
        """Take back the last decision. `state` becomes a new object."""
        self.state = pickle.loads(self._saved)
        for event in self._since:
            self.state.absorb(event)
        self.state.rules = self.system.settings.completed(self.state.rules)

    def follow(self, entry: Entry) -> None:
        """Apply a stored entry and keep it."""
        for event in entry.events:
            self.state.absorb(event)
        self.keep(entry.events)

    def redecide(self, entry: Entry) -> tuple[Event, ...] | Refusal:
        """What today's rules make of a stored command and its dice. The state follows the stored events."""
        outcome: tuple[Event, ...] | Refusal
        try:
            command = entry.parsed_command(self.system)
            occasion = Occasion(entry.number, entry.note, entry.session, entry.release, entry.audience)
            outcome = tuple(self.decide(command, occasion, RecordedDice(entry.dice), tracking=False).events)
        except Refusal as refusal:
            outcome = refusal
        if outcome == entry.events:
            self.keep(entry.events)
            return entry.events
        if not isinstance(outcome, Refusal):
            self.rewind()
        self.follow(entry)
        return outcome
