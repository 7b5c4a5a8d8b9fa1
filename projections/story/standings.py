"""The heroes side by side: who has earned what, and who is falling behind."""

from collections.abc import Iterator
from typing import Literal, NotRequired, TypedDict

from ledger.advice import TO_FILL, suggest
from ledger.common.career import GoalJson, LifetimeJson, goal, lifetime, rate, unit_of
from ledger.names import listed
from projections.document import Block, Cell, Heading, Lazy, Line, Report, SpanJson, Table, figure
from projections.view import View

# The columns that not every table has.
Extra = Literal["unexplained", "banked"]


class StandingJson(LifetimeJson):
    """`fate` is dead, retired, or empty."""

    name: str
    fate: str
    goal: GoalJson | None


class StandingsJson(TypedDict):
    """`behind` names those who have earned least, unless all are level. `gap` is their distance from the `leader`.

    The dead and the retired are neither.
    """

    unit: str
    heroes: list[StandingJson]
    behind: list[str]
    leader: str
    gap: int
    span: NotRequired[SpanJson]


def standings(view: View) -> Report[StandingsJson]:
    """The heroes in play, most earned first."""
    system, state = view.system, view.state
    heroes: list[StandingJson] = [
        {
            "name": view.name(who),
            **lifetime(system, state, who),
            "goal": goal(system, state, who),
            "fate": fate(view, who),
        }
        for who in view.player_characters()
    ]
    return ranked(view, heroes)


def fate(view: View, who: str) -> str:
    if not view.knows(who):
        return ""
    return "dead" if view.system.is_dead(view.state, who) else "retired" * view.state.roster[who].retired


def ranked(view: View, heroes: list[StandingJson], span: SpanJson | None = None) -> Report[StandingsJson]:
    heroes = sorted(heroes, key=lambda hero: -hero["earned"])
    playing = [hero for hero in heroes if not hero["fate"]]
    gap = playing[0]["earned"] - playing[-1]["earned"] if playing else 0
    data: StandingsJson = {
        "unit": unit_of(view.system),
        "heroes": heroes,
        "behind": [hero["name"] for hero in playing if gap and hero["earned"] == playing[-1]["earned"]],
        "leader": playing[0]["name"] if gap else "",
        "gap": gap,
    }
    if span:
        data["span"] = span
    return Report(data, Lazy(_page, data, bool(view.system.savings)))


def level(data: StandingsJson) -> str:
    """What is said when nobody is behind, if there is anyone to compare."""
    playing = [hero for hero in data["heroes"] if not hero["fate"]]
    if data["behind"] or len(playing) < 2:
        return ""
    return f"Nobody is behind: all{' who play on' * (playing != data['heroes'])} have earned the same."


def _page(data: StandingsJson, banks: bool) -> Iterator[Block]:
    heroes = data["heroes"]
    title = f": {data['span']['title']}" if "span" in data else ""
    if title and not heroes:
        yield Line("No hero took part in that time.")
        return
    if not heroes:
        adding = suggest("character add", name=TO_FILL).labelled("Add a hero")
        yield Line("No hero is in play. Add one", suggestions=(adding,))
        return
    yield Heading(f"Standings, in {data['unit']}{title}")
    headers = ["Hero", "Sessions", "Earned", "A session", "Spent"]
    more: list[Extra] = ["unexplained"] if any(hero["unexplained"] for hero in heroes) else []
    if banks:
        more.append("banked")
    headers += map(str.capitalize, more)
    yield Table(headers, [_row(hero, more) for hero in heroes], range(1, len(headers)))
    if behind := data["behind"]:
        yield Line(
            f"{listed(behind)} {'is' if len(behind) == 1 else 'are'} furthest behind: "
            f"{data['gap']:,} {data['unit']} less than {data['leader']}.",
            "warn",
        )
    elif level(data):
        yield Line(level(data))
    for hero in heroes:
        if hero["goal"]:
            yield Line(f"{hero['name']} is saving for {hero['goal']['text']}.")


def _row(hero: StandingJson, more: list[Extra]) -> list[Cell]:
    return [
        Cell(f"{hero['name']} ({hero['fate']})" if hero["fate"] else hero["name"], "strong"),
        figure(hero["sessions"]),
        figure(hero["earned"]),
        Cell(rate(hero["per_session"])),
        figure(hero["spent"]),
        *(figure(hero[column]) for column in more),
    ]
