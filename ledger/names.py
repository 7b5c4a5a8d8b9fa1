"""Matching what was typed to what was meant."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

from ledger.errors import Refusal
from ledger.spans import joined, say

ID = re.compile(r"@\d+(?:\.\d+)?")
RESERVED = ("party", "list")
MOST_LISTED = 12
# What a reader is told in place of a name that is kept from them.
SOMEONE = "someone"
# Gives the name for an id, or that neutral word.
NameOf = Callable[[str], str]


class Names(dict[str, str]):
    """Names by id. An id that is kept from the reader has a neutral one."""

    def __missing__(self, who: str) -> str:
        return SOMEONE


def ids_among(values: Iterable[object]) -> list[str]:
    """The ids in the values of a command's fields, which may be lists."""
    found: list[str] = []
    for value in values:
        if isinstance(value, str):
            if "@" in value:
                found += _ids_in(value)
        elif isinstance(value, (list, tuple)):
            found += ids_among(value)
    return found


@lru_cache(maxsize=1024)
def _ids_in(text: str) -> tuple[str, ...]:
    # A trait may have an @ in its name, so only a whole side of an = counts.
    return tuple(filter(ID.fullmatch, text.rsplit("=", 1)))


def created_in(who: str) -> int:
    """The number of the entry that made an id."""
    return int(who[1:].partition(".")[0])


def creation_order(who: str) -> tuple[int, int]:
    """Sorts ids as they were made, without going through the roster."""
    return created_in(who), int(who.partition(".")[2] or 1)


def key(name: str) -> str:
    """The form in which names are compared: no letter case, Unicode form or spacing."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(name.lower().split())


def listed(words: Iterable[str], last: str = "and", whole: bool = False) -> str:
    """Words joined as in a sentence. A long list is cut short, unless it must be `whole`."""
    shown = list(words)
    if len(shown) > MOST_LISTED and not whole:
        shown[MOST_LISTED:] = [f"{len(shown) - MOST_LISTED} more"]
    return say(joined(", ", shown[:-1]), f" {last} ", shown[-1]) if len(shown) > 1 else say(*shown)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def several(group: str, number: int) -> str:
    """Such as "Thug x3". In brackets, the number would read as a price or a rank's."""
    return f"{group} x{number}"


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def nearest(text: str, candidates: Iterable[str]) -> str:
    """A sentence that suggests the closest candidate, or nothing."""
    from difflib import get_close_matches

    by_key = {key(candidate): candidate for candidate in candidates}
    close = get_close_matches(key(text)[:200], by_key, 1, 0.55)
    return f' Did you mean "{by_key[close[0]]}"?' if close else ""


def same(text: str, candidates: Iterable[str]) -> str | None:
    """The candidate that differs from `text` at most in case or spacing."""
    wanted = key(text)
    return next((candidate for candidate in candidates if key(candidate) == wanted), None)


def _by_later_word(wanted: str, known: list[str]) -> list[str]:
    """`Volt` for Lady Volt. A bare number is no word, so a slip cannot find "Thug 3"."""
    if not wanted[:1].isalpha():
        return []
    word = re.compile(rf"(?<=[\s(-]){re.escape(wanted)}")
    found = [candidate for candidate in known if word.search(key(candidate))]
    # `Thug` is the group "Dock Thug" rather than any of its members.
    shortest = min(found, key=len, default="")
    if all(re.fullmatch(rf"{re.escape(shortest)}( \d+)?", candidate) for candidate in found):
        return [shortest] if found else []
    return found


def pick(text: str, candidates: Iterable[str], what: str, field: str = "", whole: bool = False) -> str:
    """An exact match wins, and a unique beginning is enough: that of the name, or failing that, of a later word.

    `field` goes to the refusal, which with `whole` lists every candidate.
    """
    known = list(candidates)
    if text in known:
        return text
    if exact := same(text, known):
        return exact
    wanted = key(text)
    begun = [candidate for candidate in known if wanted and key(candidate).startswith(wanted)]
    begun = begun or _by_later_word(wanted, known)
    if len(begun) == 1:
        return begun[0]
    if begun:
        raise Refusal(
            f'"{text}" could be {listed(begun, "or", whole)}.', "Type more of the name.", field=field
        )
    # A button holds an id, which means nothing to whoever pressed it.
    if ID.fullmatch(text):
        raise Refusal(f"There is no such {what}.", "Choose again.", field=field)
    choice = f"Choose from {listed(known, 'or', whole)}." if known else "There is none yet: add one first."
    raise Refusal(f'There is no {what} called "{text}".{nearest(text, known)}', choice, field=field)
