"""A character sheet of any game on its way in: a new character, or one who is here already."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ledger.command import Command
from ledger.errors import Refusal
from ledger.importers.completing import completed, form_key
from ledger.importers.intake import Row
from ledger.importers.origins import digest
from ledger.importers.report import Difference, Finding, SheetFate, SheetField, SheetForm, SheetReport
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
    # What was taken although the file does not say so, such as "the name, from line 1".
    guesses: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    # Why it cannot be stored until a person has finished it.
    faults: list[str] = field(default_factory=list)
    # The character's part of the file, in pieces that are placed as `unread` is.
    source: Callable[[], Iterable[Finding]] | None = None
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
    reading = digest([field for field in fields if field.section != OPENING])
    who, overruled = _known(row, name, sheet, identity)
    by_hand = None if who else _offer_form(row, name, sheet, reading)
    # The file says nothing that a person has not already ruled on.
    settled = bool(by_hand) or overruled == reading
    if sheet.faults and not settled:
        raise Refusal("; ".join(sheet.faults) + (f" for {sheet.name}" if sheet.name else ""))
    differences = list(_differences(sheet, intake.state, who)) if who and not settled else []
    outcome: SheetFate
    if not who:
        if by_hand:
            row.overrule(reading)
        receipt = row.execute(by_hand or sheet.add(row.free_name(name), options.npc))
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
    if settled:
        fields = _fields(sheet.sections_here(intake.state, who))
    else:
        for doubt in sheet.doubts:
            row.warn(doubt)
        if sheet.guesses and outcome != "same":
            intake.explain(f"Guessed for {intake.state.name_of(who)}: {'; '.join(sheet.guesses)}.")
    intake.claimed.add(who)
    intake.report.sheets.append(
        SheetReport(row.where, intake.state.name_of(who), outcome, fields, differences, sheet.unread)
    )
    if outcome == "added":
        for command in sheet.after_adding(who):
            row.execute(command)
    return who, outcome == "added"


def _offer_form(row: Row, name: str, sheet: IncomingSheet, reading: str) -> Command | None:
    """The command that a person made of it, if they changed it."""
    intake = row.intake
    if intake.options.completed is None:
        return None
    values = sheet.add("Unnamed", intake.options.npc).model_dump(exclude_defaults=True) | {"name": name}
    source = sheet.source or (lambda: (Finding("", line) for line in _in_lines(sheet.sections())))
    checks = [*(f"guessed {guess}" for guess in sheet.guesses), *sheet.doubts]
    key = form_key(intake, row.where, reading)
    intake.report.forms.append(
        SheetForm(key, intake.report.file, row.where, values, source, sheet.unread, checks)
    )
    return completed(intake, key)


def _in_lines(sections: Sections) -> Iterator[str]:
    for section, values in sections.items():
        if values:
            yield f"{section}:"
        yield from (f"  {label} {value}" for label, value in values.items())


def _known(row: Row, name: str, sheet: IncomingSheet, identity: tuple[object, ...]) -> tuple[str, str]:
    """Who the sheet is, and which reading of it was overruled.

    It is whoever came from it before, or else has its name. Nobody is two rows of one file.
    """
    intake = row.intake
    marks: list[tuple[object, ...]] = [identity] if identity else [("character", key(name), sheet.content())]
    if name and not identity:
        marks.append(("character", key(name)))
    # Every mark is looked up, since that counts its repeats. The last becomes the origin of a new entry.
    earlier = [(row.who, row.overruled) for mark in marks if row.came_before(*mark)]
    namesake = intake.resolver.exactly(name, CHARACTER) if name else None
    if namesake and not intake.state.roster[namesake].retired:
        earlier.append((namesake, ""))
    who, overruled = next((found for found in earlier if found[0] not in intake.claimed), ("", ""))
    if not who:
        row.start_afresh()
    return who, overruled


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
