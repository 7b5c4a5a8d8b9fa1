"""Finding the abilities and figures in lines of text, however they are laid out."""

import re

from ledger.faserip.importers.sheets.labels import ABILITIES, FIGURES, role_of
from ledger.faserip.importers.text.columns import read_tables
from ledger.faserip.importers.text.lines import TextLine
from ledger.faserip.ranks import named_rank

STATS = (*ABILITIES, *FIGURES)
_WORDS = "|".join([*STATS, "reasoning", "agl", "rsn", *(it[:3] for it in STATS), *(it[0] for it in STATS)])
# Labels match as ASCII: a Turkish i would match too, and then be no key.
_LABEL = re.compile(
    r"(?<![\w'(+-])(?P<label>(?a:(?:(?:current|max|starting|earned|mental|negative) (?=health|karma))?"
    rf"(?:{_WORDS})))(?: ?\((?:[a-z]|{_WORDS})\))?(?![\w'])(?P<mark>[\s:=.)\u2013\u2014-]*?)(?=-?[\w(*?\[]|$)",
    re.IGNORECASE,
)
_WORD = r"(?:(?i:shift|class|sh|cl) (?=[\dxyzXYZ]))?[^\s,;/()]+(?:,000)?"
# A row's values may be `Ex(20)`, `Ex 20` or `20 Ex`.
_VALUES = [
    re.compile(rf"{_WORD}(?: ?\([^()]*\))?|\(\d+\)"),
    re.compile(rf"(?=[A-Za-z]){_WORD}[ /]\d+|{_WORD}"),
    re.compile(rf"\d+[ /](?=[A-Za-z]){_WORD}|{_WORD}"),
]
_ROW_LABELS = ("", "rank", "ranks", "number", "numbers", "value", "values", "#")


def looks_like_rank(text: str) -> bool:
    first = re.match(r"[(\[]?(?:(-?\d)|((?i:shift|class|sh|cl)[ -]?[\dxyzXYZ][\d,]*|[A-Za-z]+))", text)
    return bool(first and (first[1] or named_rank(first[2].replace(",", "")) is not None))


def seven_ranks(text: str) -> dict[str, str]:
    """The abilities in `Ex Rm 12 Ex Ty Gd In`, or in `F Ex A Rm ...`. None, unless there are all seven."""
    if len(text) > 300:
        return {}
    labelled = {role_of(label): value for label, value in _labelled(text)}
    if set(labelled) == set(ABILITIES):
        return labelled
    before, values = _values(TextLine(0, text), len(ABILITIES))
    return dict(zip(ABILITIES, values, strict=True)) if values and not before else {}


def with_stats(lines: list[TextLine]) -> list[TextLine]:
    """The lines with `stats` filled in. Labels and the values below them become one line."""
    lines = _joined_downwards(lines)
    read_tables(lines)
    result: list[TextLine] = []
    at = 0
    while at < len(lines):
        line = lines[at]
        rows, used = _rows_under(lines, at)
        if not rows and not line.is_header:
            line.stats = _stats(line)
        result += rows or [line]
        at += 1 + used
    return result


def _joined_downwards(lines: list[TextLine]) -> list[TextLine]:
    """A pasted table may have each cell on a line: a label and its value in turn."""
    result = lines[:1]
    for line in lines[1:]:
        # A rank may follow the label, and then its number.
        label, *ranks = (last := result[-1]).text.split()
        is_alone = not ranks and not (len(result) > 1 and role_of(result[-2].text) in STATS)
        follows = is_alone or (len(ranks) == 1 and not last.spans and line.text.strip("()").isdecimal())
        if (
            follows
            and role_of(label) in STATS
            and not line.is_heading
            and len(line.text) < 30
            and _is_value(line.text)
        ):
            last.text += f" {line.text}"
            last.cells, last.spans, last.level = [last.text], [], line.level
        else:
            result.append(line)
    return result


def _is_value(text: str) -> bool:
    return looks_like_rank(text) and any(it.fullmatch(text) for it in _VALUES)


def _stats(line: TextLine) -> list[tuple[str, object]]:
    if line.record is not None:
        is_stat = role_of(line.cells[0]) in STATS and role_of(line.subject) not in ("powers", "talents")
        return [(line.cells[0], line.record)] if is_stat else []
    if len(line.cells) > 1 and role_of(line.cells[0]) == "about":
        return []
    found: list[tuple[str, object]] = []
    others = 0
    for label, value in line.pairs():
        text = f"{label}: {value}" if label else value
        if role_of(label) == "group" and (ranks := seven_ranks(value)):
            found += ranks.items()
        elif stats := _labelled(text) or _after_a_name(text):
            found += stats
        elif value:
            found.append((label, value))
            others += 1
    return found if len(found) > others else []


def _labelled(text: str) -> list[tuple[str, str]]:
    """The labelled values of a text that begins with a label."""
    if not _LABEL.match(text):
        return []
    found = [it for it in _LABEL.finditer(text) if _is_label(it, text[it.end() : it.end() + 30])]
    if not found or found[0].start():
        return []
    pairs = []
    for mark, end in zip(found, [*(mark.start() for mark in found[1:]), len(text)], strict=True):
        label, value = mark["label"], text[mark.end() : end].strip(" ,;/")
        pairs.append((label, value if role_of(label) == "popularity" else value.removeprefix("-")))
    return [(label, value) for label, value in pairs if value]


def _is_label(found: re.Match[str], after: str) -> bool:
    """Without a colon it takes a value to tell, since "A hero of the docks" begins with a label too."""
    if not role_of(found["label"]):
        return False
    # A whole label and one word more, as in "Agility Exx", is a rank that was mistyped.
    if ":" in found["mark"] or (
        not found.start() and found["label"].lower() in ABILITIES and after.isalpha()
    ):
        return True
    if len(found["label"]) == 1 and (found["label"].islower() or re.match(r"[a-z]+ [a-z]{2}", after)):
        return False
    return looks_like_rank(after.removeprefix("-")) and not re.match(r"in [a-z]", after)


def _after_a_name(text: str) -> list[tuple[str, str]]:
    """A whole character on a line, as in `Thug: F Gd A Ty ...`."""
    if not (start := re.search(r"[:,(\s-]+(?=(?:F|Fighting)\b)", text[:120])):
        return []
    stats = _labelled(text[start.end() :].removesuffix(")") if "(" in start[0] else text[start.end() :])
    if not {role_of(it) for it, _ in stats} >= set(ABILITIES):
        return []
    before = text[: start.start()]
    return stats if role_of(before) == "group" else [("title", before), *stats]


def _rows_under(lines: list[TextLine], at: int) -> tuple[list[TextLine], int]:
    """If the line is a row of labels: the rows of values under it, and how many lines they took."""
    header = lines[at]
    labels = [it for it in header.cells if it] if len(header.cells) > 6 else header.text.split()
    if header.text.upper().rstrip(":") == "FASERIP":
        labels = list("FASERIP")
    labels = labels[1:] if labels and role_of(labels[0]) not in STATS else labels
    roles = [role_of(label) for label in labels]
    if len(set(roles)) < 2 or not all(role in STATS for role in roles):
        return [], 0
    rows: list[TextLine] = []
    below = at + 1
    while below < len(lines):
        line = lines[below]
        before, values = _values(line, len(labels))
        titled = before.lower() not in _ROW_LABELS
        if not values or (rows and not titled):
            break
        below += 1
        if below < len(lines) and (merged := _merged(values, lines[below])):
            values, below = merged, below + 1
        line.stats = [("title", before)] if titled else []
        line.stats += zip(labels, values, strict=True)
        line.text = " ".join(f"{label}: {value}" for label, value in line.stats).removeprefix("title: ")
        if not rows:
            line.number, line.after_gap = header.number, header.after_gap
        rows.append(line)
    return rows, below - at - 1


def _merged(values: list[str], below: TextLine) -> list[str]:
    """A row of ranks and a row of their numbers, in either order."""
    before, others = _values(below, len(values))
    if not others or before.lower() not in _ROW_LABELS:
        return []
    others = [it.strip("()") for it in others]
    for names, numbers in ((values, others), (others, values)):
        numbered = any(name[0].isdecimal() or "(" in name for name in names[:7])
        if not numbered and all(map(str.isdecimal, numbers[:7])):
            return [
                number if name[0].isdecimal() else f"{name} ({number})"
                for name, number in zip(names, numbers, strict=True)
            ]
    return []


def _values(line: TextLine, count: int) -> tuple[str, list[str]]:
    """The words before a row's values, and the values. There are none unless they come to `count`."""
    if len(line.text) > 400:
        return "", []
    cells = [it for it in line.cells if it]
    splits = [cells, *(pattern.findall(line.text) for pattern in _VALUES)]
    splits.sort(key=lambda words: (-sum(map(looks_like_rank, words[-count:])), len(words)))
    for words in (it for it in splits if len(it) >= count):
        before, values = words[:-count], words[-count:]
        mostly_ranks = 3 * sum(map(looks_like_rank, values)) >= 2 * count
        if mostly_ranks and not (before and (_is_value(before[-1]) or (words is cells and len(before) > 1))):
            return " ".join(before).rstrip(":"), values
    return "", []
