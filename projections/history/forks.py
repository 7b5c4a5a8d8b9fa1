"""What other rules would have changed: who would have gained, lost, lived or died."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, TypedDict

from ledger.advice import suggest
from ledger.common.amending.skips import CommandSkipped
from ledger.entry import events_in
from ledger.integrity.redecision import LeftOut
from ledger.model.settings import spelled
from ledger.model.sheets import leaves
from ledger.model.state import CHARACTER, Listing
from ledger.names import counted
from projections.document import Block, Cell, Heading, Lazy, Line, Report, Table
from projections.statements import balances
from projections.view import View

MOST_SHOWN = 20
FATES = {
    "died": "would have died",
    "lived": "would have lived",
    "missing": "would not be in the campaign",
    "new": "would be in the campaign",
}


class ForkedValue(TypedDict):
    path: str
    played: Any
    forked: Any


class ForkedSheet(TypedDict):
    """`gains` is how much more of each unit the fork would leave."""

    name: str
    fate: Literal["died", "lived", "missing", "new"] | None
    gains: dict[str, int]
    changes: list[ForkedValue]


class SkippedJson(TypedDict):
    entry: int
    verb: str
    reason: str


class LeftOutJson(TypedDict):
    entry: int
    name: str
    value: str
    reason: str


class ComparisonJson(TypedDict):
    left_out: list[LeftOutJson]
    differences: list[ForkedSheet]
    skipped: list[SkippedJson]


def comparison(played: View, forked: View, left_out: Sequence[LeftOut] = ()) -> Report[ComparisonJson]:
    """`forked` is `played` under other rules, so the same id means the same character in both."""
    everyone = dict.fromkeys([*played.state.roster, *forked.state.roster])
    outcomes = {who: _outcome(played, forked, who) for who in everyone}
    skipped: list[SkippedJson] = [
        {"entry": entry.number, "verb": event.verb, "reason": event.reason}
        for entry, event in events_in(forked.entries(tag=f"kind:{CommandSkipped.kind}"), CommandSkipped)
    ]
    differing = {who: it for who, it in outcomes.items() if it["fate"] or it["gains"] or it["changes"]}
    data: ComparisonJson = {
        "differences": list(differing.values()),
        "left_out": [
            {"entry": it.entry, "name": it.name, "value": it.value, "reason": it.reason} for it in left_out
        ],
        "skipped": skipped,
    }
    order = sorted(
        differing, key=lambda who: _prominence(played.state.roster.get(who) or forked.state.roster[who])
    )
    return Report(data, Lazy(_page, [differing[who] for who in order], left_out, skipped))


def _prominence(listing: Listing) -> tuple[bool, ...]:
    """Sorts the heroes first, then what they share, then the Judge's characters, with minions last."""
    return listing.minion, listing.npc, listing.sort != CHARACTER, listing.retired


def _outcome(played: View, forked: View, who: str) -> ForkedSheet:
    if who not in forked.state.roster:
        return {"name": played.name(who), "fate": "missing", "gains": {}, "changes": []}
    if who not in played.state.roster:
        return {"name": forked.name(who), "fate": "new", "gains": {}, "changes": []}
    was_dead, is_dead = (
        view.state.roster[who].sort == CHARACTER and view.system.is_dead(view.state, who)
        for view in (played, forked)
    )
    gains = {
        unit: sum(balances(forked, who, unit).values()) - sum(balances(played, who, unit).values())
        for unit in {**played.system.units(played.state), **forked.system.units(forked.state)}.values()
    }
    before, after = (dict(leaves(view.sheet(who))) for view in (played, forked))
    return {
        "name": played.name(who),
        "fate": None if was_dead == is_dead else "died" if is_dead else "lived",
        "gains": {unit: gain for unit, gain in gains.items() if gain},
        "changes": [
            {"path": path, "played": before.get(path), "forked": after.get(path)}
            for path in before | after
            if before.get(path) != after.get(path)
        ],
    }


def _page(
    differences: list[ForkedSheet], left_out: Sequence[LeftOut], skipped: list[SkippedJson]
) -> Iterator[Block]:
    yield Heading("Under these rules")
    if not differences:
        yield Line("Every sheet would be just as it is.")
    for it in differences:
        if it["fate"]:
            yield Line(f"{it['name']} {FATES[it['fate']]}.", "good" if it["fate"] == "lived" else "bad")
        for unit, gain in it["gains"].items():
            more, tone = ("more", "good") if gain > 0 else ("less", "bad")
            yield Line(f"{it['name']} would have {abs(gain):,} {more} {unit}.", tone)
    for part in left_out:
        yield Line(f"{part.name} would go without {part.value}. {part.reason}", "warn", part.entry)
    rows: list[list[str | Cell]] = [
        [sheet["name"], change["path"], _value(change["played"]), _value(change["forked"])]
        for sheet in differences
        for change in sheet["changes"]
    ]
    if rows:
        yield Table(["Name", "On the sheet", "As played", "In the fork"], rows)
    if skipped:
        yield Heading(f"{counted(len(skipped), 'command')} would have been refused")
        for command in skipped[:MOST_SHOWN]:
            yield Line(f"{command['verb']}: {command['reason']}", "warn", command["entry"])
    if len(skipped) > MOST_SHOWN:
        listing = suggest("log", kind="skipped").labelled("List them")
        yield Line("List them all, in the fork", "dim", suggestions=(listing,))


def _value(value: Any) -> str:
    return "-" if value in (None, "", []) else spelled(value)
