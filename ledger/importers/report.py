"""What an import understood, added and could not read."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypedDict

from ledger.advice import Advice, advise, retry
from ledger.errors import Refusal
from ledger.names import counted

# What became of a sheet. One that `differs` is left as it is.
SheetFate = Literal["added", "updated", "differs", "same"]


class ImportJson(TypedDict):
    entry: int | None
    first_entry: int | None
    added: int
    known: int
    updated: int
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
    """`added` counts the new rows, and `known` those that an earlier import brought in."""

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

    def as_json(self) -> dict[str, Any]:
        return {
            name: _as_json(value) for name, value in vars(self).items() if name not in ("advice", "forms")
        }


def _as_json(value: Any) -> Any:
    if isinstance(value, Finding | SheetField | Difference | SheetReport):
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
            "skipped": sum(len(file.bad) for file in self.files),
            "dry_run": self.dry_run,
            "files": [file.as_json() for file in self.files],
        }


class BadRows(Refusal):
    """Some rows could not be read, so none was stored. `report` lists them."""

    def __init__(self, report: ImportReport) -> None:
        lines = []
        for file in report.files:
            if file.bad:
                lines.append(f"{file.file} has {counted(len(file.bad), 'bad row')}:")
                lines += [f"  {finding}" for finding in file.bad]
        advice = advise("Mend the file, or bring in the rest", retry(skip_bad=True))
        super().__init__("\n".join(lines), "Nothing was stored.", advice)
        self.report = report
