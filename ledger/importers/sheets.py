"""A character sheet of any game on its way in: a new character, or one who is here already."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ledger.command import Command
from ledger.importers.intake import Row
from ledger.importers.report import Difference, Finding, SheetFate, SheetField, SheetReport
from ledger.model.state import CHARACTER
from ledger.names import key, listed

# The section for balances and wounds. A new character opens with them; after that the ledger keeps them.
OPENING = "Opening"
# A sheet's values, by section and then by label. A bare name has the value "".
Sections = Mapping[str, Mapping[str, int | str]]


@dataclass(kw_only=True)
class IncomingSheet(ABC):
    """What a reader made of one character. Each game says how that becomes commands."""

    name: str = ""
    doubts: list[str] = field(default_factory=list)
    # The lines, cells and keys that went into no field.
    unread: list[Finding] = field(default_factory=list)

    @abstractmethod
    def sections(self) -> Sections:
        """All that was understood. Leave out what the file does not state."""

    @abstractmethod
    def sections_here(self, state: Any, who: str) -> Sections:
        """The sheet in the campaign, under the same sections and labels."""

    @abstractmethod
    def add(self, name: str, npc: bool) -> Command:
        """The `character add`."""

    @abstractmethod
    def after_adding(self, who: str) -> Iterable[Command]:
        """The commands for what `character add` does not take."""

    @abstractmethod
    def edit(self, state: Any, who: str, differences: list[Difference]) -> Iterable[Command]:
        """The commands that make the differences go away."""

    def complete_sections(self) -> Collection[str]:
        """The sections that the file lists in full, so that whatever it lacks there has been lost."""
        return ()

    def content(self) -> object:
        """Plain values that tell this sheet from another with the same name, or none."""
        return _fields(self.sections())


def bring_sheet(row: Row, sheet: IncomingSheet, *identity: object) -> tuple[str, bool]:
    """The character's id, and whether they are new.

    A sheet is known by its name, or by `identity` if the file has something better, such as an actor's id.
    """
    intake, options = row.intake, row.intake.options
    name, fields = options.name_for(sheet.name), _fields(sheet.sections())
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
            f"{listed(difference.label for difference in differences)}. "
            "The sheet is left as it is: update it, or edit the character."
        )
    if outcome in ("same", "differs"):
        intake.report.known += 1
    for doubt in sheet.doubts:
        row.warn(doubt)
    intake.claimed.add(who)
    intake.report.sheets.append(
        SheetReport(row.where, intake.state.name_of(who), outcome, fields, differences, sheet.unread)
    )
    if outcome == "added":
        for command in sheet.after_adding(who):
            row.execute(command)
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
    who = next((found for found in earlier if found not in intake.claimed), "")
    if not who:
        row.start_afresh()
    return who


def _fields(sections: Sections) -> list[SheetField]:
    return [SheetField(section, *item) for section, values in sections.items() for item in values.items()]


def _differences(sheet: IncomingSheet, state: Any, who: str) -> Iterator[Difference]:
    here = {(held.section, key(held.label)): held for held in _fields(sheet.sections_here(state, who))}
    for section, label, stated in _fields(sheet.sections()):
        held = here.pop((section, key(label)), None)
        if section != OPENING and (held is None or held.value != stated):
            yield Difference(section, label, held.value if held else None, stated)
    complete = sheet.complete_sections()
    yield from (Difference(*held, None) for held in here.values() if held.section in complete)
