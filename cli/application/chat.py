"""Finding the slips in a pasted chat, and undoing what the chat did to them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ledger.errors import Malformed
from ledger.names import key

OPENING = re.compile(r"\[slip: ?([0-9a-f]{11,22})\]", re.IGNORECASE)
END = re.compile(r"\[end\]", re.IGNORECASE)
_UNSEEN = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_DOUBLE = str.maketrans(dict.fromkeys("\u201c\u201d\u201e\u201f\u00ab\u00bb", '"'))
_SINGLE = str.maketrans(dict.fromkeys("\u2018\u2019\u201a", "'"))
_DASH = "[\u2010-\u2015\u2212]"
_TIME = re.compile(r"\d[:.]\d\d")
_SPEAKER = re.compile(r"\s*(?:<[^<>]{1,40}>|[^:\[\]\"]{1,40}:)\s")
# Quoting, or a time in brackets and a name. The first line lacks them if the copying began at the slip.
_PLAIN_MARGIN = re.compile(rf"^[\s>]*(?:\[[^\]]{{0,20}}\d:\d\d[^\]]{{0,20}}\]{_SPEAKER.pattern}[\s>]*)?")
# As much of a line's beginning as a chat could have put there.
_LONGEST_MARGIN = 120


class Pasted(NamedTuple):
    """A slip, with its `text` on one line. One that is not `whole` has lost its end."""

    line: int
    code: str
    text: str
    whole: bool

    @property
    def identity(self) -> str:
        """The same however it was wrapped, curled or quoted."""
        return f"{self.code} {gist(self.text)}"


def gist(text: str) -> str:
    """Text without what chats and keyboards change: spaces, case, quotes and the length of dashes."""
    bare = re.sub(r"""[\s"']""", "", key(straightened(text.translate(_DOUBLE))))
    return re.sub(f"(?:-|{_DASH})+", "-", bare)


def straightened(text: str) -> str:
    return text.translate(_SINGLE)


def slips_in(chat: str) -> list[Pasted]:
    """Each once, in the order sent. A reply's shortened quotation of a whole slip is no slip of its own."""
    found: dict[str, Pasted] = {}
    for pasted in _every_slip(_UNSEEN.sub("", chat)):
        if pasted.identity not in found or (pasted.whole and not found[pasted.identity].whole):
            found[pasted.identity] = pasted
    whole = [identity for identity, pasted in found.items() if pasted.whole]
    return [
        pasted
        for identity, pasted in found.items()
        if pasted.whole or not any(other.startswith(identity.rstrip(".")) for other in whole)
    ]


def _every_slip(chat: str) -> Iterator[Pasted]:
    line, counted = 1, 0
    for opening, following in pairwise([*OPENING.finditer(chat), None]):
        assert opening
        line, counted = line + chat.count("\n", counted, opening.start()), opening.start()
        rest = chat[opening.end() : following.start() if following else None]
        end = END.search(rest)
        first, *others = rest[: end.start()].split("\n") if end else [rest.partition("\n")[0]]
        start = chat.rfind("\n", 0, opening.start()) + 1
        margin = chat[start : min(opening.start(), start + _LONGEST_MARGIN)]
        text = "\n".join([first.strip(), *filter(None, (_without(margin, other) for other in others))])
        # A line may be broken after the hyphen in a word.
        text = re.sub(r"(?<=\w-)\n", "", text.translate(_DOUBLE))
        if '"' not in text.replace('""', ""):  # A chat that is exported as CSV doubles every quote.
            text = text.replace('""', '"')
        yield Pasted(line, opening[1].lower(), " ".join(text.split()), bool(end))


def _without(margin: str, line: str) -> str:
    """A slip's later line, without the time, name and quoting that it shares with the `margin` of the first."""
    shared, rest, unshared = "", line, margin
    for ours, theirs in zip(re.finditer(r"\S+", margin), re.finditer(r"\S+", line), strict=False):
        if _shape(ours[0]) != _shape(theirs[0]):
            break
        # Chatter before the slip may begin with the same word as this line, so a plain word ends no margin.
        if ours[0][-1] in ":>]|)-" or _TIME.search(ours[0]) or margin[ours.end() :].startswith("\t"):
            shared, rest, unshared = line[: theirs.end()], line[theirs.end() :], margin[ours.end() :]
    only_the_time = _TIME.search(shared) and not (shared.endswith((":", ">")) or "\t" in shared)
    if only_the_time and _SPEAKER.match(unshared) and _SPEAKER.match(rest):
        return ""  # Someone else spoke between two of its lines.
    return _PLAIN_MARGIN.sub("", rest).strip()


def _shape(word: str) -> str:
    """The time may move on between two lines."""
    return re.sub(r"(?i)(?<![a-z])[ap]m\b", "am", re.sub(r"\d+", "0", word))


def words_of(line: str) -> list[str]:
    """A slip's command. Nothing in it is escaped, so a quotation inside quotes is told by the spaces around it."""
    words: list[str] = []
    depth = 0
    for piece in line.split():
        if depth:
            words[-1] += f" {piece}"
        else:
            words.append(re.sub(rf"^{_DASH}(?=\d)", "-", re.sub(f"^-?{_DASH}+-?(?=[a-z])", "--", piece)))
        if piece == '"':
            depth += -1 if depth else 1
        elif depth or piece.startswith('"'):
            opens = len(piece) - len(piece.lstrip('"('))
            depth = max(0, depth + 2 * piece.count('"', 0, opens) - piece.count('"'))
    if depth and not words[-1].endswith('"'):
        raise Malformed("A quote is never closed.")
    return [word[1:-1].strip() if word.startswith('"') and word.endswith('"') else word for word in words]
