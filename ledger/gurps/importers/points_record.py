"""A sheet's character points: the record of awards, and what the sheet has spent."""

import datetime
from typing import Any, NamedTuple

from ledger.gurps.importers.traits import label, leaves, number
from ledger.importers.files.documents import dig, members


class PointsLine(NamedTuple):
    points: int
    reason: str
    day: str = ""


def _day(when: object) -> str:
    try:
        return datetime.date.fromisoformat(str(when)[:10]).isoformat()
    except ValueError:
        return ""


def awards(sheet: dict[str, Any]) -> list[PointsLine]:
    """Oldest first. The file has them newest first."""
    return [
        PointsLine(points, label(dig(it, "reason"), 1000) or "points record", _day(dig(it, "when")))
        for it in reversed(members(sheet.get("points_record")))
        if (points := number(dig(it, "points"), "an award in the points record"))
    ]


def spent(sheet: dict[str, Any]) -> int:
    """A container's own total is used, since alternative abilities cost less than their sum."""
    top = members(sheet.get("traits") or sheet.get("advantages"))
    costs = [
        dig(it, "calc.points") for it in (*members(sheet.get("attributes")), *top) if not dig(it, "disabled")
    ]
    costs += [it.get("points") for part in ("skills", "spells") for it in leaves(sheet.get(part))]
    return sum(number(cost, "a cost in points") or 0 for cost in costs)
