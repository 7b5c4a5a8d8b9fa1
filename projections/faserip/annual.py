"""FASERIP's share in the annual."""

from collections.abc import Iterator, Sequence
from typing import cast

from ledger.entry import Entry, events_in
from ledger.event import Event
from ledger.faserip.characters.sheet_json import HeroJson
from ledger.faserip.health.wounds import Died, DyingBegan, DyingStopped, RankLost, Revived, WentInsane, Wound
from ledger.faserip.karma.adventures import AdventureEnded, AdventureStarted
from ledger.faserip.rolls.results import RollResult
from ledger.faserip.rolls.stunts import StuntMastered
from ledger.faserip.state import Faserip, stamina
from ledger.log.entries import interleaved
from projections.faserip.highlights import dice, saved_by_karma
from projections.lens import Adventure, Moment, Portrait
from projections.story.moments import MASTERED, NEAR_DEATHS, STORY, told_under
from projections.view import View


def milestones(view: View[Faserip], entries: Sequence[Entry]) -> Iterator[Moment]:
    for moment in told_under(STORY, entries, Died, Revived, WentInsane):
        if not view.state.roster[moment.who[0]].minion:
            yield moment
    for entry, event in events_in(entries, StuntMastered):
        text = f'{entry.names_then[event.who]} mastered "{event.stunt}"'
        yield Moment(MASTERED, entry.number, text, (event.who,))
    yield from _near_deaths(view, entries)
    yield from dice(view, entries)


def _near_deaths(view: View[Faserip], entries: Sequence[Entry]) -> Iterator[Moment]:
    """Those that a hero came through. A death is part of the story."""
    lowest: dict[tuple[str, bool], str] = {}
    for entry, event in events_in(entries, Event):
        if not (isinstance(event, Wound | RollResult) and event.who and view.sees(event.who)):
            continue
        names, text = entry.names_then, ""
        if isinstance(event, DyingBegan):
            lowest.pop((event.who, event.mental), None)
        elif isinstance(event, RankLost):
            lowest[event.who, event.mental] = f", with {stamina(event.mental)} down to {event.rank},"
        elif isinstance(event, DyingStopped):
            text = f"was {'fading' if event.mental else 'dying'}{lowest.pop((event.who, event.mental), '')}"
            text += f" and was saved by {names[event.helper]}" if event.helper else " and was saved"
        elif isinstance(event, Revived):
            text = "died, and was brought back"
        elif isinstance(event, RollResult) and saved_by_karma(view.state, event):
            text = f"passed a Kill check only by paying {event.karma} Karma"
        if text:
            yield Moment(NEAR_DEATHS, entry.number, f"{names[event.who]} {text}", (event.who,))


def portrait(view: View[Faserip], who: str) -> Portrait:
    sheet = cast(HeroJson, view.sheet(who))

    def ranked(number: int) -> str:
        return f"{view.state.ladder.of(number).name} {number}"

    return {
        "Abilities": {
            **{name.capitalize(): ranked(ability["full"]) for name, ability in sheet["abilities"].items()},
            "Resources": ranked(sheet["resources"]["number"]),
            "Popularity": str(sheet["popularity"]),
        },
        "Powers": {name: ranked(power["number"]) for name, power in sheet["powers"].items()},
        "Stunts": {name: "" for name, stunt in sheet["stunts"].items() if stunt["mastered"]},
        "Talents": dict.fromkeys(sheet["talents"], ""),
        "Contacts": dict.fromkeys(sheet["contacts"], ""),
    }


def adventures(view: View[Faserip]) -> Sequence[Adventure]:
    found: list[Adventure] = []
    under_way = False
    bounds = (view.entries(tag=f"kind:{kind.kind}") for kind in (AdventureStarted, AdventureEnded))
    for entry in interleaved(*bounds):
        started = entry.events_of(AdventureStarted)
        if under_way:
            found[-1] = found[-1]._replace(last=entry.number - bool(started))
        found += (Adventure(start.name, entry.number, view.number) for start in started)
        under_way = bool(started)
    return found
