"""Each character's stunt history: what was tried from which ability, how often it worked, and what it cost."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypedDict

from ledger.entry import Entry
from ledger.gurps.state import GurpsState
from ledger.gurps.stunts.attempts import EFFORT, ENHANCE, IMPROVISE, StuntTried
from ledger.gurps.stunts.defaults import WarnedOff
from ledger.model.state import CHARACTER
from ledger.names import counted, key
from ledger.spans import EntryLink
from projections.document import Block, Cell, Heading, Lazy, Line, Report, Table, figure
from projections.view import View

WORDING = {EFFORT: "extra effort {}", ENHANCE: "enhanced {}", IMPROVISE: "as {}"}


class StuntRecord(TypedDict):
    """Every attempt by one character at one aim with one ability."""

    name: str
    ability: str
    stunt: str
    aim: str
    attempts: int
    successes: int
    critical_successes: int
    critical_failures: int
    # Times that the hero saw it was impossible, and did not try.
    warned: int
    fp: int
    entries: list[int]


class StuntHistory(TypedDict):
    stunts: list[StuntRecord]
    attempts: int
    successes: int
    fp: int


def stunt_history(view: View[GurpsState], name: str | None = None) -> Report[StuntHistory]:
    """One character's stunts, or everyone's."""
    only = None if name is None else view.find(name, CHARACTER)
    found = _records(view, view.entries(tag=f"stunts:{only}" if only else "stunts"))
    data = _with_totals([record for who in view.listed() for record in found.get(who, ())])
    return Report(data, Lazy(_page, data["stunts"]))


def latest_stunts(view: View[GurpsState], who: str, last: int) -> Iterator[Block]:
    """Only a character's `last` attempts are counted. Nothing at all if they made none."""
    entries = list(islice(view.entries(tag=f"stunts:{who}", newest_first=True), last))
    if records := _records(view, reversed(entries)).get(who):
        yield Heading("The latest stunts")
        yield from (block for block in _page(records) if not isinstance(block, Heading))


def _records(view: View[GurpsState], entries: Iterable[Entry]) -> dict[str, list[StuntRecord]]:
    """For each character who led a stunt: by ability, and then in the order first tried."""
    found: dict[str, dict[tuple[str, str, str], StuntRecord]] = {}
    for entry in entries:
        for event in entry.events:
            if isinstance(event, StuntTried | WarnedOff):
                blank = _blank_record(view.name(event.who), event)
                alike = blank["ability"], blank["stunt"], key(blank["aim"])
                record = found.setdefault(event.who, {}).setdefault(alike, blank)
                record["entries"].append(entry.number)
                _count(record, event)
    return {who: sorted(own.values(), key=lambda record: record["ability"]) for who, own in found.items()}


def _blank_record(name: str, event: StuntTried | WarnedOff) -> StuntRecord:
    stunt, aim = (event.stunt, event.aim) if isinstance(event, StuntTried) else (IMPROVISE, event.name)
    return StuntRecord(
        name=name,
        ability=event.ability,
        stunt=stunt,
        aim=aim,
        attempts=0,
        successes=0,
        critical_successes=0,
        critical_failures=0,
        warned=0,
        fp=0,
        entries=[],
    )


def _count(record: StuntRecord, event: StuntTried | WarnedOff) -> None:
    if isinstance(event, WarnedOff):
        record["warned"] += 1
        return
    record["attempts"] += 1
    record["fp"] += event.fp
    record["successes"] += event.success
    if event.critical:
        record["critical_successes" if event.success else "critical_failures"] += 1


def _with_totals(records: list[StuntRecord]) -> StuntHistory:
    return {
        "stunts": records,
        "attempts": sum(record["attempts"] for record in records),
        "successes": sum(record["successes"] for record in records),
        "fp": sum(record["fp"] for record in records),
    }


def _page(records: list[StuntRecord]) -> Iterator[Block]:
    if not records:
        yield Line("No stunt has been tried: no extra effort, temporary enhancement or ability at default.")
    for name in dict.fromkeys(record["name"] for record in records):
        own = _with_totals([record for record in records if record["name"] == name])
        yield Heading(f"{name}: stunts", "stunts")
        yield Table(
            ["Ability", "Stunt", "Tried", "Worked", "Fumbled", "FP", "Last"],
            list(map(_row, own["stunts"])),
            range(2, 7),
        )
        yield Line(
            f"{own['successes']:,} of {counted(own['attempts'], 'attempt')} worked, for {own['fp']:,} FP.",
            "strong",
        )


def _row(record: StuntRecord) -> list[str | Cell]:
    aim = WORDING[record["stunt"]].format(record["aim"])
    return [
        record["ability"],
        f"{aim} (warned off)" if record["warned"] else aim,
        figure(record["attempts"]),
        figure(record["successes"]),
        figure(record["critical_failures"], tone="bad" if record["critical_failures"] else "dim"),
        figure(record["fp"]),
        EntryLink(record["entries"][-1]),
    ]
