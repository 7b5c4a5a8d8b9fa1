"""The numbers that follow from a sheet and the state of its fight."""

from ledger.storypath.state import ACTIVE, GRAPPLED, Complication, Fight, OpenRoll, Sheet, StorypathState


class UnseenSheet(Sheet):
    """A foe in the players' state. A rule that turns on the sheet allows the attempt, and the true state decides."""

    @classmethod
    def blank(cls) -> "UnseenSheet":
        # No preview may foretell a fall, so the armor never runs out.
        return cls(tier="", traits={}, hard_armor=10**9)


def is_unseen(state: StorypathState, who: str) -> bool:
    return isinstance(state.sheets[who], UnseenSheet)


def rating(state: StorypathState, who: str, trait: str) -> int:
    """An Attribute that the sheet leaves out is 1, and a Skill 0."""
    return state.sheets[who].traits.get(trait, int(trait in state.words("traits.attributes")))


def dice(state: StorypathState, who: str, skill: str, attribute: str) -> int:
    """A plain pool stands in for every Skill that the sheet does not give."""
    trained, plain = rating(state, who, skill), state.sheets[who].pool
    return plain if plain and not trained else trained + rating(state, who, attribute)


def injury_slots(state: StorypathState, who: str) -> list[str]:
    """The name of each slot, in the order that injuries fill them."""
    stamina = rating(state, who, "Stamina")
    for_stamina = sum(stamina >= state.number(f"injuries.{step}") for step in ("sturdy", "mighty"))
    return (
        ["Bruised"] * (state.number("injuries.bruised") + for_stamina)
        + ["Injured"] * state.number("injuries.injured")
        + ["Maimed"] * state.number("injuries.maimed")
    )


def defense(state: StorypathState, who: str, attacker: str = "") -> int:
    """A pin lowers it against everyone but the other grappler."""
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
    """The level of Grappled in this character's grapple, whichever of the two holds it."""
    fight = state.fight(who)
    return (state.fight(fight.grappling) if in_control(fight) else fight).complications[GRAPPLED].level


def turn_order(state: StorypathState) -> list[str]:
    """Most successes first. Player characters win ties."""
    rolled = state.scene.initiative
    return sorted(rolled, key=lambda who: (-rolled[who], state.roster[who].npc))


def can_act(state: StorypathState, who: str) -> bool:
    return state.sheets[who].status == ACTIVE and not state.roster[who].retired


def is_present(state: StorypathState, who: str) -> bool:
    """Whether they can act, and are not absent."""
    return can_act(state, who) and not state.roster[who].absent
