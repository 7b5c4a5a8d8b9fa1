"""The Popularity that goes with a deed, a victory or a defeat, and what a recap says of it and of gear (C4)."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ledger.advice import Advice, advise, suggest
from ledger.common.several import each_of
from ledger.entry import Entry, events_in
from ledger.event import Event
from ledger.faserip.characters.equipment import GearGained
from ledger.faserip.characters.sheet import FeatureDropped
from ledger.faserip.karma.charity import CHARITY
from ledger.faserip.karma.deeds import deed_kinds
from ledger.faserip.state import POPULARITY, Faserip
from ledger.faserip.traits import TraitMoved
from ledger.model.accounts import Transfer
from ledger.names import counted, listed, pick
from projections.lens import Moment
from projections.pending import for_its_audience
from projections.story.moments import moment_of
from projections.view import View

FAME_AND_GEAR = "Popularity and gear"


def offers(view: View[Faserip], entry: Entry) -> Iterator[Advice]:
    """It is only offered, since the Judge knows who saw it. The evil court no such fame."""
    state = view.state
    for them, change, reason in _occasions(state, entry):
        heroes = [who for who in them if not state.roster[who].npc and state.heroes[who].ethos != "evil"]
        if heroes and change:
            named = tuple(map(state.named, heroes))
            adjust = suggest(
                "adjust",
                name=named if named[1:] else named[0],
                trait=POPULARITY,
                change=change,
                reason=reason,
                **for_its_audience(view, entry),
            )
            text = (
                f"For {reason}, {listed(hero.name for hero in named)} may {'gain' if change > 0 else 'lose'}"
            )
            yield advise(f"{text} {abs(change)} Popularity", adjust.labelled(f"{change:+} Popularity"))


def _occasions(state: Faserip, entry: Entry) -> Iterator[tuple[Sequence[str], int, str]]:
    command = entry.command.get("asked", entry.command)
    verb, who = command.get("verb"), command.get("who", ())
    gains = [it for it in entry.events_of(Transfer) if it.source == "sources:deed"]
    if verb == "victory":
        if villains := sum(_is_costumed(state, foe) for foe in each_of(command["foe"])):
            beaten = "a costumed villain" if villains == 1 else counted(villains, "costumed villain")
            yield who, villains * state.number("popularity.victory"), f"beating {beaten}"
    elif verb == "defeat" and command.get("public"):
        yield who, -state.number("popularity.public_defeat"), "a public defeat"
    elif verb == "deed" and pick(command["kind"], deed_kinds(state), "deed", whole=True) in (
        "rescue",
        "imperilment",
    ):
        if command.get("role", "stop") == "stop":
            yield _gainers(gains), state.number("popularity.rescue"), "a rescue"
    else:
        # Its roll may have been settled by a later entry than the deed's.
        yield (
            _gainers([it for it in gains if it.reason in CHARITY]),
            state.number("popularity.charity"),
            "charity",
        )


def _is_costumed(state: Faserip, foe: str) -> bool:
    """Minions and numbered guards are not. A foe who is given as a rank may be."""
    return foe not in state.roster or not (state.roster[foe].minion or state.roster[foe].group)


def _gainers(gains: Sequence[Transfer]) -> list[str]:
    return list(dict.fromkeys(gain.target.partition(":")[0] for gain in gains))


def fame_and_gear(view: View[Faserip], entries: Sequence[Entry]) -> Iterator[Moment]:
    """Gear as it comes and goes, and then each hero's Popularity over the whole evening."""
    changes: Counter[str] = Counter()
    latest: dict[str, tuple[Entry, TraitMoved]] = {}
    for entry, event in events_in(entries, Event):
        if isinstance(event, TraitMoved) and event.trait == POPULARITY:
            changes[event.who] += event.change
            latest[event.who] = entry, event
        elif isinstance(event, GearGained) or (
            isinstance(event, FeatureDropped) and _was_gear(view, entry, event)
        ):
            yield moment_of(FAME_AND_GEAR, entry, event)
    for who, (entry, moved) in latest.items():
        if change := changes[who]:
            text = (
                f"{entry.names_then[who]}'s Popularity {'rises' if change > 0 else 'falls'} by {abs(change)}"
            )
            yield Moment(FAME_AND_GEAR, entry.number, f"{text}, to {moved.number}", (who,))


def _was_gear(view: View[Faserip], entry: Entry, dropped: FeatureDropped) -> bool:
    if dropped.sort:
        return dropped.sort == "gear"
    return dropped.name in view.then(view.history.at(entry.number - 1)).state.heroes[dropped.who].gear
