"""Characters written out as text or Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ledger.faserip.importers.sheets import ABILITIES, Sheet, add_sheet, chosen
from ledger.faserip.importers.spelling import split_list
from ledger.importers import Format, Intake, Source, limits
from ledger.importers.files.cells import plain
from ledger.importers.logs.headers import LOG

FIGURES = ("health", "karma", "resources", "popularity")
# How many lines the seven abilities may be spread over.
SPREAD = 16
LONGEST_LINE = 2_000
_LABELS = {form: word for word in (*FIGURES, *ABILITIES) for form in (word, word[:3], word[0])}
# Labels match as ASCII: a Turkish i would match too, and then be no key.
_LABEL = re.compile(
    rf"(?<![\w'(-])((?a:{'|'.join(_LABELS)}))(?![\w'])[\s:=.)\u2013-]*?(?=-?[\w(*?]|$)", re.IGNORECASE
)
_SECTION = re.compile(
    r"(?:known |special |super)?((?a:power|talent|skill|contact))s?(?:\s*:\s*(.*)|\s*)", re.IGNORECASE
)
_OTHER_SECTION = re.compile(
    r"(?:(?:power )?stunts|weakness(?:es)?|limitations?|equipment|weapons|gear|history|background|notes?"
    r"|description|personality|appearance|origin|role-?playing notes)\s*(?::.*)?",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?:hero |character |code ?)?name\s*:\s*(.+)", re.IGNORECASE)
_GENERIC = re.compile(
    r"(?:(?:primary|secondary|faserip|abilit(?:y|ies)|attributes?|stat(?:istic)?s?"
    r"|block|power(?= rank)|rank|number|value)\W*)+",
    re.IGNORECASE,
)
# "A hero of the docks" begins with a label too.
_SENTENCE = re.compile(r"[AI] [a-z]+ [a-z]")
_BULLET = re.compile(r"(?:[-*+\u2022>]|\d+[.)])\s+")


class TextLine(NamedTuple):
    number: int
    text: str
    heading: bool = False
    bullet: bool = False
    after_gap: bool = False


def _lines(text: str) -> list[TextLine]:
    limits.check_extent(text.count("\n"))
    lines: list[TextLine] = []
    for number, raw in enumerate(text.split("\n"), 1):
        raw = plain(raw[:LONGEST_LINE])
        bullet = _BULLET.match(raw)
        bare = re.sub(r"\*\*|__|`|^#+| #+$", "", raw[bullet.end() if bullet else 0 :])
        if not re.search(r"[^\W_]", bare := plain(re.sub(r"^\*(.*)\*$", r"\1", bare).replace("|", " "))):
            continue
        heading = raw.startswith("#") or bool(re.fullmatch(r"\*\*[^*]+\*\*:?", raw))
        gap = not lines or lines[-1].number < number - 1
        if lines and (row := _under_letters(lines[-1].text, bare)):
            lines[-1] = lines[-1]._replace(text=row)
        else:
            spelled = _under_letters("F A S E R I P", bare[8:]) if bare.upper().startswith("FASERIP:") else ""
            lines.append(TextLine(number, spelled or bare, heading, bool(bullet), gap))
    return lines


def _under_letters(header: str, text: str) -> str:
    """A row of values under a row of labels, as one labelled line."""
    labels = header.lower().split()
    if len(labels) < len(ABILITIES) or not all(label in _LABELS for label in labels):
        return ""
    values = re.findall(r"(?:(?i:shift|class) )?[^\s,(]+(?: ?\([^)]*\))?", text)
    if len(values) != len(labels):
        return ""
    return " ".join(f"{label.upper()}: {value}" for label, value in zip(labels, values, strict=True))


def _stats(text: str) -> dict[str, str]:
    """The labelled values of a line that begins with a label."""
    if not _LABEL.match(text) or _SENTENCE.match(text):
        return {}
    found = [it for it in _LABEL.finditer(text) if len(it[1]) > 1 or it[1].isupper() or ":" in it[0]]
    if not found or found[0].start():
        return {}
    ends = [*(it.start() for it in found[1:]), len(text)]
    values = [
        (_LABELS[it[1].lower()], text[it.end() : end].strip(" ,;/"))
        for it, end in zip(found, ends, strict=True)
    ]
    return dict(reversed([(label, value) for label, value in values if value]))


def _starts(lines: list[TextLine]) -> Iterator[int]:
    """Where each block's abilities begin. All blocks begin with the same one."""
    abilities = [[label for label in reversed(_stats(line.text)) if label in ABILITIES] for line in lines]
    first = ""
    for index, labels in enumerate(abilities):
        if not labels or labels[0] != (first or labels[0]):
            continue
        # Initials in a title, such as "R. Marsh", are no beginning.
        if not first and labels[0] != ABILITIES[0] and lines[index].text[1:2] in " .":
            continue
        if len({label for later in abilities[index : index + SPREAD] for label in later}) >= 4:
            first = labels[0]
            yield index


def _title(lines: list[TextLine], low: int, start: int) -> tuple[int, str]:
    """Where a block's title is among the lines from `low`, and the name in it."""
    above = [index for index in range(low, start) if not _GENERIC.fullmatch(lines[index].text)]
    for index in reversed(above):
        line = lines[index]
        if named := _NAME.fullmatch(line.text):
            return index, named[1]
        if (
            _SECTION.fullmatch(line.text)
            or _OTHER_SECTION.fullmatch(line.text)
            or (low and _stats(line.text))
        ):
            above = [later for later in above if later > index]
            break
        if line.heading:
            return index, line.text
    plain_lines = [index for index in above if not (lines[index].bullet or ":" in lines[index].text[:-1])]
    titles = [index for index in plain_lines if lines[index].after_gap] or plain_lines
    return (
        (titles[-1 if low else 0], lines[titles[-1 if low else 0]].text.rstrip(":"))
        if titles
        else (start, "")
    )


def _blocks(text: str) -> list[tuple[str, list[TextLine]]]:
    lines = _lines(text)
    starts = list(_starts(lines))
    titles = [_title(lines, low + 1, start) for low, start in zip([-1, *starts], starts, strict=False)]
    ends = [*(index for index, _ in titles[1:]), len(lines)]
    return [(name, lines[start:end]) for (_, name), start, end in zip(titles, starts, ends, strict=False)]


def recognises(source: Source) -> bool:
    # The reasons in a log may well be "Fighting" and "Agility".
    log = source.table(LOG)
    if source.documents or (log and log.columns.keys() & {"reason", "date", "session"}):
        return False
    mentioned = re.search(r"(?i)fighting|faserip|\bf(?:ig)?\b", source.text)
    return bool(mentioned) and any(True for _ in _starts(_lines(source.text)))


def read(source: Source, intake: Intake) -> None:
    for name, lines in chosen(_blocks(source.text), lambda block: block[0], source, intake):
        with intake.row(f"line {lines[0].number}") as row:
            add_sheet(row, _sheet(Sheet(intake.state, name), lines), source.options)


def _sheet(sheet: Sheet, lines: list[TextLine]) -> Sheet:
    stats: dict[str, str] = {}
    section = ""
    for line in lines:
        labelled = {label: value for label, value in _stats(line.text).items() if label not in stats}
        if opened := _SECTION.fullmatch(line.text):
            section = opened[1].lower()
            _take(sheet, section, opened[2] or "", inline=True)
        elif labelled and not (section and not re.match(r"\w+ ?:", line.text)):
            stats |= labelled
        elif _OTHER_SECTION.fullmatch(line.text) or line.heading or line.text.endswith(":"):
            section = "other"
        elif not _GENERIC.fullmatch(line.text):
            _take(sheet, section, line.text, inline=not line.bullet)
    sheet.read_abilities(stats)
    for figure in FIGURES:
        sheet.read_figure(figure, stats.get(figure, ""))
    return sheet


def _take(sheet: Sheet, section: str, text: str, inline: bool) -> None:
    """A line may be a list, or one item with its description."""
    items = split_list(text) if inline and text.count(":") != 1 else [text]
    for item in items:
        if section == "power":
            sheet.read_power_line(item)
        elif section in ("talent", "skill", "contact"):
            names = sheet.contacts if section == "contact" else sheet.talents
            names.append(re.split(r": | [-\u2013\u2014] ", item)[0].rstrip("."))


STAT_BLOCKS = Format("Stat block", recognises, read)
