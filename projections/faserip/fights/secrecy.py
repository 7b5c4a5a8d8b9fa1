"""The fight as the players have seen it (F9)."""

from collections.abc import Iterator

from ledger.entry import E, Entry
from ledger.faserip.fight_state import FOES, Fight
from ledger.faserip.fight_steps import showing_fight
from ledger.faserip.fights.blows import AttackMade
from ledger.faserip.fights.ending import Fallen, FightEnded
from ledger.faserip.fights.initiative import OrderSet
from ledger.faserip.fights.joining import FightBegan, FightJoined, FightLeft
from ledger.faserip.health import wounds
from ledger.faserip.state import DEAD, DYING, INSANE, UNCONSCIOUS, WELL, Faserip
from ledger.log.entries import interleaved
from ledger.names import creation_order
from projections.redaction.knowledge import Knowledge

CONDITIONS: dict[type[wounds.Wound], str] = {
    wounds.KnockedOut: UNCONSCIOUS,
    wounds.Woke: WELL,
    wounds.DyingBegan: DYING,
    wounds.Died: DEAD,
    wounds.WentInsane: INSANE,
}


def public_fight(state: Faserip, known: Knowledge) -> Fight | None:
    """It holds those whom players know and have seen join or trade blows. None if it is all secret."""
    if not (fight := state.fight):
        return None
    start = next(known.history.entries(tag=f"kind:{FightBegan.kind}", newest_first=True)).number

    def numbered(kind: type[E], tag: str = "") -> Iterator[tuple[int, E]]:
        """The events of a kind that players have seen in this fight."""
        for entry in known.history.entries(start - 1, tag=tag or f"kind:{kind.kind}"):
            if not known.withholds(entry):
                yield from ((entry.number, event) for event in entry.events_of(kind))

    sides: dict[str, str] = {}
    moves = [*numbered(FightJoined), *numbered(FightLeft)]
    for _, move in sorted(moves, key=lambda pair: pair[0]):
        if isinstance(move, FightJoined):
            sides[move.who] = move.side
        else:
            sides.pop(move.who, None)
    for who in fight.sides.keys() - sides.keys():
        if any(who in attack.involves() for _, attack in numbered(AttackMade, f"who:{who}")):
            sides[who] = fight.sides[who]
    public = Fight(fight.began, {who: side for who, side in sides.items() if known.knows(who)})
    for _, event in numbered(OrderSet):
        public.places = [who for who in event.places if who in public.sides]
        # Whoever is first of all may be unknown.
        public.first = public.sides[public.places[0]] if public.places else event.first
    public.attacked = [who for who in fight.attacked if who in public.sides and known.sees(who)]
    return public if public.sides else None


def unseen_ending(entry: Entry, known: Knowledge) -> list[int]:
    """Where a public entry, such as a session's end, closes a fight that this reader never saw."""
    places = [place for place, event in enumerate(entry.events) if isinstance(event, FightEnded)]
    if not places or entry.secret:
        return []
    showing = showing_fight(known.today.at(entry.number - 1))
    return places if all(known.is_not_for_them(shown.number) for shown in showing) else []


def with_falls_seen(entry: Entry, known: Knowledge) -> Entry:
    """A fight's end lists the foes whom this reader saw go down and stay down, whatever happened in secret."""
    if not (ends := entry.events_of(FightEnded)):
        return entry
    down = {} if known.is_struck(entry.number) else _seen_down(entry.number, known)
    groups: dict[str, list[str]] = {}
    for who in sorted(down, key=creation_order):
        groups.setdefault(known.group_of(who) or who, []).append(who)
    beaten = tuple(Fallen(tuple(them), None, known.group_of(them[0])) for them in groups.values())
    events = tuple(it.model_copy(update={"beaten": beaten}) if it in ends else it for it in entry.events)
    unsaid = set(ends[0].involves()).difference(*(event.involves() for event in events))
    names = {who: name for who, name in entry.names.items() if who not in unsaid}
    return entry._replace(events=events, names=down | names)


def _seen_down(end: int, known: Knowledge) -> dict[str, str]:
    """The known foes of the fight that ends at this entry who were last seen down, with their names then."""
    log = known.today
    start = next(log.entries(0, end - 1, tag=f"kind:{FightBegan.kind}", newest_first=True), None)
    if start is None:
        return {}

    def in_public(*kinds: type[E]) -> Iterator[tuple[Entry, E]]:
        tagged = interleaved(*(log.entries(start.number - 1, end - 1, tag=f"kind:{it.kind}") for it in kinds))
        told = (entry for entry in tagged if not known.withholds(entry))
        return (
            (entry, it) for entry in told for it in entry.events if isinstance(it, kinds) and not it.secret
        )

    states = {
        (event.who, event.mental): (CONDITIONS[type(event)], entry.names[event.who])
        for entry, event in in_public(*CONDITIONS)
    }
    down = {who: name for (who, _), (condition, name) in states.items() if condition != WELL}
    sides = {joined.who: joined.side for _, joined in in_public(FightJoined)} if down else {}
    if down.keys() - sides.keys():  # They may have joined in secret, and then traded blows in public.
        sides = {who: FOES for _, blow in in_public(AttackMade) for who in blow.involves()} | sides
    return {
        who: name
        for who, name in down.items()
        if sides.get(who) == FOES and known.hides(who) and known.knows(who, end)
    }
