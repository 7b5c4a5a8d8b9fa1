"""Ranks, powers and lists as they are written in rosters and stat blocks."""

import re
from typing import NamedTuple

from ledger.faserip.ranks import BEYOND, HIGHEST, NAMES, Ladder, named_rank
from ledger.importers.files.cells import folded, number_in

_NAME = r"(?P<name>(?:shift|sh|class|cl|c|s)[ _-]?(?:\d+|[xyz]|zero)\b|[a-z]+)\.?"
_NUMBER = r"(?P<number>\d+(?:[,.]\d+)*)"
_NAME_FIRST = re.compile(
    rf"{_NAME}(?:\s*(?P<open>[(\[])?\s*[:/-]?\s*{_NUMBER}(?![\w%]|\.\d)\s*(?(open)[)\]]))?"
)
_NUMBER_FIRST = re.compile(rf"{_NUMBER}(?:\s*[(\[/-]?\s*{_NAME}\s*[)\]]?)?")
_FULL_NAME = re.compile(rf"\b(?:{'|'.join(NAMES[:BEYOND])})\b.*")
_PARTING = re.compile(r"\s*(?:[:=]|\s[-\u2013\u2014]\s)\s*|\s*(?=[(\[])|\s+")


class Reading(NamedTuple):
    number: int
    # Whether a rank's name came with a number outside it.
    at_odds: bool = False


def rank_in(ladder: Ladder, text: str, prose: bool = False) -> Reading | None:
    """`Rm`, `30`, `Remarkable (32)`, `Rm 32` or `32 (Rm)`. With `prose`, more words may follow."""
    if (number := number_in(text)) is not None:
        return Reading(number) if 0 <= number <= HIGHEST else None
    text = folded(text[:200])
    found = _NAME_FIRST.match(text) or _NUMBER_FIRST.match(text)
    if not found:
        return None
    place, number = named_rank(found["name"] or ""), number_in(found["number"])
    rest = text[found.end() :].strip(" .")
    if rest and not (prose or re.fullmatch(r"\([^()]*\)", rest)):
        return None
    if place == BEYOND or (found["name"] and place is None) or (found["number"] and number is None):
        return None
    if place is None:
        return (
            Reading(number) if number is not None and number <= HIGHEST and not rest[:1].isalnum() else None
        )
    standard = Reading(ladder.ranks[place].standard)
    if number is None:
        # These begin a sentence more often than they name a rank.
        everyday = found["name"] in ("in", "go", "re", "x", "y", "z") and re.match(
            r"-|(?!rank|intens)\w", rest
        )
        return None if everyday else standard
    at_odds = ladder.of(number).place != place
    if at_odds and rest and not found.groupdict().get("open"):
        return standard  # As in "Amazing 3 times a day".
    return Reading(number, at_odds) if number <= HIGHEST else None


def power_in(ladder: Ladder, text: str) -> tuple[str, str]:
    """A power's name and the words that give its rank, in `Flight: Rm`, `Flight (Rm)` or `Flight Rm 30`."""
    for parting in _PARTING.finditer(text[:200]):
        name, rest = text[: parting.start()], text[parting.end() :]
        bracketed = re.match(r"[(\[]((?:[^()\[\]]|\(\d+\))*)[)\]]", rest)
        rank = bracketed[1] if bracketed else rest
        marked = bool(parting[0].strip())
        if name and (marked or ":" not in name) and rank_in(ladder, rank, prose=marked):
            return name, rank
    name, _, description = text.partition(":")
    mentioned = _FULL_NAME.search(description)
    return name.strip(), mentioned[0] if mentioned else description.strip()


def split_list(text: str) -> list[str]:
    """Items between commas or semicolons, except those inside brackets."""
    items = (item.strip() for item in re.findall(r"(?:\([^()]*\)|[^,;])+", text))
    return [item for item in items if item.lower().rstrip(".") not in ("", "-", "none", "n/a")]
