"""Sorting a log's lines: whose they are, which came first, and whether its running balance holds."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby, pairwise
from typing import Any

from ledger.advice import TO_FILL, advise, retry
from ledger.errors import Refusal
from ledger.importers.files.source import Source
from ledger.importers.limits import MOST_NAMES
from ledger.importers.logs.lines import LogLine, PlayerLog
from ledger.importers.report import Finding
from ledger.model.resolver import NameResolver
from ledger.model.state import CHARACTER
from ledger.names import counted, key, listed

_NOBODY = "the character is missing"
_FOUNDRY_NAME = re.compile(r"karma-history-(.+?)(?: ?\(\d+\))?\.\w+", re.IGNORECASE)


def by_character(
    log: PlayerLog, source: Source, sheet: str, resolver: NameResolver
) -> dict[str, list[LogLine]]:
    """The lines of each character, by id. A line whose character is unknown joins the log's bad rows."""
    if chosen := source.options.character:
        who = resolver.find(chosen, CHARACTER)
        return {who: lines_of(who, log, resolver)} if log.lines else {}
    owners = _owners(log, resolver)
    if not owners:
        return {_implied(source, sheet, resolver): log.lines} if log.lines else {}
    found: dict[str, list[LogLine]] = {}
    for line in log.lines:
        # Where a log names one character only, the rows that name nobody are theirs too.
        owner = owners.get(key(line.character) or (min(owners) if len(owners) == 1 else ""), Refusal(_NOBODY))
        if isinstance(owner, str):
            found.setdefault(owner, []).append(line)
        else:
            log.bad.append(Finding(line.where, owner.summary))
    return found


def lines_of(who: str, log: PlayerLog, resolver: NameResolver) -> list[LogLine]:
    """One character's part of a log."""
    owners = _owners(log, resolver)
    if len(owners) <= 1 and all(owner == who or isinstance(owner, Refusal) for owner in owners.values()):
        return log.lines  # The log may know them by another name.
    lines = [line for line in log.lines if owners.get(key(line.character)) == who]
    if not lines:
        raise Refusal(
            f"None of its rows is {resolver.state.name_of(who)}'s: it names {listed(sorted(owners))}.",
            advise("To take every row all the same", retry(column="character=none")),
        )
    log.bad += [Finding(line.where, _NOBODY) for line in log.lines if not line.character]
    if others := sum(bool(line.character) for line in log.lines) - len(lines):
        log.warnings.append(Finding("", f"Left out {counted(others, 'row')} naming someone else."))
    return lines


def _owners(log: PlayerLog, resolver: NameResolver) -> dict[str, str | Refusal]:
    names = {key(line.character): line.character for line in log.lines if line.character}
    if len(names) > MOST_NAMES:
        raise Refusal(
            f"It names more than the limit of {MOST_NAMES:,} characters.",
            advise("If that column is something else", retry(column="character=none")),
        )
    owners: dict[str, str | Refusal] = {}
    for form, name in names.items():
        try:
            owners[form] = called(name, resolver) or resolver.find(name.rstrip(".") or name, CHARACTER)
        except Refusal as refusal:
            owners[form] = refusal
    return owners


def _implied(source: Source, sheet: str, resolver: NameResolver) -> str:
    """Whom the name of the file or the sheet points to."""
    named = _FOUNDRY_NAME.fullmatch(source.name)
    for hint in filter(None, (named and named[1], sheet)):
        if who := called(hint, resolver):
            return who
    if named:
        raise Refusal(
            f'There is no character called "{named[1].replace("-", " ")}".',
            advise("Add the character first, or say whose log it is", retry(character=TO_FILL)),
        )
    raise Refusal("It does not say whose log it is.", advise("Name the character", retry(character=TO_FILL)))


def called(name: str, resolver: NameResolver) -> str | None:
    """The one character with this name, however it is spaced and punctuated."""
    if who := resolver.exactly(name, CHARACTER):
        return who
    letters = _letters(name)
    fitting = [who for other, who in resolver.names(CHARACTER).items() if _letters(other) == letters]
    return fitting[0] if letters and len(fitting) == 1 else None


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", key(name))


def oldest_first(lines: Sequence[LogLine]) -> list[LogLine]:
    """The file's own order, turned round if it runs newest first."""
    rows = [list(parts) for _, parts in groupby(lines, key=lambda line: line.where)]
    backwards = [line for row in reversed(rows) for line in row]
    moments = [line.moment for line in lines if line.moment]
    sessions = [line.session for line in lines if line.session is not None]
    trend = _trend(moments) or _trend(sessions) or len(list(slips(backwards))) - len(list(slips(lines)))
    return backwards if trend < 0 else list(lines)


def in_date_order(lines: Sequence[LogLine]) -> list[LogLine]:
    """`lines` are oldest first, and those of one moment stay as they are."""
    if all(line.moment for line in lines):
        return sorted(lines, key=lambda line: line.moment or datetime.min)
    return list(lines)


def _trend(values: Sequence[Any]) -> int:
    steps = [(later > earlier) - (later < earlier) for earlier, later in pairwise(values)]
    # One row filed late among few must not turn a log round.
    return -1 if steps.count(-1) > 2 * steps.count(1) else int(1 in steps)


def opening_balance(lines: Sequence[LogLine]) -> int | None:
    """What the running balance says there was before the first line."""
    total = 0
    for line in lines:
        total += line.amount
        if line.balance is not None:
            return line.balance - total
    return None


def slips(lines: Sequence[LogLine]) -> Iterator[Finding]:
    """Where the running balance is wrong. Each is reported once: the check goes on from the balance as written."""
    expected = opening_balance(lines) or 0
    for index, line in enumerate(lines):
        expected += line.amount
        if line.balance is None or line.balance == expected:
            continue
        gap = line.balance - expected
        yield Finding(
            line.where, f"the balance is {line.balance:,} but should be {expected:,}, a gap of {gap:+,}"
        )
        # If the next balance is right again, only this cell was miswritten.
        if opening_balance(lines[index + 1 : index + 4]) != expected:
            expected = line.balance
