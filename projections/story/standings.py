"""The heroes side by side: who has earned what, and who is falling behind."""

from collections.abc import Iterator
from typing import Literal, TypedDict

from ledger.advice import TO_FILL, suggest
from ledger.common.career import GoalJson, LifetimeJson, goal, lifetime, rate, unit_of
from ledger.names import listed
from projections.document import Block, Cell, Heading, Lazy, Line, Report, Table, figure
from projections.view import View

# The columns that not every table has.
Extra = Literal["unexplained", "banked"]


class StandingJson(LifetimeJson):
    name: str
    goal: GoalJson | None


class StandingsJson(TypedDict):
    """`behind` names those who have earned least, unless all are level. `gap` is their distance from the first."""

    unit: str
    heroes: list[StandingJson]
    behind: list[str]
    gap: int


def standings(view: View) -> Report[StandingsJson]:
    """The heroes in play, most earned first."""
    system, state = view.system, view.state
    heroes: list[StandingJson] = [
        {"name": view.name(who), **lifetime(system, state, who), "goal": goal(system, state, who)}
        for who in view.player_characters()
    ]
    heroes.sort(key=lambda it: -it["earned"])
    gap = heroes[0]["earned"] - heroes[-1]["earned"] if heroes else 0
    behind = [hero["name"] for hero in heroes if gap and hero["earned"] == heroes[-1]["earned"]]
    data: StandingsJson = {"unit": unit_of(view.system), "heroes": heroes, "behind": behind, "gap": gap}
    return Report(data, Lazy(_page, data, bool(view.system.savings)))


def _page(data: StandingsJson, banks: bool) -> Iterator[Block]:
    heroes = data["heroes"]
    if not heroes:
        adding = suggest("character add", name=TO_FILL).labelled("Add a hero")
        yield Line("No hero is in play. Add one", suggestions=(adding,))
        return
    yield Heading(f"Standings, in {data['unit']}")
    headers = ["Hero", "Sessions", "Earned", "A session", "Spent"]
    more: list[Extra] = ["unexplained"] if any(hero["unexplained"] for hero in heroes) else []
    if banks:
        more.append("banked")
    headers += map(str.capitalize, more)
    yield Table(headers, [_row(hero, more) for hero in heroes], range(1, len(headers)))
    if behind := data["behind"]:
        yield Line(
            f"{listed(behind)} {'is' if len(behind) == 1 else 'are'} furthest behind: "
            f"{data['gap']:,} {data['unit']} less than {heroes[0]['name']}.",
            "warn",
        )
    elif len(heroes) > 1:
        yield Line("Nobody is behind: all have earned the same.")
    for hero in heroes:
        if hero["goal"]:
            yield Line(f"{hero['name']} is saving for {hero['goal']['text']}.")


def _row(hero: StandingJson, more: list[Extra]) -> list[Cell]:
    return [
        Cell(hero["name"], "strong"),
        figure(hero["sessions"]),
        figure(hero["earned"]),
        Cell(rate(hero["per_session"])),
        figure(hero["spent"]),
        *(figure(hero[column]) for column in more),
    ]
