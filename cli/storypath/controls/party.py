"""What concerns the whole table: Momentum and complex actions."""

from collections.abc import Iterator

from cli.verbs.controls import Button, Group, Menu
from ledger.advice import suggest
from ledger.names import listed
from ledger.storypath import next_steps
from ledger.storypath.rolls.momentum import capacity
from ledger.storypath.state import ACTION, Side, StorypathState
from projections.view import View

MOMENTUM_MENU, ACTIONS_MENU = "momentum", "actions"
GAINS = ("a Condition", "good play")
USES = ("a Knack",)


def momentum_menu(view: View[StorypathState]) -> Menu:
    state = view.state
    gains = [
        Button(suggest("momentum add", amount=1, reason=gain).labelled(f"+1 for {gain}"))
        for gain in GAINS
        if state.momentum < capacity(state)
    ]
    uses = [
        Button(suggest("momentum spend", amount=1, reason=use).labelled(f"Spend on {use}", 1)) for use in USES
    ]
    gains.append(Button(suggest("momentum add").labelled("Other gain…")))
    uses.append(Button(suggest("momentum spend").labelled("Other use…")))
    return Menu(
        f"Momentum: {state.momentum} of {capacity(state)}",
        [Group("Add", gains), Group("Spend. Dice are bought with a roll", uses if state.momentum else [])],
    )


def actions_menu(view: View[StorypathState]) -> Menu:
    groups = [
        Group(_progress(view, action, side), list(_rulings(view.state, action, side)))
        for action in view.listed(ACTION)
        if view.state.actions[action].state == "open"
        for side in view.state.actions[action].sides
    ]
    return Menu("Complex actions", [*groups, Group("", [Button(next_steps.START_ACTION, form=True)])])


def _progress(view: View[StorypathState], action: str, side: Side) -> str:
    whose = f" ({listed(map(view.name, side.members))})" if side.members else ""
    time = "" if side.allowed is None else f", {side.used} of {side.allowed} intervals used"
    return (
        f"{view.name(action)}{whose}: {side.milestones} of {view.state.actions[action].goal} Milestones{time}"
    )


def _rulings(state: StorypathState, action: str, side: Side) -> Iterator[Button]:
    member = side.members[0] if len(state.actions[action].sides) > 1 else ""
    fields = {"action": state.named(action), **({"name": state.named(member)} if member else {})}
    yield Button(suggest("action grant", **fields).labelled("Grant a Milestone"))
    if side.milestones:
        yield Button(suggest("action lose", **fields).labelled("Take a Milestone away"))
    if side.allowed is None:
        return
    if not side.exhausted:
        yield Button(suggest("action skip", **fields).labelled("Skip an interval"))
    has_hero = not side.members or not all(state.roster[who].npc for who in side.members)
    if has_hero and state.momentum >= state.number("momentum.interval"):
        yield Button(next_steps.extend(state, action, member), "with Momentum")


MENUS = {MOMENTUM_MENU: momentum_menu, ACTIONS_MENU: actions_menu}
