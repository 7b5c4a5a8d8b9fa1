"""Files that karmaledger wrote and cannot import. Each is refused with the way that does carry a campaign."""

import re

from ledger.advice import advise, suggest
from ledger.errors import Refusal
from ledger.importers.files.source import Source
from ledger.importers.logs.exported import EXPORT
from ledger.store.disk import DATABASE_MARK

EXPORT_WHOLE = advise(
    "To move a whole campaign, export it from where it is kept, and import that file",
    suggest("export", kind_of_file="jsonl").labelled("Export the campaign"),
)
_FOR_READING = {
    "an hledger export": re.compile(r"\A\s*; Exported by karmaledger"),
    "a Markdown export": re.compile(r"(?m)^Seal `\d+:[0-9a-f]{64}`"),
    "an HTML export": re.compile(r"(?is)\A\s*<!doctype html.*\bkarmaledger\b"),
    "a printed GURPS sheet": re.compile(r"(?m)^ *Unspent points +-?\d.*\s+Total points +-?\d"),
    "a printed Storypath sheet": re.compile(r"(?ms)^ *\w+ tier\b.*^ *Injuries +\d+/\d"),
}
# The keys by which the JSON of a report is known.
_REPORTS = {
    "a printed GURPS sheet": {"retired", "max_fp", "total_points"},
    "a printed Storypath sheet": {"retired", "tier", "injury_slots"},
    "a statement": {"name", "unit", "lines", "closing"},
}


def refuse_own_file(source: Source, reads_export: bool) -> None:
    """`reads_export` is whether one of the game's formats takes the CSV and xlsx exports."""
    if source.data.startswith(DATABASE_MARK):
        raise Refusal(
            "It is a campaign file or another database. A campaign is opened, not imported.", EXPORT_WHOLE
        )
    if source.text.lstrip().startswith("# karmaledger journal"):
        raise Refusal(
            "It is a journal, which is a script of a whole campaign.",
            advise("Play it into a new campaign file", suggest("run", file=source.name)),
        )
    if kind := _kind(source, reads_export):
        raise Refusal(
            f"It is {kind}, which is for reading and holds too little to be read back.", EXPORT_WHOLE
        )


def _kind(source: Source, reads_export: bool) -> str:
    start = source.text[:5000]
    for kind, pattern in _FOR_READING.items():
        if pattern.search(start):
            return kind
    for kind, keys in _REPORTS.items():
        if any(isinstance(it, dict) and keys <= it.keys() for it in source.documents):
            return kind
    return "a spreadsheet export" if not reads_export and source.table(EXPORT) else ""
