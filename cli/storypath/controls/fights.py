"""The fight as controls: its order, who joins it, and what each can do in it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cli.common import foes, sheets
from cli.storypath.controls import pools
from cli.verbs.controls import Button, Group, Lineup, Menu, Opens, Option, Place
from ledger.advice import TO_FILL, Suggestion, retry, suggest
from ledger.entry import Entry
from ledger.names import capitalized, same
from ledger.storypath import derived, next_steps
from ledger.storypath.characters.complications import clearable
from ledger.storypath.state import ACTIVE, DEAD, TAKEN_OUT, StorypathState
from projections.document import Cell
from projections.storypath.characters import health
from projections.view import View

# The usual pool for each kind of attack.
POOLS = {"close": "Close Combat+Might", "ranged": "Firearms+Dexterity", "thrown": "Athletics+Dexterity"}
KINDS_BY_TAG = {"melee": "close", "ranged": "ranged", "firearm": "ranged", "thrown": "thrown"}
INITIATIVE_SKILLS = ("Close Combat", "Firearms", "Athletics")
# So many weapons have a button for each opponent. The rest ask whom.
WEAPONS_AT_HAND, MOST_OPPONENTS = 2, 8
# Nameless opposition for a fight that nobody prepared: each one's traits and weapon.
STOCK = {
    "Thug": (("Close Combat=2", "Might=2", "Stamina=2"), "Club=bashing,melee"),
    "Gunman": (("Firearms=2", "Dexterity=3", "Stamina=2"), "Pistol=lethal,firearm"),
    "Beast": (("Close Combat=3", "Might=4", "Stamina=3"), "Claws=lethal,melee"),
}


def lineup(view: View[StorypathState]) -> Lineup | None:
    state = view.state
    if not state.scene.round:
        return None
    present = set(state.in_play())
    places = [_place(view, who) for who in derived.turn_order(state) if who in present]
    buttons = [
        Button(Opens(foes.MENU, label="Add fighters")),
        Button(suggest("scene").labelled("End fight"), "and the scene"),
    ]
    runs = [("In order of initiative", places)] if places else []
    return Lineup(f"The fight, round {state.scene.round}", runs, buttons)


def foes_menu(view: View[StorypathState]) -> Menu:
    state = view.state
    heroes, families = _not_yet_fighting(view)
    fighters = [*([who] for who in heroes), *families.values()]
    choices = [
        suggest("initiative", who=tuple(map(state.named, them))).labelled(foes.label(view, them))
        for them in fighters
    ]
    # Those who were added last are most likely the ones meant.
    picked = [*choices[: len(heroes)], *choices[len(heroes) :][-1:]]
    rolls = [
        Button(suggest("initiative", skill=skill).labelled(skill)) for skill in _initiative_skills(state)
    ]
    rolls.append(Button(suggest("initiative", skill=TO_FILL).labelled("Another Skill…")))
    return foes.menu(
        view,
        "Add fighters" if state.scene.round else "Begin a fight",
        _stock(view),
        Group("Roll initiative with", rolls if choices else []),
        [Option("Who fights", choices, several=True, picked=picked)],
        lambda who: state.sheets[who].status != DEAD,
    )


def after_arrival(view: View[StorypathState], entry: Entry) -> Iterator[Button]:
    """Foes who were just added or brought back can fight at once, with any heroes who are not fighting yet."""
    state = view.state
    if entry.verb not in ("character add", "character return"):
        return
    arrived = {foes.family(view, who) for who in entry.names if state.roster[who].npc}
    heroes, families = _not_yet_fighting(view)
    if against := [who for name, them in families.items() if name in arrived for who in them]:
        fighters = tuple(map(state.named, (*heroes, *against)))
        for skill in _initiative_skills(state)[:1]:
            roll = suggest("initiative", who=fighters, skill=skill).labelled("Roll initiative")
            yield Button(roll, f"{skill}: {', '.join(who.name for who in fighters)}")
    for who in (who for who in entry.names if state.sheets[who].status == TAKEN_OUT):
        yield Button(suggest("heal", name=state.named(who)).labelled(f"Heal {view.name(who)}"), "Taken Out")
    yield from (button for kind, button in zip(STOCK, _stock(view), strict=False) if kind in arrived)


def actions(view: View[StorypathState], who: str, commands: Sequence[Mapping[str, Any]]) -> Iterator[Group]:
    """Attacks, defenses and the rest. `commands` are the character's latest."""
    state, named = view.state, view.state.named(who)
    opponents = _opponents(view, who)
    if state.fight(who).grappling and not opponents:
        # A grappler can attack nobody else, and a player cannot aim at someone whom they do not know.
        plea = suggest("note", text=f"{named.name} attacks in the grapple, to hurt or break free.")
        fight_back = Button(plea.labelled("Fight back"), "The Judge rolls your attack")
        yield Group("In a grapple with someone unseen", [*_reactions(state, who), fight_back])
        return
    at_hand = bool(state.scene.round) and 0 < len(opponents) <= MOST_OPPONENTS
    others: list[Button] = []
    for place, weapon in enumerate(_arms(state, who)):
        fields = _attack_fields(state, who, weapon, commands)
        pool = pools.pool_of(state, fields["pool"]) if fields["pool"] is not TO_FILL else None
        label, dice = weapon or "Bare hands", pools.size(state, who, pool) if pool else "attack"
        attack = suggest("attack", name=named, target=TO_FILL, **fields)
        if at_hand and pool and place < WEAPONS_AT_HAND and (weapon or not place):
            buttons = [_aimed(view, who, target, attack, "Attack ") for target in opponents]
            yield Group(f"{label}: {' + '.join(pool)}, {dice}", buttons)
        else:
            others.append(Button(attack.labelled(label), dice))
    others.append(
        Button(suggest("attack", name=named, target=TO_FILL, pool=TO_FILL).labelled("Other attack…"))
    )
    yield Group("Fight", [*_reactions(state, who), *others])


def targets(view: View[StorypathState], who: str) -> Menu:
    """The other side first, then everyone else. A grappler has only one choice."""
    state, opponents = view.state, _opponents(view, who)
    rest = [
        other
        for other in state.in_play()
        if not state.fight(who).grappling
        and other not in (who, *opponents)
        and state.sheets[other].status != DEAD
        and not state.roster[other].absent
    ]
    first, second = ([_aimed(view, who, target, retry()) for target in them] for them in (opponents, rest))
    return sheets.targets(first, second, rolls=True)


def ways_to_attack(view: View[StorypathState], who: str, weapon: str = "") -> Menu:
    """Each kind of attack with its usual pool, and the weapon unless it is chosen already."""
    state = view.state
    buttons = [
        Button(
            retry(kind=kind, pool=text).labelled(kind.capitalize()),
            f"{' + '.join(pool)}, {pools.size(state, who, pool)}",
        )
        for kind, text in POOLS.items()
        if (pool := pools.pool_of(state, text)) and (kind == "close" or not state.fight(who).grappling)
    ]
    other = Button(retry().labelled("Another pool…"), form=True)
    arms = [] if weapon else [retry(weapon=arm).labelled(f"With {arm}") for arm in _arms(state, who) if arm]
    return Menu("Attack how?", [Group("", [*buttons, other])], [Option("Weapon", arms)], rolls=True)


def _place(view: View[StorypathState], who: str) -> Place:
    state = view.state
    fight, down = state.fight(who), state.sheets[who].status != ACTIVE
    if not view.sees(who):
        return Place(who, [Cell("down", "warn") if down else Cell("up")], down)
    notes = [Cell("has acted")] if fight.stance.acted and not down else []
    if fight.grappling:
        holds = "holds" if derived.in_control(fight) else "held by"
        notes.append(Cell(f"{holds} {view.name(fight.grappling)}", "warn"))
    return Place(who, notes, down)


def _not_yet_fighting(view: View[StorypathState]) -> tuple[list[str], dict[str, list[str]]]:
    """The heroes, and the foes by family."""
    state = view.state
    able = [it for it in view.in_play() if derived.can_act(state, it) and it not in state.scene.initiative]
    families = foes.families(view, (who for who in able if state.roster[who].npc))
    return [hero for hero in view.resolver.party() if hero in able], families


def _initiative_skills(state: StorypathState) -> list[str]:
    skills = state.words("traits.skills")
    return [skill for skill in INITIATIVE_SKILLS if skill in skills] or skills[:1]


def _stock(view: View[StorypathState]) -> Iterator[Button]:
    """None at a table that has renamed the traits that they use."""
    if all(pools.pool_of(view.state, pool) for pool in POOLS.values()):
        for kind, (traits, weapon) in STOCK.items():
            yield foes.new_foe(view, kind, weapon.partition("=")[0], traits=traits, weapons=(weapon,))


def _opponents(view: View[StorypathState], who: str) -> list[str]:
    """Those of the other side who are up, and in the fight if any of them is."""
    state = view.state
    if held := state.fight(who).grappling:
        return [held] if view.knows(held) else []
    npc = state.roster[who].npc
    across = [
        foe for foe in state.in_play() if state.roster[foe].npc != npc and derived.is_present(state, foe)
    ]
    return [foe for foe in across if foe in state.scene.initiative] or across


def _aimed(view: View[StorypathState], attacker: str, who: str, attack: Suggestion, verb: str = "") -> Button:
    """The attack with its target, and how that target stands if the reader may know."""
    state = view.state
    aimed = attack.filled(target=state.named(who)).labelled(verb + view.name(who))
    if not view.sees(who):
        return Button(aimed)
    return Button(aimed, f"Defense {derived.defense(state, who, attacker)}, {health(state, who).text}")


def _arms(state: StorypathState, who: str) -> list[str]:
    """The weapons that can be attacked with, and last an empty string for bare hands."""
    sheet = state.sheets[who]
    usable = [
        name
        for name, weapon in sheet.weapons.items()
        if weapon.state in ("ready", "thrown") and ("grapple" in weapon.tags or not sheet.fight.grappling)
    ]
    return [*usable, ""]


def _attack_fields(
    state: StorypathState, who: str, weapon: str, commands: Sequence[Mapping[str, Any]]
) -> dict[str, Any]:
    """As the weapon was last used, or else as its tags say. The pool is a blank if it could be a gun."""
    fields: dict[str, Any] = {"weapon": weapon} if weapon else {}
    weapons = state.sheets[who].weapons
    if not weapon or state.fight(who).grappling:
        kind, pool = "close", POOLS["close"]
    elif last := next(
        (it for it in commands if it["verb"] == "attack" and same(it.get("weapon", ""), [weapon])), None
    ):
        kind, pool = last.get("kind", "close").replace("grapple", "close"), last["pool"]
    else:
        shoots = derived.rating(state, who, "Firearms") > derived.rating(state, who, "Close Combat")
        tagged = (kind for tag, kind in KINDS_BY_TAG.items() if tag in weapons[weapon].tags)
        kind = next(tagged, "" if shoots else "close")
        pool = POOLS.get(kind, "")
    if not pools.pool_of(state, pool):
        return {**fields, "pool": TO_FILL}
    return {**fields, "kind": kind, "pool": pool}


def _reactions(state: StorypathState, who: str) -> Iterator[Button]:
    named, sheet = state.named(who), state.sheets[who]
    if not sheet.fight.stance.defended:
        yield Button(suggest("defend", name=named).labelled("Defend"))
        if not sheet.fight.stance.acted:
            yield Button(suggest("defend", name=named, full=True).labelled("Full defense"), "takes the turn")
    if lowest := next(iter(clearable(sheet.fight)), ""):
        yield Button(suggest("recover", name=named, pool=TO_FILL).labelled("Recover"), capitalized(lowest))
    for name, weapon in sheet.weapons.items():
        if weapon.state not in ("ready", "sundered"):
            yield Button(next_steps.ready(state, who, name), weapon.state)
