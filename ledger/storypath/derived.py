"""The numbers that follow from a sheet and the state of its fight."""

from ledger.errors import Refusal
from ledger.model.state import State
from ledger.storypath.state import (
    ACTIVE,
    DEAD,
    GRAPPLED,
    Complication,
    Fight,
    OpenRoll,
    StorypathState,
)


def rating(state: StorypathState, who: str, trait: str) -> int:
    return state.sheets[who].traits.get(trait, int(trait in state.words("traits.attributes")))


def injury_slots(state: StorypathState, who: str) -> list[str]:
    stamina = rating(state, who, "Stamina")
    hardy = sum(stamina >= state.number(f"injuries.{step}") for step in ("sturdy", "mighty"))
    return (
        ["Bruised"] * (state.number("injuries.bruised") + hardy)
        + ["Injured"] * state.number("injuries.injured")
        + ["Maimed"] * state.number("injuries.maimed")
    )


def defense(state: StorypathState, who: str, attacker: str = "") -> int:
    fight = state.fight(who)
    pinned = 0 if attacker == fight.grappling else fight.pinned
    return max(state.number("combat.defense"), fight.stance.defense - pinned)


def soft_armor(state: StorypathState, who: str) -> int:
    sheet = state.sheets[who]
    return sheet.fight.stance.brace + (0 if sheet.fight.armor_sundered else sheet.soft_armor)


def hard_armor_left(state: StorypathState, who: str) -> int:
    sheet = state.sheets[who]
    return 0 if sheet.fight.armor_sundered else max(0, sheet.hard_armor - sheet.fight.armor_filled)


def open_rolls(fight: Fight) -> list[OpenRoll]:
    return [roll for roll in (fight.open, fight.guard) if roll]


def unspent(fight: Fight) -> int:
    return sum(roll.unspent for roll in open_rolls(fight))


def waiting_enhancement(fight: Fight) -> int:
    return sum(boost.amount for boost in fight.boosts)


def held_complications(fight: Fight) -> dict[str, Complication]:
    """Every Complication on a character: those that wait, and those that an open roll is facing."""
    return fight.complications | fight.open.facing if fight.open else fight.complications


def in_control(fight: Fight) -> bool:
    return bool(fight.grappling) and GRAPPLED not in fight.complications


def grapple_level(state: StorypathState, who: str) -> int:
    fight = state.fight(who)
    return (state.fight(fight.grappling) if in_control(fight) else fight).complications[GRAPPLED].level


def turn_order(state: StorypathState) -> list[str]:
    """Most successes first. Player characters win ties."""
    rolled = state.scene.initiative
    return sorted(rolled, key=lambda who: (-rolled[who], state.roster[who].npc))


def can_act(state: StorypathState, who: str) -> bool:
    return state.sheets[who].status == ACTIVE and not state.roster[who].retired


def check_in_play(state: State, who: str) -> None:
    if state.roster[who].retired:
        raise Refusal(f"{state.name_of(who)} has retired. `character return` brings them back.")


def check_alive(state: StorypathState, who: str) -> None:
    check_in_play(state, who)
    if state.sheets[who].status == DEAD:
        raise Refusal(f"{state.name_of(who)} is dead. If that is a mistake, `undo` or `revert` the blow.")


def check_able(state: StorypathState, who: str) -> None:
    check_alive(state, who)
    if state.sheets[who].status != ACTIVE:
        raise Refusal(f"{state.name_of(who)} is Taken Out and cannot act. `heal` brings them back.")
