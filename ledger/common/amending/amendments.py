"""Taking entries back: `undo`, `redo` and `revert`."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Annotated, Self

from pydantic import Field

from ledger.advice import TO_FILL, Advice, Suggestion, advise, suggest
from ledger.command import Command, Past
from ledger.common.amending.shares import shares_in
from ledger.common.amending.strikes import Amended, EntriesRestored, EntriesStruck, amendments_in, as_events
from ledger.entry import ACKNOWLEDGE, UNPLAYED, Entry
from ledger.errors import Refusal
from ledger.grammar import EntryNumber, Wording, arg, opt
from ledger.names import counted, created_in

STEPS = ("undo", "redo")
DISMISSALS = "kind:answers_dismissed"
# No more entries are struck along with one than a person would read through first.
MOST_DEPENDENTS = 20

# A run of entries, such as 12-40.
Span = Annotated[str, Field(pattern=r"^[0-9]{1,12}-[0-9]{1,12}$")]


class Amendment(Command):
    """A command that strikes or restores entries. Its events come from `plan`, which reads the log."""

    section = "Corrections"

    def plan(self, history: Past) -> list[Amended]:
        raise NotImplementedError


def _taking_back(entry: Entry, first: int) -> list[Amended]:
    """Striking a `revert` also takes back what it did."""
    return [
        EntriesStruck(first=first, last=entry.number),
        *(event.inverse() for event in amendments_in(entry)),
    ]


def _has_strikes(history: Past, first: int, last: int) -> bool:
    return any(entry.number <= last for entry in history.entries(first - 1, tag=f"kind:{EntriesStruck.kind}"))


def _taking_back_batch(history: Past, last: Entry, first: int) -> list[Amended]:
    """Strikes what stands of a merge or an import, and puts what it struck or restored as it was."""
    verdicts = dict.fromkeys(range(first, last.number + 1), False)
    for entry in history.entries(first - 1, struck=True):
        if entry.number > last.number:
            break
        for event in amendments_in(entry):
            verdicts = dict.fromkeys(event.numbers, not event.stands) | verdicts
    return as_events({it: stands for it, stands in verdicts.items() if history.stands(it) != stands})


def _with_stranded_requests(history: Past, plan: list[Amended]) -> list[Amended]:
    """A waiting request, or the dismissal of an answer, is struck with the entry that added its hero."""
    struck = [event.numbers for event in plan if not event.stands]
    after = min((span.start for span in struck), default=history.number)
    dismissals = {entry.number: entry.command["name"] for entry in history.entries(after, tag=DISMISSALS)}
    return plan + [
        EntriesStruck(first=number, last=number)
        for number, who in (history.state.requests | dismissals).items()
        if any(created_in(who) in span for span in struck) and not any(number in span for span in struck)
    ]


class Undo(Amendment):
    """Take back the last entry, or a whole import or merge. Repeat it to step further back.

    It passes over requests that are waiting, unless you imported them as slips.
    """

    verb = "undo"

    def plan(self, history: Past) -> list[Amended]:
        for entry in history.entries(after=1, newest_first=True):
            first = max(2, entry.batch or entry.number)
            if entry.merged_from or (entry.imported_row and _has_strikes(history, first, entry.number)):
                return _with_stranded_requests(history, _taking_back_batch(history, entry, first))
            # The Judge imported a slip, so that is a step of theirs.
            is_players = entry.number in history.state.requests and not entry.imported_row
            if entry.verb not in (*STEPS, ACKNOWLEDGE) and not is_players:
                return _with_stranded_requests(history, _taking_back(entry, first))
        raise Refusal("There is nothing to undo: only the campaign's beginning stands.")


class Redo(Amendment):
    """Restore what the last undo took back."""

    verb = "redo"

    def plan(self, history: Past) -> list[Amended]:
        redone = 0
        for entry in history.entries(newest_first=True, struck=True):
            if entry.verb in UNPLAYED and not entry.merged_from:
                continue
            if entry.verb not in STEPS:
                break
            redone += 1 if entry.verb == "redo" else -1
            if redone < 0:
                return _with_stranded_requests(history, [event.inverse() for event in amendments_in(entry)])
        raise Refusal("There is nothing to redo: it works only straight after an undo.")


class InTheWay(Refusal):
    """Later entries would not hold. `conflicts` has their numbers, each with the reason."""

    def __init__(self, cause: str, conflicts: Sequence[tuple[int, str]], *advice: Advice | str) -> None:
        self.conflicts = conflicts[:MOST_DEPENDENTS]
        self.more = len(conflicts) > MOST_DEPENDENTS
        listed = [f"entry {number}: {reason}" for number, reason in self.conflicts]
        super().__init__(cause, *advice, field="entry", particulars=listed + ["and more"] * self.more)


class Revert(Amendment):
    """Strike an older entry, if everything since would have happened just the same."""

    verb = "revert"
    caption = "Strike an entry"
    example = "revert 12"

    entry: Annotated[EntryNumber, arg("N")]
    dependents: Annotated[
        bool, opt("Also strike the later entries that rest on it."), Wording("With what rests on it")
    ] = False
    # A merge gives these, to do just what the other copy's undo, redo or revert did.
    strike: Annotated[tuple[Span, ...], opt("", "N-N", many=True)] = ()
    restore: Annotated[tuple[Span, ...], opt("", "N-N", many=True, binds=True)] = ()

    @classmethod
    def exactly(cls, verdicts: Mapping[int, bool]) -> Self:
        """The command that restores (True) or strikes just these entries."""
        events = as_events(verdicts)
        return cls(
            entry=max(verdicts),
            strike=tuple(f"{event.first}-{event.last}" for event in events if not event.stands),
            restore=tuple(f"{event.first}-{event.last}" for event in events if event.stands),
        )

    def plan(self, history: Past) -> list[Amended]:
        plan = self._as_given(history) if self.strike or self.restore else self._for_entry(history)
        plan = _with_stranded_requests(history, plan)
        verdicts = {number: event.stands for event in plan for number in event.numbers}
        if not (conflicts := list(islice(history.conflicts(verdicts), MOST_DEPENDENTS + 1))):
            return plan
        if any(verdicts.values()):
            fault = "reverted" if self.strike or not self.restore else "restored"
            cause = f"Entry {self.entry} cannot be {fault}, because these entries would not hold"
            raise InTheWay(cause, conflicts, "Record it anew instead.")
        can_go_too = len(conflicts) <= MOST_DEPENDENTS
        if self.dependents and can_go_too:
            return plan + as_events({number: False for number, _ in conflicts})
        cause = f"Entry {self.entry} cannot be reverted, because later entries rest on it"
        raise InTheWay(cause, conflicts, *self._ways_out(history, len(conflicts) if can_go_too else 0))

    def _ways_out(self, history: Past, dependents: int) -> Iterator[Advice]:
        """Only those that will work, so that no refusal leads to another."""
        if shares_in(history, history.entry(self.entry)):
            correct = suggest("correct", entry=self.entry, amount=TO_FILL).labelled("Correct the amount")
            yield advise("It can stand with another amount", correct)
        if dependents and not self.strike:
            together = suggest("revert", entry=self.entry, dependents=True)
            label = f"Strike it and {counted(dependents, 'later entry', 'later entries')}"
            yield advise("They can be struck with it", together.labelled(label))
        else:
            yield Advice("To strike it, strike those first, from the latest back.")

    def _as_given(self, history: Past) -> list[Amended]:
        plan: list[Amended] = []
        for kind, spans in ((EntriesStruck, self.strike), (EntriesRestored, self.restore)):
            for span in spans:
                first, last = map(int, span.split("-"))
                event = kind(first=first, last=last)
                exist = 1 < first <= last <= history.number
                if not exist or event.stands in map(history.stands, event.numbers):
                    raise Refusal(f"Entries {span} cannot all be {'restored' if event.stands else 'struck'}.")
                plan.append(event)
        return plan

    def _for_entry(self, history: Past) -> list[Amended]:
        entry = history.entry(self.entry)
        if entry.number == 1:
            raise Refusal(
                "Entry 1 begins the campaign and cannot be struck.",
                advise("Its rules can be changed", suggest("rules set", settings=TO_FILL)),
                field="entry",
            )
        if entry.verb in STEPS:
            raise Refusal(
                f"Entry {entry.number} is a step of undo or redo.",
                advise("Step back or forward again", suggest("undo"), suggest("redo")),
                field="entry",
            )
        if not history.stands(entry.number):
            raise Refusal(
                f"Entry {entry.number} is already struck.",
                advise("See what struck it", suggest("log", struck=True)),
                field="entry",
            )
        plan = _taking_back(entry, entry.number)
        if any(history.stands(event.first) == event.stands for event in plan):
            raise Refusal(
                f"What entry {entry.number} did has been changed again since.",
                "Revert that later entry.",
                field="entry",
            )
        return plan


def ways_to_strike(history: Past, number: int) -> list[Suggestion]:
    """The `revert` that would take an entry back, alone or with what rests on it, if either would."""
    try:
        Revert(entry=number).plan(history)
    except Refusal as refusal:
        return [way for advice in refusal.advice for way in advice.suggestions if way.verb == Revert.verb]
    return [suggest("revert", entry=number).labelled("Strike")]
