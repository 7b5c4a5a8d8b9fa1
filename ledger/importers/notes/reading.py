"""The sessions in a file of notes: each has a heading, and every paragraph or item under it is a note."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ledger.grammar import LONGEST_NAME, LONGEST_TEXT
from ledger.importers.files import dates
from ledger.importers.files.cells import plain

LONGEST_HEADING = 200
# The characters, and the lines, at the start of a file by which it is told from others.
RECOGNISED_BY, OPENING = 200_000, 4
_AMOUNT = re.compile(
    r"(?:^|[\s(])[-+\u2212]\d|(?:^|[,;|])\s*\d+(?:\s*[,;|]|$)|^\d+\s+(?:karma|[-:])|[:=]\s*\d+$",
    re.IGNORECASE,
)
_COUNTING = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
)
_NUMBERS = [*_COUNTING.split(), "seventeen", "eighteen", "nineteen", "twenty"]
_SESSION = re.compile(
    rf"(?i)\b(?:game session|session|episode|issue|game|ep\.?)\s*(?:#|no\.?)?\s*"
    rf"(\d{{1,4}}|{'|'.join(_NUMBERS)})\b(?![/.-]\d)"
)
_MONTH = rf"(?:{'|'.join(month[:3] for month in dates.MONTHS)})[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    r"(?i)(?:(?:date|played)(?: on)?:?\s*)?\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
    rf"(\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}|\d{{4}}[-/.]\d\d?[-/.]\d"
    rf"|{_DAY}(?: of)? {_MONTH},? \d{{4}}|{_MONTH} {_DAY},? \d{{4}})\b"
)
_PARTING = " \t:;,.|/-\u2013\u2014\u00b7"
_HASHES = re.compile(r"(#{1,6})\s+")
_RULE = re.compile(r"[-=_*|:~` ]{3,}")
_ITEM = re.compile(r"(?:[-*+\u2022]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?|(?=\|)")
_LINK = re.compile(r"!?\[\[(?:[^\]|]{1,200}\|)?([^\]]{1,200})\]\]|!?\[([^\]]{0,200})\]\([^)]{0,500}\)")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])([^*_]{0,500}[^\s*_])\1(?![\w*])")
_JUDGE = r"(?:gm|dm|judge|keeper|storyguide)(?:['\u2019]?s)?"
_JUDGES = rf"(?:secrets?|spoilers?|private|hidden|{_JUDGE}(?: (?:only|notes?|eyes(?: only)?))?)"
_SECRET_HEADING = re.compile(rf"(?i)\b{_JUDGES}\b")
# For whole sessions a single word is not enough, since a campaign may be called "The Hidden City".
_SECRET_FILE = re.compile(
    rf"(?i)\b(?:{_JUDGE}|secret|private) (?:only|eyes|(?:\w+ )?notes)\b(?!:.)|^{_JUDGES}$"
)
_SECRET_NOTE = re.compile(rf"(?i)^[\[(]?!?{_JUDGES}\s*[:\])]|\|\|.*\|\||<!--|%%")


class Written(NamedTuple):
    """One note."""

    line: int
    text: str
    secret: bool = False


@dataclass
class Chapter:
    """One session. Its `date` is as the file spells it."""

    line: int
    number: int | None
    title: str = ""
    date: str = ""
    notes: list[Written] = field(default_factory=list)


class _Line(NamedTuple):
    """`level` is that of a heading in Markdown, and otherwise 0."""

    number: int
    text: str
    level: int = 0
    is_item: bool = False


def _lines(text: str) -> list[_Line]:
    """Without their markup. A line that only parts others has no text."""
    lines: list[_Line] = []
    for number, written in enumerate(text.split("\n"), 1):
        line = plain(written).lstrip("> ")
        if _RULE.fullmatch(line):
            underlines = lines and lines[-1].text and (len(lines) == 1 or not lines[-2].text)
            if underlines and set(line) in ({"="}, {"-"}) and not lines[-1].is_item:
                lines[-1] = lines[-1]._replace(level=lines[-1].level or (1 if "=" in line else 2))
            line = ""
        marked = _HASHES.match(line) or _ITEM.match(line)
        level = len(marked[1]) if marked and marked.re is _HASHES else 0
        line = line[marked.end() :] if marked else line
        line = line.rstrip("# ") if level else line if line.startswith("||") else line.strip("| ")
        line = _EMPHASIS.sub(r"\2", _LINK.sub(lambda link: link[1] or link[2], line))
        lines.append(_Line(number, " ".join(line.split()), level, bool(marked) and not level))
    return lines


def _date_in(text: str) -> tuple[str, str]:
    """A date, and the text without it."""
    for found in _DATE.finditer(text):
        if dates.readings(found[1]):
            rest = re.sub(r"\(\s*\)|\[\s*\]", "", f"{text[: found.start()]} {text[found.end() :]}")
            return found[1], " ".join(rest.split()).strip(_PARTING)
    return "", text


def _chapter(line: _Line) -> Chapter | None:
    """A sentence that merely begins with a session or a date is no heading."""
    if line.is_item or not 0 < len(line.text) <= LONGEST_HEADING:
        return None
    text = line.text.strip("=- ")
    date, rest = _date_in(text)
    if found := (_SESSION.search if line.level else _SESSION.match)(rest):
        after = rest[found.end() :].strip()
        if after and not line.level and (after[0] not in f'{_PARTING}(["\u201c' or after[0] == ","):
            return None
        if found.start() and rest[: found.start()].rstrip()[-1] not in f"{_PARTING}(":
            return None
        number = int(found[1]) if found[1].isdecimal() else _NUMBERS.index(found[1].lower())
        title = after.strip(f"{_PARTING})") if found.start() else after.lstrip(_PARTING)
        return Chapter(
            line.number, number, _title(title or rest[: found.start()].strip(f"{_PARTING}(")), date
        )
    if date and (line.level or not rest or (_DATE.match(text) and not text.endswith("."))):
        return Chapter(line.number, None, _title(re.sub(r"(?i)^session\b", "", rest).lstrip(_PARTING)), date)
    return None


def _title(text: str) -> str:
    bare = text[1:-1] if text[:1] + text[-1:] in ('""', "\u201c\u201d", "()") else text
    return bare if len(bare) <= LONGEST_NAME else bare[: LONGEST_NAME - 3].rstrip() + "..."


def _headings(lines: list[_Line]) -> dict[int, Chapter]:
    """By line. Numbers outrank dates, and Markdown's headings outrank plain lines."""
    found = [(line, chapter) for line in lines if (chapter := _chapter(line))]
    best = max(((chapter.number is not None, line.level > 0) for line, chapter in found), default=None)
    return {
        line.number: chapter
        for line, chapter in found
        if (chapter.number is not None, line.level > 0) == best
    }


def are_notes(text: str) -> bool:
    """A date alone may head anything, so it takes two of those. Where most lines have amounts, it is a log."""
    lines = [line for line in _lines(text[:RECOGNISED_BY]) if line.text]
    headings = _headings(lines)
    if not (len(headings) > 1 or any(chapter.number is not None for chapter in headings.values())):
        return False
    amounts = []
    for line in lines:
        chapter = headings.get(line.number)
        if words := chapter.title if chapter else _date_in(line.text)[1]:
            # A log may have a line for each session, which ends in its amount.
            ends_in_one = chapter and not line.level and words.split()[-1].isdecimal()
            amounts.append(bool(ends_in_one or _AMOUNT.search(words)))
    return 2 * sum(amounts) < max(len(amounts), 1)


def opens_as_notes(text: str) -> bool:
    """Whether it is so plainly notes that anything else in it, such as a foe's sheet, is only part of them."""
    lines = [line for line in _lines(text[:RECOGNISED_BY]) if line.text]
    headings = [start for start, chapter in _headings(lines).items() if chapter.number is not None]
    return len(headings) > 1 and headings[0] <= lines[:OPENING][-1].number and are_notes(text)


def read_notes(text: str) -> tuple[list[Chapter], list[Written]]:
    """The sessions, and the paragraphs that belong to none."""
    lines = _lines(text)
    headings = _headings(lines)
    outside: list[_Line] = []
    bodies: dict[int, list[_Line]] = {}
    body, level = outside, 0
    # The line above which says that what follows is the Judge's, and the sessions that are under one.
    warning: _Line | None = None
    secret: set[int] = set()
    for line in lines:
        if warning and 0 < line.level <= warning.level:
            warning = None
        if line.number in headings:
            body, level = bodies.setdefault(line.number, []), line.level
            secret.update([line.number] if warning or _SECRET_FILE.search(line.text) else ())
        elif 0 < line.level < level:
            body = outside
        elif line.text or body:
            body.append(line)
        if body is outside and not warning and _SECRET_FILE.search(line.text[:LONGEST_HEADING]):
            warning = line if line.level or not bodies else None
    for start, body in bodies.items():
        chapter = headings[start]
        # A file of one session may have its date above the heading.
        for near in (body, outside) if len(bodies) == 1 else (body,):
            chapter.date = chapter.date or _take_date(near)
        chapter.notes = [note._replace(secret=True) if start in secret else note for note in _notes(body)]
    return list(headings.values()), list(_notes([line for line in outside if not line.level]))


def _take_date(body: list[_Line]) -> str:
    """From one of the first lines, if it holds nothing else."""
    for line in [line for line in body if line.text][:3]:
        date, rest = _date_in(line.text[:LONGEST_HEADING])
        if date and not rest:
            body[body.index(line)] = line._replace(text="", level=0)
            return date
    return ""


def _notes(body: list[_Line]) -> Iterator[Written]:
    """A lesser heading goes before each note under it. What is marked as the Judge's is secret."""
    paragraphs: list[list[_Line]] = []
    for above, line in zip([_Line(0, ""), *body], body, strict=False):
        if line.text and (line.is_item or line.level or above.level or not above.text):
            paragraphs.append([line])
        elif line.text:
            paragraphs[-1].append(line)
    topic, secret_under, in_comment = "", 0, False
    for first, *more in paragraphs:
        text = " ".join(line.text for line in (first, *more))
        if first.level:
            topic = text.rstrip(":")[:LONGEST_NAME]
            if not 0 < secret_under < first.level:
                secret_under = first.level if _SECRET_HEADING.search(text) else 0
            continue
        secret = bool(secret_under or in_comment or _SECRET_NOTE.search(text[:LONGEST_TEXT]))
        in_comment = (in_comment != bool(text.count("%%") % 2)) or text.rfind("<!--") > text.rfind("-->")
        in_comment &= "-->" not in text[text.rfind("<!--") + 1 :]
        if text.endswith(":") and not more and _SECRET_NOTE.fullmatch(text):
            topic, secret_under = text[:-1], secret_under or 7
            continue
        text = " ".join(re.sub(r"\|\||<!--|-->|%%", " ", text).split())
        whole = f"{topic}: {text}" if topic and text else text
        parts = textwrap.wrap(whole, LONGEST_TEXT) if len(whole) > LONGEST_TEXT else filter(None, [whole])
        yield from (Written(first.number, part, secret) for part in parts)
