"""A character's sheet."""

from collections.abc import Iterator

from ledger.names import capitalized
from ledger.spans import Figure, joined, say
from ledger.storypath import derived
from ledger.storypath.characters.complications import describe_consequence, is_faced
from ledger.storypath.characters.enhancement import describe_boost
from ledger.storypath.rolls.open_rolls import spent_on
from ledger.storypath.rolls.pools import called
from ledger.storypath.sheets import CharacterSheet, character_sheet, grapple_json
from ledger.storypath.state import ACTIVE, StorypathState
from projections.document import Block, Cell, Facts, Heading, Line, Table, figure
from projections.sheets import role
from projections.view import View


def sheet(view: View[StorypathState], who: str) -> CharacterSheet:
    return character_sheet(view.state, who, view.name)


def health(state: StorypathState, who: str) -> Cell:
    """The slots filled and the worst of them, as in "2/4 Injured", or the status of one who is out."""
    own, slots = state.sheets[who], derived.injury_slots(state, who)
    if own.status != ACTIVE:
        return Cell(own.status, "bad", "status")
    worst = f" {slots[: own.injuries][-1]}" if own.injuries and slots else ""
    return Cell(say(Figure(own.injuries, len(slots)), worst), "warn" if own.injuries else "", "injuries")


def glance(view: View[StorypathState], who: str) -> dict[str, Cell]:
    state = view.state
    fight = state.fight(who)
    levels = [say(f"{key} ", Figure(held.level)) for key, held in derived.held_complications(fight).items()]
    return {
        "Injuries": health(state, who),
        "Defense": figure(derived.defense(state, who), "defense"),
        "Open": figure(derived.unspent(fight), "unspent"),
        "XP": figure(state.balance(who, "xp"), "xp"),
        "Complications": Cell(joined(", ", levels), "warn"),
    }


def circumstances(view: View[StorypathState], who: str) -> Iterator[tuple[str, str]]:
    """Whatever bears on a character in this scene, each with when it ends."""
    state = view.state
    own, fight = state.sheets[who], state.fight(who)
    for roll in derived.open_rolls(fight):
        spent = joined(", ", (spent_on(purpose, amount) for purpose, amount in roll.spent.items() if amount))
        left = f"{called(roll.traits)}: {roll.unspent} of {roll.successes} unspent"
        if spent:
            left = say(left, " (", spent, ")")
        yield f"Open {roll.verb.replace('-', ' ')}", left if roll.success else "failed, and not yet closed"
    for key, held in derived.held_complications(fight).items():
        when = "" if held.lasting else "this roll: " if is_faced(fight, key) else "next action: "
        yield f"{capitalized(key)} {held.level}", when + describe_consequence(held)
    if grapple := grapple_json(fight, view.name):
        pinned = f"; pinned, {fight.pinned} less Defense against others" if fight.pinned else ""
        holds = "in control of" if grapple["in_control"] else "held by"
        yield "Grapple", f"{holds} {grapple['with']}{pinned}"
    for boost in fight.boosts:
        yield f"Enhancement {boost.amount}", f"for {describe_boost(boost, view.name(boost.against))}"
    temporary = (
        (fight.difficult, f"Difficulty +{fight.difficult}", "against them, until their next roll"),
        (fight.stance.brace, f"Braced {fight.stance.brace}", "soft armor until the round ends"),
        (
            fight.cover,
            f"Cover {fight.cover}",
            f"until {'they move' if fight.cover_lasts else 'the round ends'}",
        ),
        (fight.stance.committed, "Turn", f"given to {fight.stance.committed}"),
        (fight.armor_sundered, "Armor", "sundered until the scene ends"),
        (fight.moved, "Last move", f"has {fight.moved}"),
    )
    yield from ((label, text) for holds, label, text in temporary if holds)
    yield from ((name, weapon.state) for name, weapon in own.weapons.items() if weapon.state != "ready")


def page(view: View[StorypathState], who: str) -> Iterator[Block]:
    data = sheet(view, who)
    yield Heading(data["name"])
    yield Line(", ".join(filter(None, (f"{data['tier'].title()} tier", role(view, who)))), "dim")
    numbers = (
        ("Plain pool", data["pool"], "pool"),
        ("Soft armor", data["soft_armor"], "soft_armor"),
        ("Hard armor left", data["hard_armor_left"], "hard_armor_left"),
        ("Scale", data["scale"], "scale"),
        ("Maiming injuries", data["severed"], "severed"),
        ("XP owed", data["owed"], "owed"),
    )
    yield Facts(
        [
            ("Injuries", health(view.state, who)),
            ("Defense", figure(data["defense"], "defense")),
            *((label, figure(value, path)) for label, value, path in numbers if value),
            ("XP", figure(data["xp"], "xp")),
        ]
    )
    for group in ("attributes", "skills"):
        if rated := [(name, figure(dots, f"{group}.{name}")) for name, dots in data[group].items() if dots]:
            yield Heading(group.title())
            yield Facts(rated)
    if weapons := data["weapons"]:
        rows = [[name, ", ".join(weapon["tags"]), weapon["state"]] for name, weapon in weapons.items()]
        yield Table(["Weapon", "Tags", "State"], rows, title="Weapons")
    if now := list(circumstances(view, who)):
        yield Heading("In this scene")
        yield Facts(now)
