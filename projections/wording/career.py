"""A hero's lifetime figures and goal, as people read them."""

from collections.abc import Iterator

from ledger.common.career import GoalJson, goal, lifetime, unit_of
from ledger.model.counters import counters
from ledger.names import counted
from projections.document import Block, Cell, Facts, figure
from projections.lens import counter_cells, counter_label
from projections.view import View


def counter_facts(view: View, who: str) -> Iterator[Block]:
    facts = [*counter_cells(view, who).items()]
    for name in counters(view.state):
        if owed := view.state.debt(who, name):
            facts.append((f"{counter_label(name)} owed", figure(owed, f"counters_owed.{name}", "bad")))
    if facts:
        yield Facts(facts)


def career_page(view: View, who: str) -> Iterator[Block]:
    """The lines that end a hero's sheet."""
    totals = lifetime(view.system, view.state, who)
    text = f"{totals['earned']:,} {unit_of(view.system)} earned and {totals['spent']:,} spent"
    if totals["sessions"]:
        text += f", in {counted(totals['sessions'], 'session')}"
    if totals["unexplained"]:
        text += f", and an unexplained drop of {totals['unexplained']:,}"
    yield from counter_facts(view, who)
    facts: list[tuple[str, str | Cell]] = [("Lifetime", text)]
    if aim := goal(view.system, view.state, who):
        facts.append(("Goal", goal_cell(aim)))
    yield Facts(facts)


def goal_cell(aim: GoalJson) -> Cell:
    return Cell(aim["text"], "good" if aim["sessions_to_go"] == 0 else "")
