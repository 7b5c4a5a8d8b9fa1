"""Each character's stunt history: what was tried from which ability, how often it worked, and what it cost."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from ledger.gurps.state import GurpsState
from ledger.gurps.stunts.attempts import EFFORT, ENHANCE, IMPROVISE, StuntTried
from ledger.gurps.stunts.defaults import WarnedOff
from ledger.model.state import CHARACTER
from ledger.names import counted, key
from projections.document import Block, Cell, Heading, Line, Report, Table, figure
from projections.view import View

WORDING = {EFFORT: "extra effort {}", ENHANCE: "enhanced {}", IMPROVISE: "as {}"}


@dataclass(slots=True)
class Record:
    ability: str
    stunt: str
    aim: str
    attempts: int = 0
    successes: int = 0
    critical_successes: int = 0
    critical_failures: int = 0
    # Times that the hero saw it was impossible, and did not try.
    warned: int = 0
    fp: int = 0
    entries: list[int] = field(default_factory=list)

    def count(self, tried: StuntTried) -> None:
        self.attempts += 1
        self.successes += tried.success
        self.critical_successes += tried.critical and tried.success
        self.critical_failures += tried.critical and not tried.success
        self.fp += tried.fp


def records(view: View[GurpsState], only: str | None = None) -> dict[str, list[Record]]:
    """By the character who led the stunt, in the order first tried."""
    found: dict[str, dict[tuple[str, str, str], Record]] = {}
    for entry in view.entries(tag=f"stunts:{only}" if only else "stunts"):
        for event in entry.events:
            if isinstance(event, StuntTried | WarnedOff):
                stunt, aim = (
                    (event.stunt, event.aim) if isinstance(event, StuntTried) else (IMPROVISE, event.name)
                )
                own = found.setdefault(event.who, {})
                record = own.setdefault((event.ability, stunt, key(aim)), Record(event.ability, stunt, aim))
                record.entries.append(entry.number)
                if isinstance(event, StuntTried):
                    record.count(event)
                else:
                    record.warned += 1
    return {who: sorted(own.values(), key=lambda it: it.ability) for who, own in found.items()}


def stunt_history(view: View[GurpsState], name: str | None = None) -> Report:
    only = None if name is None else view.find(name, CHARACTER)
    found = records(view, only)
    lines = [{"name": view.name(who), **asdict(it)} for who in view.listed() for it in found.get(who, ())]
    data = {"stunts": lines} | {
        total: sum(it[total] for it in lines) for total in ("attempts", "successes", "fp")
    }
    return Report(data, _page(lines))


def _page(lines: list[dict[str, Any]]) -> Iterator[Block]:
    if not lines:
        yield Line("No stunt has been tried. `effort`, `enhance` and `improvise` make them.")
    for name in dict.fromkeys(line["name"] for line in lines):
        own = [line for line in lines if line["name"] == name]
        yield Heading(f"{name}: stunts")
        yield Table(
            ["Ability", "Stunt", "Tried", "Worked", "Fumbled", "FP", "Last"],
            list(map(_row, own)),
            range(2, 7),
        )
        tried, worked, fp = (sum(line[total] for line in own) for total in ("attempts", "successes", "fp"))
        yield Line(f"{worked:,} of {counted(tried, 'attempt')} worked, for {fp:,} FP.", "strong")


def _row(line: dict[str, Any]) -> list[str | Cell]:
    return [
        line["ability"],
        WORDING[line["stunt"]].format(line["aim"]) + " (warned off)" * bool(line["warned"]),
        figure(line["attempts"]),
        figure(line["successes"]),
        figure(line["critical_failures"], tone="bad" if line["critical_failures"] else "dim"),
        figure(line["fp"]),
        f"#{line['entries'][-1]}",
    ]
