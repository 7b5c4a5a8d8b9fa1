"""Each hero, then and now."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypedDict

from ledger.common.career import LifetimeJson
from ledger.log.history import History
from ledger.model.accounts import Transfer
from ledger.names import created_in
from projections.annual.earnings import Earnings
from projections.annual.story import Award, Issue
from projections.lens import Portrait, lens_of
from projections.periods import Edge, Period
from projections.story.gains import BROUGHT
from projections.story.standings import fate
from projections.view import View


class TraitJson(TypedDict):
    """`then` or `now` is None where the hero did not have it, and empty if it has no rating."""

    heading: str
    name: str
    then: str | None
    now: str | None


class HeldJson(TypedDict):
    account: str
    then: int
    now: int


class AwardJson(TypedDict):
    entry: int
    amount: int
    reason: str


class HeroJson(LifetimeJson):
    """An old log has no sheets, so `traits` is empty for a time before the hero's was recorded.

    If it was recorded within the period, their `then` is that of session `since`. Where no session followed,
    nothing is `compared`, and `then` is the same as `now`.
    """

    name: str
    player: str
    once_called: str
    fate: str
    held: list[HeldJson]
    traits: list[TraitJson]
    compared: bool
    since: int | None
    biggest_award: AwardJson | None


def heroes(period: Period, every: Sequence[Issue], earnings: Earnings) -> Iterator[tuple[str, HeroJson]]:
    view, moved = period.view, _moved(every)
    played = [session for session in period.sessions if not session.past]

    @cache
    def at(number: int) -> View:
        """Without what has been struck since."""
        return view.then(History(view.history.log, number, view.history.state_after(number)))

    for who in earnings.heroes():
        created = created_in(who)
        has_sheet = _recorded_by(period.end, created)
        end = max(period.end.number, created)
        start, since = max(period.start.number, created), None
        if has_sheet and not _recorded_by(period.start, created):
            # A sheet is often written in several entries, so it is taken as it stood when play began.
            first = next((session for session in played if session.last >= created), None)
            start = min(end, max(created, first.first)) if first else end
            since = first.number if first and first is not period.sessions[0] else None
        own = (award for issue in every for award in issue.awards if award.who == who)
        entry, _, reason, amount = max(own, key=lambda award: award.amount, default=Award(0, who, "", 0))
        name = view.name(who)
        former = at(start).name(who) if has_sheet else name
        yield (
            who,
            {
                "name": name,
                "player": view.state.roster[who].player,
                "once_called": "" if former == name else former,
                "fate": fate(at(end), who) if has_sheet else "",
                **earnings.of(who),
                "held": list(_held(period, who, moved, has_sheet)),
                "traits": _traits(*(lens_of(view).portrait(at(it), who) for it in (start, end)))
                if has_sheet
                else [],
                "compared": has_sheet and start < end,
                "since": since,
                "biggest_award": {"entry": entry, "amount": amount, "reason": reason} if amount else None,
            },
        )


def _recorded_by(edge: Edge, number: int) -> bool:
    """What a hero began with counts from before their old log, but their sheet is that of the day it was entered."""
    return edge.cut.has(edge.cut.timeline.as_recorded(number)) if edge.cut else number <= edge.number


def _moved(every: Sequence[Issue]) -> Counter[str]:
    """By account. What a hero came with is what they had then, and so is no movement."""
    moved: Counter[str] = Counter()
    for issue in every:
        for _, entry in issue.entries:
            for transfer in entry.events_of(Transfer):
                for account, amount in transfer.postings() if transfer.cause not in BROUGHT else ():
                    moved[account] += amount
    return moved


def _held(period: Period, who: str, moved: Counter[str], has_sheet: bool) -> Iterator[HeldJson]:
    """Savings that an old log never mentions may have been put by at any time."""
    system, state = period.view.system, period.after.state
    for account in (system.earnings, system.savings) if who in state.roster else ():
        now, change = state.balance(who, account), moved[f"{who}:{account}"]
        if account == system.earnings or change or (now and has_sheet):
            yield {"account": account, "then": now - change, "now": now}


def _traits(then: Portrait, now: Portrait) -> list[TraitJson]:
    return [
        {"heading": heading, "name": name, "then": then[heading].get(name), "now": traits.get(name)}
        for heading, traits in now.items()
        for name in {**then[heading], **traits}
    ]
