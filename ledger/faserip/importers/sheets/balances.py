"""The Health and Karma that a sheet states, which may be the full figures or the current ones."""

import re

from ledger.faserip import state
from ledger.faserip.importers.sheets.sheet import Sheet
from ledger.grammar import MOST
from ledger.importers.files.cells import number_in, quoted

ROLES = ("health", "current_health", "max_health", "karma", "earned", "starting_karma", "banked", "luck")
_OUT_OF = re.compile(r"([\d,.]+) ?(?:/|(?:out )?of |\((?:of|max\w*):? ) ?([\d,.]+)\)?", re.IGNORECASE)
# The sum spelled out, as in "82 (F+A+S+E)" or "82 (20+30+12+20)".
_WORKING = re.compile(r" ?\((?:\w+ ?\+ ?){2,3}\w+\)$")


def read_balance(sheet: Sheet, role: str, text: str, where: str) -> None:
    label = role.replace("_", " ").capitalize()
    text = _WORKING.sub("", text)
    number = number_in(text)
    if role in ("health", "current_health"):
        taken = _read_health(sheet, text, sure=role == "current_health")
    elif role == "max_health":
        sheet.read_figure("health", text)
        taken = number == sheet.max_health
    elif number is None or not 0 <= number <= MOST or text.startswith("+"):
        sheet.doubts.append(f"{label} {quoted(text)} is not a plain amount, so it is left out")
        taken = False
    else:
        taken = _read_karma(sheet, role, number)
    if not taken:
        sheet.leave_field(label, text, where)


def _read_health(sheet: Sheet, text: str, sure: bool) -> bool:
    most, number = sheet.max_health, number_in(text)
    if (both := _OUT_OF.fullmatch(text)) and number_in(both[2]) == most:
        number, sure = number_in(both[1]), True
    if number == most:
        return True
    # A blank form has 0, and that should not knock anyone out.
    if number is None or not 0 <= number < most or not (number or sure):
        sheet.doubts.append(f"Health is given as {quoted(text)}, but F + A + S + E is {most}, which stands")
        return False
    if not sure:
        if "health" in sheet.opening:
            return False
        sheet.doubts.append(
            f"Health {number} is less than F + A + S + E, {most}, so it is taken as current Health"
        )
    sheet.opening["health"] = number
    return True


def _read_karma(sheet: Sheet, role: str, number: int) -> bool:
    total = sheet.total(state.MENTAL)
    if role == "luck":
        if sheet.campaign.word("karma.starting") != "luck":
            return not number
        if number != total:
            sheet.opening["luck"] = number
    elif role in ("earned", "banked"):
        if number or role == "earned":
            sheet.opening[role] = number
    elif number == total:
        return True
    elif role == "starting_karma":
        sheet.opening[role] = number
    elif "earned" in sheet.opening:
        return number == sheet.opening["earned"]
    elif number != sheet.opening.get("starting_karma"):
        sheet.opening["earned"] = number
        sheet.doubts.append(f"Karma {number:,} is not R + I + P, {total}, so it is taken as earned Karma")
    return True
