"""The progress of complex actions and contests."""

from collections.abc import Iterator
from typing import TypedDict

from ledger.advice import Advice, advise
from ledger.names import counted
from ledger.storypath import next_steps
from ledger.storypath.sheets import ActionSheet, SideJson, action_sheet
from ledger.storypath.state import ACTION, StorypathState
from projections.document import Block, Cell, Heading, Line, Report, Table
from projections.view import View

TONES = {"won": "good", "lost": "bad", "failed": "bad", "tied": "warn"}


class ActionList(TypedDict):
    actions: list[ActionSheet]


def sheet(view: View[StorypathState], who: str) -> ActionSheet:
    return action_sheet(view.state, who, view.name)


def _row(data: ActionSheet, side: SideJson) -> list[str | Cell]:
    used, allowed = side["intervals_used"], side["intervals"]
    return [
        ", ".join(side["members"]) or "anyone",
        Cell(f"{side['milestones']} of {data['goal']}", path="milestones"),
        f"{used} of {allowed}" if allowed else str(used),
    ]


def page(view: View[StorypathState], who: str) -> Iterator[Block]:
    data = sheet(view, who)
    yield Heading(data["name"])
    kind = "A contest" if len(data["sides"]) > 1 else "A complex action"
    outcome = f"{data['state']} by {data['winner']}" if data["winner"] else data["state"]
    yield Line(f"{kind} for {counted(data['goal'], 'Milestone')}: {outcome}", TONES.get(data["state"], ""))
    rows = [[*_row(data, side), ", ".join(side["rolled"])] for side in data["sides"]]
    yield Table(["Side", "Milestones", "Intervals used", "Rolled in this one"], rows)


def progress(sheets: list[ActionSheet]) -> Table:
    rows = [
        [data["name"], *_row(data, side), Cell(side["state"], TONES.get(side["state"], ""))]
        for data in sheets
        for side in data["sides"]
    ]
    return Table(["Complex action", "Side", "Milestones", "Intervals used", "State"], rows)


def action_list(view: View[StorypathState]) -> Report[ActionList]:
    data: ActionList = {"actions": [sheet(view, who) for who in view.listed(ACTION)]}
    if data["actions"]:
        return Report(data, [progress(data["actions"])])
    return Report(
        data, [Line("There is no complex action yet. Begin one", suggestions=(next_steps.START_ACTION,))]
    )


def last_interval_hints(view: View[StorypathState], who: str) -> Iterator[Advice]:
    action = view.state.actions[who]
    if action.state == "open" and any(side.allowed == side.used + 1 for side in action.sides):
        text = f"{view.name(who)} is in its last interval. Momentum buys another before it is used"
        yield advise(text, next_steps.extend(view.state, who))
