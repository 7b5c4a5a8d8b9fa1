"""What a row's own words say about it."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from ledger.names import key

NO_REASON = "no reason given"
_FILLERS = re.compile(r"\b(?:an?|the|of|to|for|in|on|at|by|with|from|and|his|her|their|my|our)\b")
_FUND = r"(?:the |my |his |her |their )?(?:advancement|savings|fund)\b"
_BANKED = re.compile(
    rf"^(?:bank(?:ed|ing)?|advancement (?:fund|pool))\W*$|\bbanked\b|\b(?:set|put) aside\b|\b(?:to|into) {_FUND}"
    rf"|^(?:moved|put|saved|deposit\w*|transfer\w*)\b.* (?:(?:in|for) {_FUND}|(?:to|in|into) (?:the )?bank$)"
)
_LOST = re.compile(
    r"\b(?:lost|loss|losses|penalty|penali[sz]ed|docked|defeat|defeated|beaten|captured|surrendered|fled|ran away"
    r"|fail(?:ed|ure|ing)|missed|forgot|skipped|stood up|late (?:for|to)|left early|broken?|lied|abandoned"
    r"|destruction|destroyed|wrecked|damaged|(?:property|collateral) damage|killed|killing|died|death"
    r"|escaped|got away|stole|theft|commit(?:ted)?|permit(?:ted)?)\b|^(?:let|allowed)\b"
)
_SPENT = re.compile(r"^(?:paid|bought|used|raised)\b|\b(?:spent|spend|spending|(?:re)?rolls?|stunts?)\b")
_OPENS = re.compile(
    r"^(?:start|starting|opening|initial|balance)\W*$|\b(?:start|open|initial|begin)\w* (?:karma|balance|points)\b"
    r"|\b(?:carried|brought) (?:forward|over)\b|\bcharacter creation\b"
)


def is_banking(words: str) -> bool:
    return bool(_BANKED.search(words.lower()))


def is_loss(words: str) -> bool:
    return bool(_LOST.search(words.lower())) and not is_spending(words)


def is_spending(words: str) -> bool:
    return bool(_SPENT.search(words.lower()))


def is_opening(words: str) -> bool:
    """Whether they name what there was before the first deed."""
    return bool(_OPENS.search(words.lower()))


def are_alike(one: str, other: str) -> bool:
    """Whether the shorter says nothing that the longer does not, but for endings and slips of the pen."""
    (few, numbers), (many, others) = sorted(map(_words, (one, other)), key=lambda found: len(found[0]))
    if numbers and others and numbers != others:  # As in "round 1" and "round 2".
        return False
    if not few:
        return NO_REASON in (one, other) or one == other
    return all(word in many or any(_is_same_word(word, near) for near in many) for word in few)


@lru_cache(maxsize=4096)
def _words(reason: str) -> tuple[frozenset[str], frozenset[str]]:
    """Its first words that say something, and its numbers."""
    words = frozenset(re.findall(r"\w+", _FILLERS.sub("", key(reason.removeprefix(NO_REASON))))[:20])
    numbers = frozenset(filter(str.isdecimal, words))
    return words - numbers, numbers


@lru_cache(maxsize=16384)
def _is_same_word(one: str, other: str) -> bool:
    if sorted(one) == sorted(other) or (min(len(one), len(other)) > 3 and one[:5] == other[:5]):
        return True
    return abs(len(one) - len(other)) < 3 and SequenceMatcher(None, one[:40], other[:40]).ratio() > 0.75
