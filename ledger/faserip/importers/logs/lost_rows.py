"""Rows that an earlier import brought in: those that the file no longer has, and those that came by a merge."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ledger.advice import advise, suggest
from ledger.entry import Entry
from ledger.faserip.karma.backfill import Backfill
from ledger.importers import Intake
from ledger.importers.logs.lines import LogLine
from ledger.importers.origins import digest
from ledger.names import counted, key

# The reasons of the rows that an import adds by itself.
OPENING = "opening balance"
MATCHING = "to match the Karma on the Foundry sheet"


class Lost(NamedTuple):
    entry: int
    amount: int
    reason: str
    day: str


def _imported(intake: Intake, who: str) -> Iterator[tuple[Entry, tuple[int, str, str, int | None]]]:
    """The character's imported rows, each with the `content` of its line."""
    for entry in intake.batch.past.entries(tag=f"who:{who}"):
        if entry.imported_row and entry.verb == Backfill.verb and not entry.skipped:
            row = entry.command
            yield entry, (row["amount"], key(row["reason"]), row.get("date", ""), row.get("for_session"))


def recognise_merged_rows(intake: Intake, who: str) -> None:
    """The origin of a row that a release up to 1.1.0 imported holds the id that its character had in that copy."""
    for entry, content in _imported(intake, who):
        if entry.merged_from:
            repeat = entry.imported_row.partition(".")[2]
            intake.batch.origins.add(f"{digest('karma', *content)}.{repeat}", entry)


def lost_rows(intake: Intake, who: str, lines: Sequence[LogLine]) -> list[Lost]:
    """Of rows that are alike, the last imported are the ones lost."""
    in_file = Counter(line.content for line in lines)
    lost = []
    for entry, content in _imported(intake, who):
        stored = entry.command
        if stored["reason"] in (OPENING, MATCHING):
            continue
        row = Lost(entry.number, stored["amount"], stored["reason"], stored.get("date", ""))
        if in_file[content]:
            in_file[content] -= 1
        else:
            lost.append(row)
    return lost


def report_lost(intake: Intake, who: str, lost: list[Lost], surplus: int, other: str) -> None:
    """`surplus` is how much more Karma imports have given the character than `other`, the file, holds."""
    if not lost:
        return
    rows = "; ".join(
        f'entry {row.entry}, {row.amount:+,} for "{row.reason}"' + (f" on {row.day}" if row.day else "")
        for row in lost
    )
    gap = f"{abs(surplus):,} {'more' if surplus > 0 else 'less'} than" if surplus else "the same as"
    intake.warn(
        f"This file lacks {counted(len(lost), 'row')} imported earlier for {intake.state.name_of(who)}, "
        f"and the ledger holds {gap} {other}: {rows}."
    )
    if surplus:
        # The latest first, since a later spending may rest on an earlier gain.
        for row in reversed(lost):
            strike = suggest("revert", entry=row.entry).labelled(f"Strike entry {row.entry}")
            intake.report.advice.append(advise("If the row was removed or edited, strike it", strike))
