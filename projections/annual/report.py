"""The annual. Like a recap it is for sharing, so it is always made from what players may see."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

from ledger.advice import TO_FILL, advise, suggest
from ledger.common.career import unit_of
from ledger.errors import Refusal
from projections.annual.choosing import Choice, chosen, unmarked
from projections.annual.earnings import Earnings, read
from projections.annual.heroes import HeroJson, heroes
from projections.annual.stats import Tally
from projections.annual.story import Issue, IssueJson, issues, told
from projections.lens import lens_of
from projections.stats.report import results_of
from projections.story.moments import STORY, STUNTS
from projections.story.recap import MomentJson, whispered
from projections.view import View

# It is made in memory. Weekly play comes to this in about seven years.
MOST_ENTRIES = 50_000
MOST_FOES = 8


class HighlightJson(MomentJson):
    """`name` is whom it is about."""

    session: int | None
    name: str


class FoeJson(TypedDict):
    """A group counts as one foe."""

    name: str
    fights: int
    sessions: list[int]


class LuckJson(TypedDict):
    name: str
    rolls: int
    luck: float


class PointJson(TypedDict):
    session: int | None
    date: str


class AnnualJson(TypedDict):
    """`dates` are the first and the last that are known. `earned` has running totals, at the `points`."""

    campaign: str
    title: str
    dates: list[str]
    unit: str
    sessions: list[IssueJson]
    heroes: list[HeroJson]
    # What their sheets take in or leave out, because it was recorded out of order.
    caveat: str
    highlights: dict[str, list[HighlightJson]]
    fights: int
    foes: list[FoeJson]
    luck: list[LuckJson]
    points: list[PointJson]
    earned: dict[str, list[int]]
    # What the reading player was told apart from the others.
    whispers: list[MomentJson]
    seal: str


class Annual(NamedTuple):
    """`ids` has those of its heroes and foes, by name."""

    data: AnnualJson
    ids: dict[str, str]


def annual(reader: View, choice: Choice) -> Annual:
    start, end = (point and unmarked(reader, point) for point in (choice.start, choice.end))
    title, period = chosen(reader.for_players(), choice._replace(start=start, end=end))
    view = period.view
    if len(period.numbers) > MOST_ENTRIES:
        raise Refusal(
            f"That is {len(period.numbers):,} entries, and an annual holds at most {MOST_ENTRIES:,}.",
            advise("Choose fewer sessions", suggest("recap", start=TO_FILL, end=TO_FILL)),
        )
    entries = list(read(period))
    every, earnings, tally = issues(period, entries), Earnings(period), Tally(period)
    totals: list[tuple[Issue, dict[str, int]]] = []
    for issue in every:
        moved = {who for entry in issue.entries for who in earnings.take(entry)}
        if moved or issue.session is not None:
            so_far = totals[-1][1] if totals else {}
            totals.append((issue, so_far | {who: earnings.earned(who) for who in moved}))
    for entry in entries:
        tally.take(entry)
    moments = list(lens_of(view).milestones(view, [entry.shown for entry in entries]))
    session_of = {entry.shown.number: issue.session for issue in every for entry in issue.entries}
    highlights: dict[str, list[HighlightJson]] = {}
    for heading, number, text, who, _ in moments:
        name = view.name(who[0]) if who else ""
        # A count of stunts runs over all the sessions.
        session = None if heading == STUNTS else session_of[number]
        highlights.setdefault(heading, []).append(
            {"entry": number, "session": session, "name": name, "text": text}
        )
    highlights.pop(STORY, None)
    cast, foes = dict(heroes(period, every, earnings)), dict(_foes(view, every))
    sessions = list(told(period, every, [moment for moment in moments if moment.heading == STORY]))
    if choice.adventure is not None:
        for chapter in sessions:
            chapter["adventures"] = []
    dates = sorted(filter(None, (issue.date for issue, _ in totals)))
    rollers = [
        results_of(hero["name"], tally.totals[who]) for who, hero in cast.items() if tally.totals[who].seen
    ]
    earned = {hero["name"]: [total.get(who, 0) for _, total in totals] for who, hero in cast.items()}
    data: AnnualJson = {
        "campaign": view.state.name,
        "title": title,
        "dates": dates[:1] + dates[-1:],
        "unit": unit_of(view.system),
        "sessions": sessions,
        "heroes": list(cast.values()),
        "caveat": period.caveat
        if any(it["compared"] and it["since"] is None for it in cast.values())
        else "",
        "highlights": highlights,
        "fights": sum(len(issue.fights) for issue in every),
        "foes": list(foes.values()),
        "luck": [
            {"name": roller["name"], "rolls": roller["rolls"], "luck": roller["luck"]}
            for roller in sorted(rollers, key=lambda roller: -roller["luck"])
        ],
        "points": [{"session": issue.session, "date": issue.date} for issue, _ in totals],
        "earned": {name: series for name, series in earned.items() if any(series)},
        "whispers": whispered(reader.whole, (entry.stored for entry in entries)),
        "seal": view.history.seal,
    }
    return Annual(data, {named["name"]: who for who, named in (*foes.items(), *cast.items())})


def _foes(view: View, every: Sequence[Issue]) -> Iterator[tuple[str, FoeJson]]:
    """Those who were fought most often. The one who was met first wins a tie."""
    ids: dict[str, str] = {}
    met: dict[str, list[int | None]] = {}
    for issue in every:
        for fight in issue.fights:
            foes = (who for who in fight.foes if view.state.roster[who].npc)
            for name, who in {view.state.roster[who].group or view.name(who): who for who in foes}.items():
                ids.setdefault(name, who)
                met.setdefault(name, []).append(issue.session)
    for name, fights in Counter({name: len(sessions) for name, sessions in met.items()}).most_common(
        MOST_FOES
    ):
        sessions = [session for session in dict.fromkeys(met[name]) if session is not None]
        yield ids[name], {"name": name, "fights": fights, "sessions": sessions}
