"""An award that seems to have been recorded twice."""

from collections import OrderedDict
from collections.abc import Hashable, Iterator

from ledger.advice import advise, suggest
from ledger.common.amending.shares import is_award
from ledger.entry import Entry
from ledger.log.working_state import WorkingState
from ledger.model.accounts import SECRET, Transfer, reason_for
from ledger.names import key, listed
from ledger.spans import say
from projections.lens import Detector, Finding
from projections.view import View

KIND = "double-award"
REMEMBERED = 5000


class DoubleAwards(Detector):
    """The same sum for the same written reason on one evening, or any award repeated straight away."""

    def __init__(self, view: View, working: WorkingState) -> None:
        super().__init__(view, working)
        self._given: OrderedDict[Hashable, int] = OrderedDict()
        self._previous: Entry | None = None
        self._latest_session: int | None = None

    def standing(self, entry: Entry) -> Iterator[Finding]:
        previous, self._previous = self._previous, entry
        if entry.session is not None:
            self._latest_session = entry.session
        twice: dict[int, list[Transfer]] = {}
        for event in entry.events_of(Transfer):
            # A counter that mirrors an award is no second finding.
            is_mirrored = self.view.system.counter_in(event.unit) and not _names_counter(entry)
            if is_award(event, self.view.system) and event.cause != SECRET and not is_mirrored:
                if entry.verb == "award":
                    first = self._earlier(entry, event)
                else:
                    first = previous.number if previous and _repeats(entry, previous, event) else None
                if first:
                    twice.setdefault(first, []).append(event)
        for first, awards in twice.items():
            who, award = [transfer.involves()[0] for transfer in awards], awards[0]
            gained = f"{listed(map(self.view.name, who))} gained {award.amount:,} {award.unit} twice"
            text = say(f'{gained} for "', reason_for(award.cause, award.reason) or award.cause, '".')
            yield Finding(KIND, (first, entry.number), who, text)

    def _earlier(self, entry: Entry, award: Transfer) -> int | None:
        session = award.filed_under(entry.session)
        evening = (self._latest_session, award.day or entry.day) if session is None else session
        award_key = (evening, award.target, award.amount, hash(key(award.reason)))
        first = self._given.pop(award_key, None)
        self._given[award_key] = entry.number
        if len(self._given) > REMEMBERED:
            self._given.popitem(last=False)
        return first


def with_advice(finding: Finding) -> Finding:
    """A double award with the ways to mend it. They are added last, since a long log has more than are listed."""
    if finding.kind != KIND:
        return finding
    second = finding.entries[-1]
    advice = advise(
        "If once was meant",
        suggest("revert", entry=second).labelled("Strike the second"),
        suggest("correct", entry=second, amount=0).labelled("Correct it to 0"),
    )
    return finding._replace(advice=(advice,))


def _names_counter(entry: Entry) -> bool:
    return "counter" in entry.command.get("asked", entry.command)


def _repeats(entry: Entry, previous: Entry, award: Transfer) -> bool:
    """Heroes do stop two robberies in a night, so a deed counts only when nothing tells the two apart."""
    if "drafts" in entry.command:
        return False  # It settled a draft of its own.
    command = entry.command
    if "drafts" in previous.command:  # The draft gave the first its session too.
        command = command | {
            key: previous.command[key] for key in ("drafts", "for_session") if key in previous.command
        }
        award = award.model_copy(update={"session": command.get("for_session")})
    alike = (command, entry.note) == (previous.command, previous.note)
    return alike and award in previous.events and not (entry.dice or entry.batch)
