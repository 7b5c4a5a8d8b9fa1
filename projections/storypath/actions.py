"""The progress of complex actions and contests."""

from collections.abc import Iterator

from ledger.names import counted
from ledger.storypath.sheets import ActionSheet, SideJson, action_sheet
from ledger.storypath.state import ACTION, ComplexAction, StorypathState
from projections.document import Block, Cell, Heading, Line, Report, Table
from projections.view import View

TONES = {"won": "good", "failed": "bad", "tied": "warn"}


def sheet(view: View[StorypathState], who: str) -> ActionSheet:
    return action_sheet(view.state, who, view.name)


def _row(data: ActionSheet, side: SideJson) -> list[str | Cell]:
    return [
        ", ".join(side["members"]) or "anyone",
        Cell(f"{side['milestones']} of {data['goal']}", path="milestones"),
        f"{side['intervals_used']}" + f" of {side['intervals']}" * bool(side["intervals"]),
    ]


def page(view: View[StorypathState], who: str) -> Iterator[Block]:
    data = sheet(view, who)
    yield Heading(data["name"])
    kind = "A contest" if len(data["sides"]) > 1 else "A complex action"
    outcome = data["state"] + f" by {data['winner']}" * bool(data["winner"])
    yield Line(f"{kind} for {counted(data['goal'], 'Milestone')}: {outcome}", TONES.get(data["state"], ""))
    rows = [[*_row(data, side), ", ".join(side["rolled"])] for side in data["sides"]]
    yield Table(["Side", "Milestones", "Intervals used", "Rolled in this one"], rows)


def progress(sheets: list[ActionSheet]) -> Table:
    rows = [
        [data["name"], *_row(data, side), Cell(data["state"], TONES.get(data["state"], ""))]
        for data in sheets
        for side in data["sides"]
    ]
    return Table(["Complex action", "Side", "Milestones", "Intervals used", "State"], rows)


def action_list(view: View[StorypathState]) -> Report:
    sheets = [sheet(view, who) for who in view.listed(ACTION)]
    none = Line("There is no complex action yet. `action start` begins one.")
    return Report({"actions": sheets}, [progress(sheets) if sheets else none])


def last_interval_reminders(view: View[StorypathState], who: str) -> Iterator[str]:
    action: ComplexAction = view.state.actions[who]
    if action.state == "open" and any(side.allowed == side.used + 1 for side in action.sides):
        yield f"{view.name(who)} is in its last interval. `action extend` buys another before it is used."
