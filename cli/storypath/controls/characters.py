"""A character's sheet as buttons."""

from collections.abc import Iterator

from cli.common import experience
from cli.common.repeats import latest_commands
from cli.storypath.controls import fights, pools
from cli.verbs.controls import Button, Group, Menu, Opens
from ledger.advice import TO_FILL, suggest
from ledger.names import counted
from ledger.storypath import derived, next_steps
from ledger.storypath.state import DEAD, StorypathState
from ledger.storypath.stunts.offers import offers
from projections.view import View

UNIT = "XP"
INJURY_MENU = "injuries"


def sheet_menu(view: View[StorypathState], who: str) -> Menu:
    state = view.state
    injuries = Button(Opens(INJURY_MENU, who, "Injure or heal"))
    upkeep = Group("The sheet", [injuries, *experience.upkeep(state, who, UNIT)])
    if not derived.can_act(state, who):
        status = state.sheets[who].status.replace("-", " ").title()
        return Menu(view.name(who), [Group(status, list(_healing(state, who))), upkeep])
    commands = latest_commands(view, who)
    rolls = [
        Group("Roll", pools.usual_rolls(state, who, commands)),
        Group("Any pool: first the Skill", pools.skills(state, who)),
    ]
    fighting = list(fights.actions(view, who, commands))
    return Menu(
        view.name(who),
        [
            Group("The open roll", list(_open_roll(state, who))),
            *((*fighting, *rolls) if state.scene.round else (*rolls, *fighting)),
            upkeep,
        ],
        list(pools.options(view, who)),
        rolls=True,
    )


def injury_menu(view: View[StorypathState], who: str) -> Menu:
    state, named = view.state, view.state.named(who)
    injuries = [
        Button(suggest("injure", name=named, count=count).labelled(counted(count, "injury", "injuries")))
        for count in (1, 2, 3)
        if state.sheets[who].status != DEAD
    ]
    return Menu(
        f"{named.name}'s injuries", [Group("Deal", injuries), Group("Heal", list(_healing(state, who)))]
    )


def _open_roll(state: StorypathState, who: str) -> Iterator[Button]:
    fight = state.fight(who)
    if any(offers(state, who)):
        stunts = suggest("stunt", name=state.named(who), stunt=TO_FILL).labelled("Stunts…")
        yield Button(stunts, f"{derived.unspent(fight)} to spend")
        yield Button(next_steps.done(state, who))


def _healing(state: StorypathState, who: str) -> Iterator[Button]:
    sheet = state.sheets[who]
    if sheet.injuries and sheet.status != DEAD:
        yield Button(next_steps.heal(state, who))
        if sheet.injuries > 1:
            yield Button(suggest("heal", name=state.named(who)).labelled("Heal in full"))
