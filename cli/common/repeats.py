"""Doing again what was done before: for the same character, or to the next one."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from cli.verbs.controls import Button
from ledger.advice import suggest
from ledger.entry import Entry
from projections.view import View

# How many of a character's latest entries are looked through.
LOOKED_THROUGH = 40
MOST_OTHERS = 8


def latest_commands(view: View, who: str) -> list[Mapping[str, Any]]:
    """What a character did lately, newest first. Fields that were left at their defaults are absent."""
    entries = islice(view.entries(tag=f"who:{who}", newest_first=True), LOOKED_THROUGH)
    return [entry.command for entry in entries if entry.command.get("name") == who]


def same_for_others(view: View, entry: Entry, candidates: list[str], what: str) -> Iterator[Button]:
    """The entry's command for each further character, as when one blast catches several."""
    fields = {name: value for name, value in entry.command.items() if name not in ("verb", "name")}
    done = set()
    for earlier in view.entries(upto=entry.number, newest_first=True):
        if {**earlier.command, "name": ""} != {**entry.command, "name": ""}:
            break
        done.add(earlier.command["name"])
    roster, hit = view.state.roster, entry.command["name"]
    others = [who for who in candidates if who not in done and not roster[who].absent]
    others.sort(key=lambda who: roster[who].npc != roster[hit].npc)
    for who in others[:MOST_OTHERS]:
        again = suggest(entry.verb, name=view.state.named(who), **fields)
        yield Button(again.labelled(f"{view.name(who)} too"), what)
