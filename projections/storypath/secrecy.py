"""What players know of a Storypath campaign."""

from collections.abc import Collection

from msgspec.structs import replace

from ledger.common.characters import CharacterRetired
from ledger.entry import Entry
from ledger.event import Event
from ledger.storypath.characters.complications import ComplicationSuffered
from ledger.storypath.characters.injuries import BackInAction, Killed, TakenOut
from ledger.storypath.characters.weapons import WeaponGained
from ledger.storypath.combat.actions import ActionTaken
from ledger.storypath.combat.scenes import InitiativeRolled
from ledger.storypath.derived import UnseenSheet
from ledger.storypath.rolls.open_rolls import OpenRollEvent, PoolRolled, RollClosed, roll_tag, without_armor
from ledger.storypath.state import (
    ACTIVE,
    DEAD,
    GRAPPLED,
    TAKEN_OUT,
    ComplexAction,
    OpenRoll,
    Scene,
    Sheet,
    StorypathState,
)
from projections.redaction.features import KnownFeatures
from projections.redaction.game import Secrecy
from projections.redaction.knowledge import Knowledge
from projections.redaction.tables import redacted

STATUSES: dict[type[Event], str] = {TakenOut: TAKEN_OUT, Killed: DEAD, BackInAction: ACTIVE}


def _sequels(entry: Entry, known: Knowledge) -> Collection[int]:
    """Whatever spends a secret roll's successes or closes it, with all that follows from that."""
    if entry.command.get("everyone"):
        return ()
    places: list[int] = []
    secret = False
    for place, event in enumerate(entry.events):
        if isinstance(event, PoolRolled):
            break
        if isinstance(event, OpenRollEvent):
            secret = _was_rolled_in_secret(event.who, event.guard, entry.number, known)
        elif isinstance(event, ComplicationSuffered) and _closes_a_roll(entry, place, event.who):
            secret = _was_rolled_in_secret(event.who, False, entry.number, known)
        elif not event.involves() or isinstance(event, ActionTaken | CharacterRetired):
            secret = False
        if secret:
            places.append(place)
    return places


def _closes_a_roll(entry: Entry, place: int, who: str) -> bool:
    """A roll's Complications are suffered just before it closes."""
    return any(isinstance(it, RollClosed) and it.who == who and not it.guard for it in entry.events[place:])


def _was_rolled_in_secret(who: str, guard: bool, before: int, known: Knowledge) -> bool:
    """Of the roll that was open just before an entry. If that entry is struck, its roll may be too."""
    today, number = known.today, before
    while number := today.last_tagged(roll_tag(who, guard), number - 1):
        secret = known.is_not_for_them(number)
        if today.stands(number) or (secret and not today.stands(before)):
            return secret
    return False


def _sheets(state: StorypathState, known: Knowledge) -> dict[str, Sheet]:
    def row(who: str) -> Sheet:
        return (_hero if known.sees(who) else _foe)(state, who, known)

    return redacted(state.sheets, known.knows, row, UnseenSheet.blank)


def _hero(state: StorypathState, who: str, known: Knowledge) -> Sheet:
    sheet = state.sheets[who]
    fight = sheet.fight
    roll, guard = _roll(fight.open, known), _roll(fight.guard, known)
    features = KnownFeatures(known, who)
    weapons = features.among("weapon", sheet.weapons)
    for name, weapon in weapons.items():
        if isinstance(told := features.before_secrets("weapon", name), WeaponGained):
            weapons[name] = replace(weapon, tags=list(told.qualities))
    return replace(sheet, weapons=weapons, fight=replace(fight, open=roll, guard=guard))


def _roll(roll: OpenRoll | None, known: Knowledge) -> OpenRoll | None:
    if not roll or known.is_not_for_them(roll.entry):
        return None
    if roll.target and not known.sees(roll.target):
        roll = replace(roll, injuries_before=0, spent=without_armor(roll.spent))
    return replace(roll, toward="") if roll.toward and not known.sees(roll.toward) else roll


def _foe(state: StorypathState, who: str, known: Knowledge) -> Sheet:
    """Up or down as the table last saw them, and their half of a grapple with a hero."""
    foe, fight = UnseenSheet.blank(), state.fight(who)
    foe.status = next((STATUSES[type(it)] for it in known.witnessed(who) if type(it) in STATUSES), ACTIVE)
    if fight.grappling and known.sees(fight.grappling):
        foe.fight.grappling, foe.fight.pinned = fight.grappling, fight.pinned
        if held := fight.complications.get(GRAPPLED):
            foe.fight.complications[GRAPPLED] = held
    return foe


def _actions(state: StorypathState, known: Knowledge) -> dict[str, ComplexAction]:
    return redacted(state.actions, known.sees, lambda who: _action(state.actions[who], known))


def _action(action: ComplexAction, known: Knowledge) -> ComplexAction:
    """An unknown member keeps their place, as "someone": a side without members would be open to anyone."""
    sides = [
        replace(
            side,
            members=known.among(side.members) or side.members[:1],
            rolled=known.among(side.rolled),
            earners=known.among(side.earners),
        )
        for side in action.sides
    ]
    return replace(action, sides=sides)


def _scene(state: StorypathState, known: Knowledge) -> Scene:
    scene = state.scene
    twists = (twist for twist in scene.twists if known.sees(twist.who) and not known.conceals(twist.entry))
    order = redacted(scene.initiative, lambda who: known.knows(who) and _joined_openly(who, scene, known))
    return replace(
        scene,
        round=0 if scene.initiative and not order else scene.round,
        title="" if known.conceals(scene.entry) else scene.title,
        initiative=order,
        # A twist that was bought with a secret roll's successes is as secret as the roll.
        twists=[twist for twist in twists if not _sequels(known.history.entry(twist.entry), known)],
    )


def _joined_openly(who: str, scene: Scene, known: Knowledge) -> bool:
    """Whether their place in the order was rolled in a public entry."""
    rolls = known.history.entries(scene.entry, tag=f"kind:{InitiativeRolled.kind}", newest_first=True)
    return next((not known.withholds(entry) for entry in rolls if who in entry.names), False)


SECRECY = Secrecy(
    {"pool": lambda state, _: state.pool, "sheets": _sheets, "actions": _actions, "scene": _scene}, _sequels
)
