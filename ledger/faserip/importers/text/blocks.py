"""Dividing a text among its characters, and finding the name of each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ledger.faserip.importers.sheets.fields import ETHOSES
from ledger.faserip.importers.sheets.labels import ABILITIES, LISTS, role_of
from ledger.faserip.importers.sheets.values import written
from ledger.faserip.importers.spelling import is_name, mentions
from ledger.faserip.importers.text.lines import NO_HEADING, TextLine
from ledger.faserip.importers.text.stats import looks_like_rank
from ledger.importers import Finding
from ledger.importers.files.cells import quoted
from ledger.names import listed

# How many lines the seven abilities may be spread over.
SPREAD = 24
# The heading of our own sheet, such as "Ada (good, played by Sam, retired)".
OWN_TITLE = re.compile(
    rf"(?P<name>.+) \((?P<ethos>{'|'.join(ETHOSES)})(?:, (?P<role>NPC|minion)|, played by (?P<player>.+?))?"
    r"(?P<retired>, retired)?(?:, absent)?\)"
)
# What a page says about itself.
_BANNER = re.compile(
    r"https?:|www\.|\.(?:com|org|net|html?)\b|\b(?:19|20)\d\d\b|\d+/\d+/\d+|\u00a9|\bpage \d|"
    r"\b(?:faserip|marvel super ?heroes|rpg|copyright|posted|updated|wiki|home ?page|fan pages?|registry|"
    r"index|back to|click|roster|characters|npcs|created by|written by)\b|^(?:home|menu|search|by .*|heroes|villains)$",
    re.IGNORECASE,
)
_SHEET_WORDS = re.compile(
    r"^(?:(?:faserip|msh|marvel super ?heroes) )?(?:character sheet|character|stat block|npc|hero|villain|example)"
    r"(?: \d+)?(?::| for| [-\u2013\u2014]) "
    r"|(?:'s|:| [-\u2013\u2014])? \(?(?:faserip )?(?:character sheet|stat block|stats)\)?$",
    re.IGNORECASE,
)
# Under a title, as in "Ada Marsh, engineer", "Ada Marsh - Mutant" or "(Ada Marsh)".
_SUBTITLE = re.compile(
    r"(\(|aka )?(?P<name>[A-Z][\w.'-]+(?: [A-Z][\w.'-]*){1,3})(?(1)|(?:, | ?\u2014| [-\u2013] ))"
)
_FORM = re.compile(
    r"\b(?:form|mode|transformed|in armou?r|(?:with|without) (?:the )?(?:armou?r|suit))\b", re.IGNORECASE
)


@dataclass
class Block:
    """One character's lines. `abilities` are those of them that give the abilities."""

    abilities: list[TextLine]
    name: str = ""
    title: TextLine | None = None
    lines: list[TextLine] = field(default_factory=list)
    # The numbers of the lines that give a second set of abilities, such as another form's.
    other_forms: set[int] = field(default_factory=set)
    real_name: Finding | None = None
    guesses: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def is_banner(text: str) -> bool:
    return bool(_BANNER.search(text))


def runs(lines: list[TextLine]) -> Iterator[list[int]]:
    """The places of the lines of each set of abilities."""
    found: list[tuple[list[int], dict[str, object]]] = []
    for at, line in enumerate(lines):
        if given := {role: value for label, value in line.stats if (role := role_of(label)) in ABILITIES}:
            run, seen = found[-1] if found else ([-SPREAD], {})
            # A power such as "Psyche: Amazing" may stand just before the next character's Fighting.
            if at - run[0] >= SPREAD or seen.keys() & given or ("fighting" in given and at - run[-1] > 1):
                found.append(([], {}))
            found[-1][0].append(at)
            found[-1][1].update(given)
    return (run for run, seen in found if sum(map(_holds_rank, seen.values())) >= 4)


def _holds_rank(value: object) -> bool:
    return any(
        looks_like_rank(written(it)) for it in (value.values() if isinstance(value, dict) else [value])
    )


def blocks_of(lines: list[TextLine]) -> tuple[list[TextLine], list[Block]]:
    """The lines that belong to nobody, and the characters."""
    blocks: list[Block] = []
    starts: list[int] = []
    low = 0
    for run in runs(lines):
        block, above = Block([lines[at] for at in run]), lines[low : run[0]]
        taken = _find_name(block, above, blocks[0] if blocks else None)
        if blocks and _is_other_form(block, above):
            blocks[-1].other_forms.update(line.number for line in block.abilities)
            blocks[-1].doubts.append(
                f"the abilities at {block.abilities[0].where} are taken as another form's, and only described. "
                "If they are another character's, put a name above them"
            )
        else:
            blocks.append(block)
            starts.append(run[0] - taken)
        low = run[-1] + 1
    if len(blocks) == 1:
        starts = [0]
    for block, start, end in zip(blocks, starts, [*starts[1:], len(lines)], strict=False):
        block.lines = lines[start:end]
    return lines[: starts[0]] if starts else lines, blocks


def _is_other_form(block: Block, above: list[TextLine]) -> bool:
    if block.name:
        return bool(_FORM.search(block.name)) and block.title is not None
    introduced = bool(above) and (above[-1].text.endswith(":") or bool(_FORM.search(above[-1].text)))
    opened = [role for line in above if (role := role_of(line.label)) in (*LISTS, "prose")]
    return introduced or opened[-1:] in (["powers"], ["gear"], ["stunts"])


def _find_name(block: Block, above: list[TextLine], first: Block | None) -> int:
    """Fills in the name, and answers how many of the lines above the abilities are this character's."""
    for label, value in block.abilities[0].stats:
        if label == "title" or role_of(label) in ("name", "codename"):
            block.name = _SHEET_WORDS.sub("", written(value))
            return 0
    for at in reversed(range(len(above))) if above and above[-1].is_own_header else ():
        if OWN_TITLE.fullmatch(above[at].text) and len(above[at].cells) == 1:
            block.title, block.name = above[at], above[at].text
            return len(above) - at
    marked = _marked_title(above, first)
    if marked is not None and _labelled_name(above[marked]):
        return len(above) - _start_of_labels(block, above, marked)
    plain = _plain_titles(above, first is not None)
    titles = plain if marked is None else [marked, *(it for it in plain if it > marked)]
    titles = [at for at in titles if at - 1 not in titles or not _SUBTITLE.match(above[at].text)]
    if not titles:
        return 0
    at, *others = titles
    block.title, block.name = above[at], _title_text(above[at])
    if (below := above[at + 1 : at + 2]) and (subtitle := _SUBTITLE.match(below[0].text)):
        block.real_name = Finding(below[0].where, subtitle["name"])
    if rivals := [quoted(above[other].text) for other in others]:
        block.doubts.append(f"the name is taken from {above[at].where}, but might be {listed(rivals, 'or')}")
    elif marked is None and at and not (first and above[at].after_gap):
        block.doubts.append(f"the name is taken from {above[at].where}, which might only be a heading")
    elif marked is None:
        block.guesses.append(f"the name, from {above[at].where}")
    return len(above) - at


def _labelled_name(line: TextLine) -> str:
    names = {role_of(label): value for label, value in line.pairs()} if not line.is_header else {}
    return names.get("codename") or names.get("name", "")


def _start_of_labels(block: Block, above: list[TextLine], at: int) -> int:
    """Other labelled lines, and a heading, may come before `Name:`."""
    block.name = _labelled_name(above[at])
    while at and (role := role_of(above[at - 1].label)) not in LISTS and not above[at - 1].stats:
        if role != "group" and (above[at].after_gap or above[at - 1].label == above[at - 1].text):
            break
        at -= 1
        block.name = _labelled_name(above[at]) if role == "codename" else block.name
    if not (at and above[at - 1].is_heading and (title := _title_text(above[at - 1]))):
        return at
    if block.name.lower() == title.lower():
        block.title = above[at - 1]
    elif block.name.lower() not in title.lower():
        block.doubts.append(f"the name is {quoted(block.name)}, and not the heading {quoted(title)}")
    return at - 1


def _marked_title(above: list[TextLine], first: Block | None) -> int | None:
    """The nearest `Name:` line, or heading that the abilities come under."""
    level, crossed = NO_HEADING, False
    first_level = first.title.level if first and first.title else NO_HEADING
    for at in reversed(range(len(above))):
        line = above[at]
        # Past a list, a later sheet's title must look like the first one's, or it may be a power's.
        if _labelled_name(line) and not (first and crossed and first.title):
            return at
        if line.level < level and _title_text(line):
            if not (first and crossed) or line.level == first_level:
                return at
        elif role_of(line.label) in LISTS and first and first_level == NO_HEADING:
            return None
        if not is_banner(line.text):
            level = min(level, line.level)
        crossed = crossed or role_of(line.label) in (*LISTS, "prose") or len(above) - at > 12
    return None


def _plain_titles(above: list[TextLine], later: bool) -> list[int]:
    """The lines that could be the title, likeliest first: the nearest paragraph's, from its top."""
    paragraphs: list[list[int]] = [[]]
    section = ""
    for at, line in enumerate(above):
        if line.after_gap:
            paragraphs.append([])
        if (role := role_of(line.label)) in LISTS or (
            role == "prose" and line.label == line.text.rstrip(":")
        ):
            section, paragraphs = role, [[]] if later else paragraphs
        elif line.after_gap and not (at and role_of(above[at - 1].text) in LISTS):
            section = ""
        # In a list, only a later sheet's title can stand, and only just above its abilities.
        in_place = not section or (later and at == len(above) - 1 and section not in ("powers", "gear"))
        if in_place and not (line.bullet or (later and len(above) - at > 12)) and _is_plain_title(line):
            # Right under a page's banner or date, the page's own lines come first and the title last.
            under_banner = any(is_banner(it.text) for it in above[max(0, at - 2) : at]) and not line.after_gap
            paragraphs[-1].insert(0 if under_banner else len(paragraphs[-1]), at)
    return [at for paragraph in reversed(paragraphs) for at in paragraph]


def _is_plain_title(line: TextLine) -> bool:
    title = _title_text(line)
    ranked = mentions(title) and re.search(r"\d|\(|:| - ", title)
    sentence = title.endswith(".") and not re.search(r"\.\w\.$|\b[JS]r\.$", title)
    if line.text.endswith(":") and not line.after_gap:
        return False
    return bool(title) and is_name(title) and not (ranked or sentence or ": " in title)


def _title_text(line: TextLine) -> str:
    """The name in a line, if it can be a title."""
    if line.stats or line.is_header or line.record is not None or not line.cells:
        return ""
    text = _SHEET_WORDS.sub("", line.text.removeprefix("title: ")).strip(" :")
    text = text.strip('"') if line.text[0] == '"' else text
    return "" if role_of(text) or role_of(text.partition(":")[0]) or is_banner(text) else text
