"""A character's sheet."""

from collections.abc import Iterator
from typing import Any

from ledger.names import Names
from ledger.storypath import standing
from ledger.storypath.characters.complications import is_faced, threat, titled
from ledger.storypath.characters.enhancement import waits_for
from ledger.storypath.state import ACTIVE, Fight, OpenRoll, StorypathState
from projections.document import Block, Cell, Facts, Heading, Line, Table, figure
from projections.sheets import listing_json, role
from projections.view import View


def names_in(view: View) -> Names:
    return Names({who: view.name(who) for who in view.state.roster})


def sheet(view: View, who: str) -> dict[str, Any]:
    state: StorypathState = view.state
    it, fight = state.sheets[who], state.fight(who)
    slots = standing.injury_slots(state, who)
    return {
        **listing_json(view, who),
        "tier": it.tier,
        "status": it.status,
        "xp": state.balance(who, "xp"),
        "owed": state.owed.get(who, 0),
        **{
            group: {trait: standing.rating(state, who, trait) for trait in state.words(f"traits.{group}")}
            for group in ("attributes", "skills")
        },
        "scale": it.scale,
        "defense": standing.defense(state, who),
        "difficult": fight.difficult,
        "soft_armor": standing.soft_armor(state, who),
        "hard_armor": it.hard_armor,
        "hard_armor_left": standing.hard_armor_left(state, who),
        "cover": fight.cover,
        "injuries": it.injuries,
        "injury_slots": len(slots),
        "conditions": slots[: it.injuries],
        "severed": it.severed,
        "unspent": standing.unspent(fight),
        "open_rolls": [_roll(view, roll) for roll in visible_rolls(view, fight)],
        "enhancement": standing.waiting_enhancement(fight),
        "complications": {key: held.level for key, held in standing.held(fight).items()},
        "grapple": _grapple(view, fight),
        "moved": fight.moved or None,
        "weapons": {name: {"tags": list(one.tags), "state": one.state} for name, one in it.weapons.items()},
    }


def visible_rolls(view: View, fight: Fight) -> list[OpenRoll]:
    return [roll for roll in standing.open_rolls(fight) if not view.conceals(roll.entry)]


def _roll(view: View, roll: OpenRoll) -> dict[str, Any]:
    return {
        "kind": roll.attack or roll.verb,
        "pool": "+".join(roll.traits),
        "target": view.name(roll.target) if roll.target else None,
        "tags": list(roll.tags),
        "successes": roll.successes,
        "spent": dict(roll.spent),
        "unspent": roll.unspent,
        "stunts": dict(roll.bought),
    }


def _grapple(view: View, fight: Fight) -> dict[str, Any] | None:
    if not fight.grappling:
        return None
    return {
        "with": view.name(fight.grappling),
        "in_control": standing.in_control(fight),
        "pinned": fight.pinned,
    }


def health(state: StorypathState, who: str) -> Cell:
    it, slots = state.sheets[who], standing.injury_slots(state, who)
    if it.status != ACTIVE:
        return Cell(it.status, "bad", "status")
    worst = f" {slots[: it.injuries][-1]}" if it.injuries and slots else ""
    return Cell(f"{it.injuries}/{len(slots)}{worst}", "warn" * bool(it.injuries), "injuries")


def glance(view: View, who: str) -> dict[str, Cell]:
    state: StorypathState = view.state
    fight = state.fight(who)
    held = ", ".join(f"{key} {it.level}" for key, it in standing.held(fight).items())
    return {
        "Injuries": health(state, who),
        "Defense": figure(standing.defense(state, who), "defense"),
        "Open": figure(standing.unspent(fight), "unspent"),
        "XP": figure(state.balance(who, "xp"), "xp"),
        "Complications": Cell(held, "warn"),
    }


def circumstances(view: View, who: str) -> Iterator[tuple[str, str]]:
    """Whatever bears on a character in this scene, each with when it ends."""
    state: StorypathState = view.state
    it, fight = state.sheets[who], state.fight(who)
    for roll in visible_rolls(view, fight):
        spent = ", ".join(f"{amount} on {purpose}" for purpose, amount in roll.spent.items() if amount)
        told = f"{'+'.join(roll.traits)}: {roll.unspent} of {roll.successes} unspent" + f" ({spent})" * bool(
            spent
        )
        yield f"Open {roll.verb.replace('-', ' ')}", told if roll.success else "failed; `done` closes it"
    for key, held in standing.held(fight).items():
        when = "" if held.lasting else "this roll: " if is_faced(fight, key) else "next action: "
        yield f"{titled(key)} {held.level}", when + threat(held)
    if grapple := _grapple(view, fight):
        pinned = f"; pinned, {fight.pinned} less Defense against others" * bool(fight.pinned)
        yield (
            "Grapple",
            f"{'in control of' if grapple['in_control'] else 'held by'} {grapple['with']}{pinned}",
        )
    for boost in fight.boosts:
        yield f"Enhancement {boost.amount}", f"for {waits_for(boost, names_in(view))}"
    passing = (
        (fight.difficult, f"Difficulty +{fight.difficult}", "against them, until their next roll"),
        (fight.stance.brace, f"Braced {fight.stance.brace}", "soft armor until the round ends"),
        (
            fight.cover,
            f"Cover {fight.cover}",
            "until they move" if fight.cover_lasts else "until the round ends",
        ),
        (fight.stance.committed, "Turn", f"given to {fight.stance.committed}"),
        (fight.armor_sundered, "Armor", "sundered until the scene ends"),
        (fight.moved, "Last move", f"has {fight.moved}"),
    )
    yield from ((label, text) for holds, label, text in passing if holds)
    yield from ((name, weapon.state) for name, weapon in it.weapons.items() if weapon.state != "ready")


def page(view: View, who: str) -> Iterator[Block]:
    data = sheet(view, who)
    yield Heading(data["name"])
    yield Line(", ".join(filter(None, (f"{data['tier'].title()} tier", role(view, who)))), "dim")
    numbers = {"Soft armor": "soft_armor", "Hard armor left": "hard_armor_left", "Scale": "scale"}
    numbers |= {"Maiming injuries": "severed", "XP owed": "owed"}
    yield Facts(
        [
            ("Injuries", health(view.state, who)),
            ("Defense", figure(data["defense"], "defense")),
            *((label, figure(data[path], path)) for label, path in numbers.items() if data[path]),
            ("XP", figure(data["xp"], "xp")),
        ]
    )
    for group in ("attributes", "skills"):
        if rated := [(name, figure(dots, f"{group}.{name}")) for name, dots in data[group].items() if dots]:
            yield Heading(group.title())
            yield Facts(rated)
    if weapons := data["weapons"]:
        rows = [[name, ", ".join(it["tags"]), it["state"]] for name, it in weapons.items()]
        yield Table(["Weapon", "Tags", "State"], rows)
    if now := list(circumstances(view, who)):
        yield Heading("In this scene")
        yield Facts(now)
