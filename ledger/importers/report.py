"""What an import understood, added and could not read."""

from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from ledger.advice import advise, retry
from ledger.errors import Refusal
from ledger.names import counted


class Finding(NamedTuple):
    where: str
    text: str

    def __str__(self) -> str:
        return f"{self.where}: {self.text}" if self.where else self.text


@dataclass
class FileReport:
    """`added` counts the new rows, and `known` those that an earlier import brought in."""

    file: str
    format: str
    added: int = 0
    known: int = 0
    understood: list[str] = field(default_factory=list)
    # The first rows that were added, in the ledger's words.
    rows: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
    bad: list[Finding] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        found = {name: [it._asdict() for it in getattr(self, name)] for name in ("rows", "warnings", "bad")}
        return asdict(self) | found


@dataclass
class ImportReport:
    files: list[FileReport] = field(default_factory=list)
    entries: range = range(0)
    dry_run: bool = False

    def as_json(self) -> dict[str, Any]:
        stored = range(0) if self.dry_run else self.entries
        return {
            "entry": stored[-1] if stored else None,
            "first_entry": stored[0] if stored else None,
            "added": sum(file.added for file in self.files),
            "known": sum(file.known for file in self.files),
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
