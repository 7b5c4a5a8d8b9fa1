"""Rows that an earlier import brought in, and that the file no longer has."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ledger.advice import advise, suggest
from ledger.faserip.karma.backfill import Backfill
from ledger.importers import Intake
from ledger.importers.logs.lines import LogLine
from ledger.names import counted, key

# The reasons of the rows that an import adds by itself.
OPENING = "opening balance"
MATCHING = "to match the Karma on the Foundry sheet"


class Lost(NamedTuple):
    entry: int
    amount: int
    reason: str
    day: str


def lost_rows(intake: Intake, who: str, lines: Sequence[LogLine]) -> list[Lost]:
    """Of rows that are alike, the last imported are the ones lost."""
    in_file = Counter(line.content for line in lines)
    lost = []
    for entry in intake.batch.past.entries(tag=f"who:{who}"):
        if not (entry.imported_row and entry.verb == Backfill.verb) or entry.command["reason"] in (
            OPENING,
            MATCHING,
        ):
            continue
        row = Lost(
            entry.number, entry.command["amount"], entry.command["reason"], entry.command.get("date", "")
        )
        content = (row.amount, key(row.reason), row.day, entry.command.get("for_session"))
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
        f'entry {it.entry}, {it.amount:+,} for "{it.reason}"' + (f" on {it.day}" if it.day else "")
        for it in lost
    )
    gap = f"{abs(surplus):,} {'more' if surplus > 0 else 'less'} than" if surplus else "the same as"
    intake.warn(
        f"This file lacks {counted(len(lost), 'row')} imported earlier for {intake.state.name_of(who)}, "
        f"and the ledger holds {gap} {other}: {rows}."
    )
    if surplus:
        # The latest first, since a later spending may rest on an earlier gain.
        strikes = (
            suggest("revert", entry=it.entry).labelled(f"Strike entry {it.entry}") for it in reversed(lost)
        )
        intake.report.advice += [advise("If the row was removed or edited, strike it", it) for it in strikes]
