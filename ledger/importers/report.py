"""What an import understood, added and could not read."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypedDict

from ledger.advice import Advice, advise, retry
from ledger.errors import Refusal
from ledger.importers.doubts import Doubt
from ledger.names import counted, listed

# What became of a sheet. One that `differs` is left as it is.
SheetFate = Literal["added", "updated", "differs", "same"]
LineState = Literal["new", "here", "changed", "struck", "doubt"]
DOUBTS_LISTED = 20


class ImportJson(TypedDict):
    entry: int | None
    first_entry: int | None
    added: int
    known: int
    updated: int
    changed: int
    struck: int
    in_doubt: int
    skipped: int
    dry_run: bool
    # Each has the fields of a `FileReport`.
    files: list[dict[str, Any]]


class Finding(NamedTuple):
    where: str
    text: str

    def __str__(self) -> str:
        return f"{self.where}: {self.text}" if self.where else self.text


class SelfPlaced(Finding):
    """Its text already says where it is, as when a field is known only by its label."""


class SheetField(NamedTuple):
    """One thing on a sheet, such as `SheetField("Powers", "Flight", 30)`. A bare name has the value ""."""

    section: str
    label: str
    value: int | str = ""


class Difference(NamedTuple):
    """A field's value in the campaign and in the file. It is None on the side that lacks the field."""

    section: str
    label: str
    here: int | str | None
    file: int | str | None


class SheetReport(NamedTuple):
    """One character as understood, beside what was not read."""

    where: str
    name: str
    outcome: SheetFate
    fields: list[SheetField]
    differences: list[Difference]
    unread: list[Finding]


class LineReport(NamedTuple):
    """One row of a log, and what becomes of it. `choices` are the answers that its `id` takes."""

    id: str
    where: str
    name: str
    amount: int
    reason: str
    day: str
    session: int | None
    kind: str
    state: LineState
    # The entry that it is taken for, the amount there, and the entry that struck or overruled the row.
    entry: int | None
    ledger: int | None
    by: int | None
    choices: Mapping[str, str]


class SheetForm(NamedTuple):
    """A new character as the `values` of `character add`, for a person to check against the `source`."""

    # Its name in `Options.completed`.
    key: str
    file: str
    where: str
    values: Mapping[str, Any]
    source: Callable[[], Iterable[Finding]]
    unread: list[Finding]
    # What was guessed or is in doubt.
    checks: list[str]


@dataclass
class FileReport:
    """`added` counts the new rows, and `known` those that are here already."""

    file: str
    format: str
    added: int = 0
    known: int = 0
    updated: int = 0
    understood: list[str] = field(default_factory=list)
    # The first rows that were added, in the ledger's words.
    rows: list[Finding] = field(default_factory=list)
    sheets: list[SheetReport] = field(default_factory=list)
    # What was not read, and belongs to no one sheet.
    unread: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
    bad: list[Finding] = field(default_factory=list)
    # What to do about the warnings.
    advice: list[Advice] = field(default_factory=list)
    forms: list[SheetForm] = field(default_factory=list)
    lines: list[LineReport] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    # A log's headers, and the places of those that have each role.
    header: list[str] = field(default_factory=list)
    columns: Mapping[str, list[int]] = field(default_factory=dict)

    def count(self, state: LineState) -> int:
        return sum(line.state == state for line in self.lines)

    def open_doubts(self, with_optional: bool = False) -> list[Doubt]:
        return [doubt for doubt in self.doubts if not doubt.answer and (with_optional or not doubt.optional)]

    def as_json(self) -> dict[str, Any]:
        return {name: _as_json(value) for name, value in vars(self).items() if name not in _NOT_JSON}


_NOT_JSON = ("advice", "forms", "header", "columns")


def _as_json(value: Any) -> Any:
    if isinstance(value, Finding | SheetField | Difference | SheetReport | LineReport | Doubt):
        return {name: _as_json(inner) for name, inner in value._asdict().items()}
    return [_as_json(item) for item in value] if isinstance(value, list) else value


@dataclass
class ImportReport:
    files: list[FileReport] = field(default_factory=list)
    entries: range = range(0)
    dry_run: bool = False

    def as_json(self) -> ImportJson:
        stored = range(0) if self.dry_run else self.entries
        return {
            "entry": stored[-1] if stored else None,
            "first_entry": stored[0] if stored else None,
            "added": sum(file.added for file in self.files),
            "known": sum(file.known for file in self.files),
            "updated": sum(file.updated for file in self.files),
            "changed": sum(file.count("changed") for file in self.files),
            "struck": sum(file.count("struck") for file in self.files),
            "in_doubt": sum(len(file.open_doubts()) for file in self.files),
            "skipped": sum(len(file.bad) for file in self.files),
            "dry_run": self.dry_run,
            "files": [file.as_json() for file in self.files],
        }


class HeldUp(Refusal):
    """The files were read, and nothing was stored. `report` says why."""

    report: ImportReport


class InDoubt(HeldUp):
    """A person must answer the `doubts` first."""

    def __init__(self, report: ImportReport, doubts: list[Doubt]) -> None:
        lines = [f"The import has {counted(len(doubts), 'question')}:"]
        for doubt in doubts[:DOUBTS_LISTED]:
            choices = listed((f"{answer} ({label})" for answer, label in doubt.choices.items()), "or")
            lines += [f"  {doubt.id}, {doubt}", f"    {choices}"]
        if len(doubts) > DOUBTS_LISTED:
            lines.append("  and more, which a dry run lists")
        likeliest = {doubt.id: next(iter(doubt.choices)) for doubt in doubts[:DOUBTS_LISTED]}
        each = retry(answers=tuple(f"{id_}={answer}" for id_, answer in likeliest.items()))
        advice = [advise("Answer each", each)]
        if len(doubts) > 1:
            every = retry(answers=tuple(dict.fromkeys(likeliest.values())))
            advice.append(advise("Or give one answer to all that take it", every))
        super().__init__("\n".join(lines), "Nothing was stored.", *advice)
        self.report, self.doubts = report, doubts


class BadRows(HeldUp):
    """Some rows could not be read."""

    def __init__(self, report: ImportReport) -> None:
        lines = []
        for file in report.files:
            if file.bad:
                lines.append(f"{file.file} has {counted(len(file.bad), 'bad row')}:")
                lines += [f"  {finding}" for finding in file.bad]
        advice = advise("Mend the file, or bring in the rest", retry(skip_bad=True))
        super().__init__("\n".join(lines), "Nothing was stored.", advice)
        self.report = report
