"""A sheet's character points: the record of awards, and what the sheet has spent."""

import datetime
from typing import Any, NamedTuple

from ledger.command import Command
from ledger.gurps.characters.points import Award, Deduct, Spend
from ledger.gurps.importers.traits import leaves, number
from ledger.importers import Intake
from ledger.importers.files.cells import plain, quoted
from ledger.importers.files.documents import dig, members
from ledger.importers.logs.lines import LogLine
from ledger.importers.logs.pairing import Trust, paired
from ledger.importers.logs.reconciling import books_of


class PointsLine(NamedTuple):
    points: int
    reason: str
    day: str = ""


class Points(NamedTuple):
    """`lines` are oldest first, and never take the account below zero."""

    lines: list[PointsLine]
    spent: int

    @property
    def total(self) -> int:
        return sum(line.points for line in self.lines)


def _day(when: object) -> str:
    try:
        return datetime.date.fromisoformat(str(when)[:10]).isoformat()
    except ValueError:
        return ""


def _awards(sheet: dict[str, Any]) -> list[PointsLine]:
    """Oldest first. The file has them newest first."""
    return [
        PointsLine(points, plain(dig(it, "reason")) or "points record", _day(dig(it, "when")))
        for it in reversed(members(sheet.get("points_record")))
        if (points := number(dig(it, "points"), "an award in the points record"))
    ]


def _spent(sheet: dict[str, Any]) -> int:
    """A container's own total is used, since alternative abilities cost less than their sum."""
    top = members(sheet.get("traits") or sheet.get("advantages"))
    costs = [
        dig(it, "calc.points") for it in (*members(sheet.get("attributes")), *top) if not dig(it, "disabled")
    ]
    costs += [it.get("points") for part in ("skills", "spells") for it in leaves(sheet.get(part))]
    return sum(number(cost, "a cost in points") or 0 for cost in costs)


def read_points(sheet: dict[str, Any], doubts: list[str]) -> Points:
    lines = _awards(sheet)
    recorded = sum(line.points for line in lines)
    stated = number(sheet.get("total_points"), "its total of points")
    total = recorded if stated is None else stated
    if lines and total != recorded:
        doubts.append(
            f"its points record adds up to {recorded:,} and its total is {total:,}, so the gap is posted"
        )
    if total != recorded:
        lines.insert(0, PointsLine(total - recorded, "not in the points record" if lines else "total in GCS"))
    lines, spent = _never_below_zero(lines), _spent(sheet)
    balance = sum(line.points for line in lines)
    if spent > balance or min(total, spent) < 0:
        doubts.append(
            f"it has spent {spent:,} of {total:,} points, and neither that nor what is left can be below 0"
        )
    return Points(lines, min(max(spent, 0), balance))


def _never_below_zero(lines: list[PointsLine]) -> list[PointsLine]:
    """A deduction that comes too early waits for the awards."""
    ordered, waiting, balance = [], [], 0
    for line in lines:
        if balance + line.points < 0:
            waiting.append(line)
        else:
            balance += line.points
            ordered.append(line)
    for line in waiting:
        if taken := min(balance, -line.points):
            balance -= taken
            ordered.append(line._replace(points=-taken))
    return ordered


def as_ruled(points: Points, intake: Intake, who: str) -> Points:
    """Without the awards that the Judge has struck, and with the amounts to which they corrected others."""
    rows = [
        LogLine(
            "",
            line.points,
            line.reason,
            moment=datetime.datetime.fromisoformat(line.day) if line.day else None,
        )
        for line in points.lines
    ]
    pairs, lines = paired(rows, books_of(intake, who), Trust.SURE), []
    for index, line in enumerate(points.lines):
        posting = pairs[index].posting if index in pairs else None
        what = f"The points record's {line.points:+,} for {quoted(line.reason)}"
        if posting and posting.struck_by and line.points in posting.right:
            intake.explain(
                f"{what} was entry {posting.entry}, which entry {posting.struck_by} struck, so it stays out."
            )
        elif posting and (ruling := posting.overruled.get(line.points)):
            intake.explain(f"{what} stays at {posting.amount:+,}, as entry {ruling} corrected it.")
            lines.append(line._replace(points=posting.amount))
        else:
            lines.append(line)
    ruled = Points(_never_below_zero([line for line in lines if line.points]), points.spent)
    return ruled._replace(spent=min(ruled.spent, ruled.total))


def postings(who: str, points: Points, total_here: int = 0, spent_here: int = 0) -> list[Command]:
    """The commands that raise a character's points to the sheet's. None lowers them."""
    lines = points.lines
    if total_here:
        gap = max(0, points.total - total_here)
        lines = _latest_awards(lines, gap) or ([PointsLine(gap, "total in GCS")] if gap else [])
    commands = [_posted(who, line) for line in lines]
    if points.spent > spent_here:
        spending = {"name": who, "amount": points.spent - spent_here, "reason": "spent on the sheet in GCS"}
        commands.append(Spend.of(spending))
    return commands


def _latest_awards(lines: list[PointsLine], amount: int) -> list[PointsLine]:
    """The last lines, if they are awards that add up to the amount."""
    for count, line in enumerate(reversed(lines), 1):
        amount -= line.points
        if line.points < 0 or amount < 0:
            break
        if not amount:
            return lines[-count:]
    return []


def _posted(who: str, line: PointsLine) -> Command:
    values = {"amount": abs(line.points), "reason": line.reason} | ({"date": line.day} if line.day else {})
    return Award.of(values | {"who": (who,)}) if line.points > 0 else Deduct.of(values | {"name": who})
