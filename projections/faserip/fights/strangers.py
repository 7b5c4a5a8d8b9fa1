"""An attack on several, without those of its targets whom the reader has yet to meet (F9)."""

from collections.abc import Sequence
from dataclasses import replace

from ledger.entry import Entry
from ledger.event import Event
from ledger.faserip.fights.blows import AttackMade, AttackResolved
from ledger.faserip.rolls.results import Rolled
from ledger.faserip.state import RollStakes
from projections.redaction.knowledge import Knowledge


def without_unmet_targets(entry: Entry, known: Knowledge) -> Entry:
    """A "someone" for each would tell how many lie in wait. One stays only where all of the targets are unknown."""
    if not any(map(_is_on_several, entry.events)):
        return entry

    def met(targets: Sequence[str]) -> tuple[str, ...]:
        return tuple(who for who in targets if known.knows(who, entry.number)) or tuple(targets[:1])

    def staked(stakes: RollStakes) -> RollStakes:
        kept = met(stakes.targets)
        if stakes.attack:
            return replace(stakes, attack=replace(stakes.attack, target=kept))
        columns = (it for who, it in zip(stakes.targets, stakes.columns, strict=False) if who in kept)
        return replace(stakes, subject=kept[0], rest=kept[1:], columns=tuple(columns))

    def seen(event: Event) -> Event | None:
        match event:
            case AttackMade():
                target, *others = met((event.target, *event.others))
                return event.model_copy(update={"target": target, "others": tuple(others)})
            case AttackResolved():
                struck = [it.target for it in entry.events_of(AttackResolved) if it.who == event.who]
                return event if event.target in met(struck) else None
            case Rolled(stakes=RollStakes() as stakes):
                return event.model_copy(update={"stakes": staked(stakes)})
        return event

    events = (seen(event) if _is_on_several(event) else event for event in entry.events)
    return entry._replace(events=tuple(filter(None, events)))


def _is_on_several(event: Event) -> bool:
    if type(event) is Rolled:
        return event.stakes is not None and len(event.stakes.targets) > 1
    if type(event) is AttackMade:
        return bool(event.others)
    return type(event) is AttackResolved and event.by_name
