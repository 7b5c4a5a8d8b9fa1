"""Injuries fill cover, hard armor, then the slots of the sheet. One more is Taken Out."""

from collections.abc import Iterator
from typing import Annotated

from ledger.advice import advise
from ledger.command import Command
from ledger.event import Event
from ledger.grammar import Amount, NameArg, Wording, arg
from ledger.names import Names, counted, listed
from ledger.storypath import next_steps
from ledger.storypath.characters.grapples import release
from ledger.storypath.checks import check_alive
from ledger.storypath.derived import hard_armor_left, injury_slots
from ledger.storypath.events import CharacterEvent, StorypathDecision, emit_all
from ledger.storypath.state import ACTIVE, DEAD, TAKEN_OUT, StorypathState


class CoverStruck(CharacterEvent):
    kind = "cover_struck"
    in_scene = True

    boxes: int

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).cover -= self.boxes

    def tell(self, names: Names) -> str:
        return f"{names[self.who]}'s cover absorbs {counted(self.boxes, 'injury', 'injuries')}"


class ArmorStruck(CharacterEvent):
    kind = "armor_struck"
    in_scene = True

    boxes: int

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).armor_filled += self.boxes

    def tell(self, names: Names) -> str:
        return f"{names[self.who]}'s hard armor absorbs {counted(self.boxes, 'injury', 'injuries')}"


class InjuriesTaken(CharacterEvent):
    kind = "injuries_taken"
    in_scene = True
    tone = "bad"

    slots: tuple[str, ...]

    def apply(self, state: StorypathState) -> None:
        state.sheets[self.who].injuries += len(self.slots)

    def tell(self, names: Names) -> str:
        return (
            f"{names[self.who]} takes {counted(len(self.slots), 'injury', 'injuries')}: {listed(self.slots)}"
        )

    def without_cause(self) -> Event:
        return self.model_copy(update={"other": "", "secret": False})


class InjuriesHealed(CharacterEvent):
    kind = "injuries_healed"
    in_scene = True
    tone = "good"
    withheld = ()

    count: int

    def apply(self, state: StorypathState) -> None:
        sheet = state.sheets[self.who]
        sheet.injuries -= self.count
        sheet.severed = min(sheet.severed, sheet.injuries)

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} heals {counted(self.count, 'injury', 'injuries')}"


class TakenOut(CharacterEvent):
    kind = "taken_out"
    in_scene = True
    plain_sight = True
    told = "{who} is Taken Out"
    tone = "bad"

    def apply(self, state: StorypathState) -> None:
        state.sheets[self.who].status = TAKEN_OUT


class Killed(CharacterEvent):
    kind = "killed"
    in_scene = True
    told = "{who} is killed by {other}"
    plain_sight = True
    tone = "bad"

    def apply(self, state: StorypathState) -> None:
        state.sheets[self.who].status = DEAD


class BackInAction(CharacterEvent):
    kind = "back_in_action"
    plain_sight = True
    told = "{who} is back in action"
    tone = "good"

    def apply(self, state: StorypathState) -> None:
        state.sheets[self.who].status = ACTIVE


def injure(
    state: StorypathState, who: str, count: int, by: str, *, shot: bool = False, kills: bool = False
) -> list[Event]:
    """The events of `count` injuries. Cover stops only what is `shot`, and a player character never dies."""
    sheet = state.sheets[who]
    if sheet.status == DEAD:
        return []
    events: list[Event] = []
    covered = min(count, sheet.fight.cover) if shot else 0
    if covered:
        events.append(CoverStruck(who=who, boxes=covered))
    if armored := min(count - covered, hard_armor_left(state, who)):
        events.append(ArmorStruck(who=who, boxes=armored))
    if not (through := count - covered - armored):
        return events
    slots = injury_slots(state, who)
    if filled := [*slots, "Taken Out"][sheet.injuries :][:through]:
        events.append(InjuriesTaken(who=who, other=by, slots=tuple(filled)))
    if sheet.injuries + through > len(slots):
        if kills and state.roster[who].npc:
            events.append(Killed(who=who, other=by))
        elif sheet.status == ACTIVE:
            events.append(TakenOut(who=who))
        events += release(state, who)
    return events


def update_status(state: StorypathState, who: str) -> Iterator[Event]:
    """Take a character out or bring them back, after healing or a change to the number of slots."""
    sheet = state.sheets[who]
    over_limit = sheet.injuries > len(injury_slots(state, who))
    if over_limit and sheet.status == ACTIVE:
        yield TakenOut(who=who)
        yield from release(state, who)
    elif not over_limit and sheet.status == TAKEN_OUT:
        yield BackInAction(who=who)


class Heal(Command):
    """Clear injuries, the worst first: all of them if no number is given."""

    verb = "heal"
    requested_as = "healing"
    section = "Combat"
    example = "heal Ilsa 1"

    name: NameArg
    count: Annotated[Amount | None, arg("N"), Wording("Injuries", "All of them, if blank.")] = None

    def decide(self, decision: StorypathDecision) -> None:
        state, who = decision.state, self.name
        check_alive(state, who)
        if not (injuries := state.sheets[who].injuries):
            advice = "Hard armor clears when the scene ends."
            raise state.refusal(who, "has no injuries to heal.", advice, field="name")
        decision.emit(InjuriesHealed(who=who, count=min(self.count or injuries, injuries)))
        emit_all(decision, update_status(state, who))


class Injure(Command):
    """Deal injuries that come from no attack: a fall, a fire, a paper sheet. Hard armor absorbs them first."""

    verb = "injure"
    requested_as = "an injury to be recorded"
    section = "Combat"
    example = 'injure Ilsa 1 --note "fell from the roof"'

    name: NameArg
    count: Annotated[Amount, arg("N"), Wording("Injuries", "One, if blank.")] = 1

    def decide(self, decision: StorypathDecision) -> None:
        state, who = decision.state, self.name
        check_alive(state, who)
        if not (events := injure(state, who, self.count, "")):
            advice = advise("Heal them first", next_steps.heal(state, who))
            raise state.refusal(who, "is already Taken Out, and can take no more.", advice, field="name")
        emit_all(decision, events)
