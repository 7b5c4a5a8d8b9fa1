"""A character sheet of any game on its way in: a new character, or one who is here already."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ledger.command import Command
from ledger.importers.files.source import Options
from ledger.importers.intake import Row
from ledger.importers.report import Difference, Finding, SheetFate, SheetField, SheetReport
from ledger.model.state import CHARACTER
from ledger.names import key, listed

# The section for balances and wounds. A new character opens with them; after that the ledger keeps them.
OPENING = "Opening"


@dataclass(kw_only=True)
class IncomingSheet(ABC):
    """What a reader made of one character. Each game says how that becomes commands."""

    name: str = ""
    doubts: list[str] = field(default_factory=list)
    # The lines, cells and keys that went into no field.
    unread: list[Finding] = field(default_factory=list)

    @abstractmethod
    def fields(self) -> Iterable[SheetField]:
        """All that was understood. Leave out what the file does not state."""

    @abstractmethod
    def fields_here(self, state: Any, who: str) -> Iterable[SheetField]:
        """The sheet in the campaign, under the same sections and labels."""

    @abstractmethod
    def add(self, name: str, npc: bool) -> Command:
        """The `character add`."""

    @abstractmethod
    def edit(self, state: Any, who: str, differences: list[Difference]) -> Iterable[Command]:
        """The commands that make the differences go away."""

    def complete_sections(self) -> Collection[str]:
        """The sections that the file lists in full, so that whatever it lacks there has been lost."""
        return ()

    def content(self) -> object:
        """Plain values that tell this sheet from another with the same name, or none."""
        return list(self.fields())


def bring_sheet(row: Row, sheet: IncomingSheet, options: Options, *identity: object) -> tuple[str, bool]:
    """The character's id, and whether they are new.

    A sheet is known by its name, or by `identity` if the file has something better, such as an actor's id.
    """
    intake, name = row.intake, options.name_for(sheet.name)
    who = _known(row, name, sheet, identity)
    differences = list(_differences(sheet, intake.state, who)) if who else []
    outcome: SheetFate
    if not who:
        receipt = row.execute(sheet.add(row.free_name(name), options.npc))
        who, outcome = next(iter(receipt.entry.names)), "added"
    elif not differences:
        outcome = "same"
    elif options.update:
        for command in list(sheet.edit(intake.state, who, differences)):
            row.amend(command, f"updated from {intake.report.file}")
        intake.report.updated += 1
        outcome = "updated"
    else:
        outcome = "differs"
        row.warn(
            f"{intake.state.name_of(who)} is already here and differs in "
            f"{listed(it.label for it in differences)}. "
            "The sheet is left as it is: update it, or edit the character."
        )
    if outcome in ("same", "differs"):
        intake.report.known += 1
    for doubt in sheet.doubts:
        row.warn(doubt)
    intake.claimed.add(who)
    intake.report.sheets.append(
        SheetReport(
            row.where, intake.state.name_of(who), outcome, list(sheet.fields()), differences, sheet.unread
        )
    )
    return who, outcome == "added"


def _known(row: Row, name: str, sheet: IncomingSheet, identity: tuple[object, ...]) -> str:
    """Who the sheet is: whoever came from it before, or else has its name. Nobody is two rows of one file."""
    intake = row.intake
    marks: list[tuple[object, ...]] = [identity] if identity else [("character", key(name), sheet.content())]
    if name and not identity:
        marks.append(("character", key(name)))
    # Every mark is looked up, since that counts its repeats. The last becomes the origin of a new entry.
    earlier = [row.who for mark in marks if row.came_before(*mark)]
    namesake = intake.resolver.exactly(name, CHARACTER) if name else None
    if namesake and not intake.state.roster[namesake].retired:
        earlier.append(namesake)
    who = next((it for it in earlier if it not in intake.claimed), "")
    if not who:
        row.start_afresh()
    return who


def _differences(sheet: IncomingSheet, state: Any, who: str) -> Iterator[Difference]:
    here = {(it.section, key(it.label)): it for it in sheet.fields_here(state, who)}
    for stated in sheet.fields():
        held = here.pop((stated.section, key(stated.label)), None)
        if stated.section != OPENING and (held is None or held.value != stated.value):
            yield Difference(stated.section, stated.label, held.value if held else None, stated.value)
    complete = sheet.complete_sections()
    yield from (
        Difference(it.section, it.label, it.value, None) for it in here.values() if it.section in complete
    )
