"""Ranks, names and lists as people write them on a sheet."""

import re
from typing import NamedTuple

from ledger.faserip.ranks import BEYOND, HIGHEST, NAMES, Ladder, named_rank
from ledger.grammar import LONGEST_NAME
from ledger.importers.files.cells import folded, number_in

# Room is left for what a command writes after a name, such as its rank.
LONGEST_LABEL = LONGEST_NAME - 16
MOST_WORDS = 8
# No rank takes more than this to say, so the patterns never see more.
_RANK_WITHIN = 200
_NAME = r"(?P<name>(?:shift|sh|class|cl|c|s)[ _-]?(?:\d+(?:,000)?|[xyz]|zero)\b|[a-z]+)\.?"
_NUMBER = r"(?P<number>\d+(?:[,.]\d+)*)"
_NAME_FIRST = re.compile(
    rf"{_NAME}(?:\s*(?P<open>[(\[])?\s*(?:[:/]|(?<!\s)-|-(?=\s))?\s*{_NUMBER}(?![\w%]|\.\d)\s*(?(open)[)\]]))?"
)
_NUMBER_FIRST = re.compile(rf"{_NUMBER}(?:\s*(?P<open>[(\[])?[/-]?\s*{_NAME}\s*(?(open)[)\]]))?")
# The lowest rolls for green, yellow and red, which the ledger works out itself.
_THRESHOLDS = re.compile(r"[(\[]? ?\d{1,3} ?/ ?\d{1,3} ?/ ?\d{1,3} ?[)\]]?$")
_RANK = (
    rf"(?:(?i:{'|'.join(NAMES[:BEYOND])}|shift[ -]?[xyz0]|(?:class|cl) ?[135],?000|sh-?[xyz]|fb|fe|pr|ty|gd|rm|mn|amz)"
    r"|Ex|EX|Am|AM|Un|UN|IN|In(?= ?\(?(?:3[6-9]|4[0-5])\b))"
)
_MENTION = re.compile(rf"(?<![\w-]){_RANK}(?![a-zA-Z-])(?: ?\(\d+\))?")
_MATERIAL = re.compile(
    rf"\b(?:{_RANK}|In|\d+)(?: ?\(\d+\)| \d+)?[ -]"
    r"(?i:(?:rank |strength )?(?:materials?|mat\.|m\.s\.|ms\b)(?: strength)?)"
    rf"|(?i:material(?: strength)?(?: is| of|:)?) (?:{_RANK}|In|\d+)\b(?: ?\(\d+\))?"
)
# These show that a word such as "In" before them is a rank.
_AFTER_A_RANK = re.compile(
    r"(?:\w+ )?(?:rank|intens|protect|force|energy|edge|blunt|damage|strength|speed|range|resist|control|level|"
    r"armou?r|ability|power|shooting|stun|flight|heat|cold|fire)|vs\b|against\b"
)
_IN_A_SENTENCE = re.compile(
    r"(?:an?|the|every|each|any|all|some|his|her|its|their|th[ie]se?|that|one|two|\d+|addition|order|case|combat|"
    r"battle|melee|water|air|space|dark\w*|sun\w*|day\w*)\b(?! speed)|\w+,? (?:form|mode|he|she|only)\b"
)
_IN_A_CLAUSE = re.compile(r"[^.;]*\b(?:he|she|it|they|only|can|may|is|has|form|mode)\b")
_SENTENCE = re.compile(
    r"\b(?:he|she|they|him|his|her|their|its|is|are|was|were|has|have|had|can|may|will|must|does|"
    r"gets|gains|knows|uses|also|when|if|but|which|who|that)\b|^(?:He|She|It|They|His|Her|Their|This|These|If|When|See)\b"
    r"|[a-z]{4}[.!?] \S"
)
_NOTHING = ("", "none", "n/a", "na", "nil", "null", "nan", "none known", "no", "unknown", "tbd", "none yet")
_PARTING = re.compile(
    r"\s*(?:[:=]|\s[-\u2013\u2014]+|[-\u2013\u2014]+\s|[\u2013\u2014]|\.{3,})\s*|\s*(?=[(\[])|,?\s+|-"
)


class RankReading(NamedTuple):
    number: int
    # Whether a rank's name came with a number outside it.
    at_odds: bool = False
    # The words after the rank.
    rest: str = ""
    # Whether a name gave the rank. A bare number may count anything.
    named: bool = False
    # Whether it is an "In" that might also begin a sentence.
    unsure: bool = False


def rank_in(ladder: Ladder, text: str, prose: bool = False) -> RankReading | None:
    """`Rm`, `30`, `Remarkable (32)`, `Rm 32` or `32 (Rm)`. With `prose`, more words may follow."""
    if (number := number_in(text)) is not None:
        return RankReading(number) if 0 <= number <= HIGHEST and not text.startswith("+") else None
    start = folded(text[:_RANK_WITHIN])
    found = _NAME_FIRST.match(start) or _NUMBER_FIRST.match(start)
    if not found:
        return None
    place, number = named_rank((found["name"] or "").replace(",", "")), number_in(found["number"])
    rest = _THRESHOLDS.sub("", start[found.end() :].strip(" .")).strip()
    if rest and not (prose or re.fullmatch(r"\([^()]*\)", rest)):
        return None
    if place == BEYOND or (found["name"] and place is None) or (found["number"] and number is None):
        return None
    if number is not None and number > HIGHEST:
        return None
    if place is None:
        return None if number is None or re.match(r"[\w%+'-]", rest) else RankReading(number, rest=rest)
    standard = RankReading(ladder.ranks[place].standard, rest=rest, named=True)
    if number is None:
        return _unless_a_word(standard, found["name"], text)
    at_odds = ladder.of(number).place != place
    if at_odds and rest and not found["open"]:
        # As in "Amazing 3 times a day", or "In 3 rounds".
        return None if found["name"] == "in" else standard
    return RankReading(number, at_odds, rest, named=True)


def named_rank_in(ladder: Ladder, text: str) -> RankReading | None:
    """The rank that prose begins with, if a name gives it beyond doubt."""
    reading = rank_in(ladder, without_materials(text), prose=True)
    return reading if reading and reading.named and not reading.unsure else None


def _unless_a_word(reading: RankReading, name: str, text: str) -> RankReading | None:
    """Some ranks are everyday words too."""
    if "-" not in name and re.match(r"[a-z]+-(?!rank|level|intens)[a-z]", text.lower()):
        return None
    if not reading.rest[:1].isalnum() or text[len(name) :].startswith("."):
        return reading
    if name == "in":
        is_rank = text.startswith("IN") or bool(_AFTER_A_RANK.match(reading.rest))
        is_word = _IN_A_SENTENCE.match(reading.rest) or (not is_rank and _IN_A_CLAUSE.match(reading.rest))
        return None if is_word or text.startswith("in") else reading._replace(unsure=not is_rank)
    if name in ("go", "re", "x", "y", "z"):
        return reading if _AFTER_A_RANK.match(reading.rest) else None
    return None if name in ("good", "poor") and re.match(r"(?:at|for|with)\b", reading.rest) else reading


def mentions(text: str) -> list[str]:
    """The ranks that prose names."""
    return _MENTION.findall(text)


def without_materials(text: str) -> str:
    """What a thing is made of has a rank, which is not the rank of what it does."""
    return _MATERIAL.sub("", text).lstrip(" ,;.")


def is_nothing(text: str) -> bool:
    return text.lower().strip(" .-\u2013\u2014?()[]{}") in _NOTHING


def tidy_name(text: str) -> str:
    """Without the marks of a list or an outline."""
    return text.lstrip(" -*+>\u2022\u2013\u2014").rstrip(" :,;-\u2013\u2014")


def is_name(text: str) -> bool:
    """Whether it reads as the name of something, rather than as a sentence or a figure."""
    if len(text) > LONGEST_LABEL or not re.search(r"[^\W\d_]", text) or text.count("(") != text.count(")"):
        return False
    bare = re.sub(r"\([^()]*\)", "", text)
    return len(bare.split()) <= MOST_WORDS and not _SENTENCE.search(bare) and not bare.startswith("+")


def power_in(ladder: Ladder, text: str) -> tuple[str, str]:
    """A name and the words that give its rank, in `Flight: Rm`, `Flight (Rm)` or `Flight Rm 30`."""
    for parting in _PARTING.finditer(text[:_RANK_WITHIN]):
        name, rest = text[: parting.start()], text[parting.end() :]
        if not name or name.count("(") != name.count(")"):
            continue
        if bracketed := re.match(r"[(\[]((?:[^()\[\]]|\(\d+\))*)[)\]](.*)", rest):
            inner, after = bracketed[1], bracketed[2].lstrip(" :,.-\u2013\u2014")
            reading = rank_in(ladder, inner, prose=True)
            # In "Extra Arms (4): Good", the bracket belongs to the name.
            if reading and (reading.named or not rank_in(ladder, after, prose=True)):
                return name, f"{inner}; {after}" if after else inner
        elif parting[0].strip() not in ("", ",", "-"):
            if ": " not in name and rank_in(ladder, without_materials(rest), prose=True):
                return name, rest
        elif ":" not in name and not re.search(r"\s[-\u2013\u2014]\s", name) and _stands_alone(ladder, rest):
            return name, rest
    name, *description = re.split(r"\s*:\s*|(?<=[A-Z]{4})\. |\s[-\u2013\u2014]+\s", text, maxsplit=1)
    return name.strip(), "".join(description).strip()


def _stands_alone(ladder: Ladder, text: str) -> bool:
    """Whether it is a rank although nothing marks it off from a name, as X is not in "Chemical X"."""
    reading = rank_in(ladder, text, prose=True)
    if not reading or len(text.rstrip(".")) == 1:
        return False
    numbered = reading.named and bool(re.match(r"\w+ ?\(\d+\)", text))
    return not reading.rest or numbered or (reading.named and reading.rest[0] in "(:-")


def split_list(text: str) -> list[str]:
    """The items between commas or semicolons, except those inside brackets."""
    items = re.findall(r"(?:\([^()]*\)|\[[^\[\]]*\]|(?<=\d),(?=\d{3})|[^,;])+", text)
    return [re.sub(r"^(?:and|&) ", "", item.strip()) for item in items if not is_nothing(item)]
