"""The fight as the players have seen it (F9)."""

from collections.abc import Iterator

from ledger.entry import E, Entry
from ledger.faserip.fight_state import Fight
from ledger.faserip.fight_steps import showing_fight
from ledger.faserip.fights.blows import AttackMade
from ledger.faserip.fights.ending import FightEnded
from ledger.faserip.fights.initiative import OrderSet
from ledger.faserip.fights.joining import FightBegan, FightJoined
from ledger.faserip.state import Faserip
from projections.redaction.knowledge import Knowledge


def public_fight(state: Faserip, known: Knowledge) -> Fight | None:
    """It holds those whom players know and have seen join or trade blows. None if it is all secret."""
    if not (fight := state.fight):
        return None
    start = next(known.history.entries(tag=f"kind:{FightBegan.kind}", newest_first=True)).number

    def in_public(kind: type[E], tag: str = "") -> Iterator[E]:
        for entry in known.history.entries(start - 1, tag=tag or f"kind:{kind.kind}"):
            if not known.withholds(entry):
                yield from entry.events_of(kind)

    sides = {joined.who: joined.side for joined in in_public(FightJoined)}
    for who in fight.sides.keys() - sides.keys():
        if any(who in attack.involves() for attack in in_public(AttackMade, f"who:{who}")):
            sides[who] = fight.sides[who]
    public = Fight(fight.began, {who: side for who, side in sides.items() if known.knows(who)})
    for event in in_public(OrderSet):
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
