"""The progress of complex actions and contests."""

from collections.abc import Iterator
from typing import Any

from ledger.names import counted
from ledger.storypath.standing import turn_order
from ledger.storypath.state import ACTION, ComplexAction, Side
from projections.document import Block, Cell, Heading, Line, Report, Table
from projections.view import View

TONES = {"won": "good", "failed": "bad", "tied": "warn"}


def _names(view: View, members: list[str]) -> list[str]:
    return [view.name(who) for who in members]


def _in_order(view: View, action: ComplexAction) -> list[Side]:
    """A side goes when its quickest member does."""
    places = {who: place for place, who in enumerate(turn_order(view.state))}
    return sorted(
        action.sides, key=lambda side: min((places.get(who, len(places)) for who in side.members), default=0)
    )


def sheet(view: View, who: str) -> dict[str, Any]:
    action: ComplexAction = view.state.actions[who]
    leading = max(action.sides, key=lambda side: side.milestones)
    won = None if action.winner is None else action.sides[action.winner]
    return {
        "name": view.name(who),
        "state": action.state,
        "goal": action.goal,
        "milestones": leading.milestones,
        "intervals": leading.allowed,
        "intervals_used": leading.used,
        "winner": (won and ",".join(_names(view, won.members or won.earners))) or None,
        "sides": [
            {
                "members": _names(view, side.members),
                "milestones": side.milestones,
                "intervals": side.allowed,
                "intervals_used": side.used,
                "rolled": _names(view, side.rolled),
            }
            for side in _in_order(view, action)
        ],
    }


def _row(data: dict[str, Any], side: dict[str, Any]) -> list[str | Cell]:
    return [
        ", ".join(side["members"]) or "anyone",
        Cell(f"{side['milestones']} of {data['goal']}", path="milestones"),
        f"{side['intervals_used']}" + f" of {side['intervals']}" * bool(side["intervals"]),
    ]


def page(view: View, who: str) -> Iterator[Block]:
    data = sheet(view, who)
    yield Heading(data["name"])
    kind = "A contest" if len(data["sides"]) > 1 else "A complex action"
    outcome = data["state"] + f" by {data['winner']}" * bool(data["winner"])
    yield Line(f"{kind} for {counted(data['goal'], 'Milestone')}: {outcome}", TONES.get(data["state"], ""))
    rows = [[*_row(data, side), ", ".join(side["rolled"])] for side in data["sides"]]
    yield Table(["Side", "Milestones", "Intervals used", "Rolled in this one"], rows)


def progress(sheets: list[dict[str, Any]]) -> Table:
    rows = [
        [data["name"], *_row(data, side), Cell(data["state"], TONES.get(data["state"], ""))]
        for data in sheets
        for side in data["sides"]
    ]
    return Table(["Complex action", "Side", "Milestones", "Intervals used", "State"], rows)


def action_list(view: View) -> Report:
    sheets = [sheet(view, who) for who in view.listed(ACTION)]
    none = Line("There is no complex action yet. `action start` begins one.")
    return Report({"actions": sheets}, [progress(sheets) if sheets else none])


def last_chances(view: View, who: str) -> Iterator[str]:
    action: ComplexAction = view.state.actions[who]
    if action.state == "open" and any(side.allowed == side.used + 1 for side in action.sides):
        yield f"{view.name(who)} is in its last interval. `action extend` buys another before it is used."
