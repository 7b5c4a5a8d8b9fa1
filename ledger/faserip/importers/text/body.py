"""The lines of one character, handed to the reader of fields. A line that fits nowhere is listed as not read."""

import re
from collections import deque
from dataclasses import dataclass

from ledger.faserip.importers.sheets.fields import FieldReader
from ledger.faserip.importers.sheets.labels import ABILITIES, LISTS, role_of
from ledger.faserip.importers.sheets.sheet import Sheet
from ledger.faserip.importers.spelling import is_name, is_nothing, named_rank_in, power_in
from ledger.faserip.importers.text.blocks import OWN_TITLE, Block, is_banner
from ledger.faserip.importers.text.lines import NO_HEADING, TextLine
from ledger.importers.files.cells import quoted

# The role of the lines that follow the abilities and stand under no heading.
UNHEADED = "unheaded"
# These say more about the power above them, and are no power themselves.
_DETAIL = re.compile(
    r"(?:power )?(?:range|damage|duration|material(?: strength)?|cost|effects?|area|intensity|type|rank|stunts?|"
    r"limit(?:ation)?s?|weakness|attack|notes?|description|initiative|move(?:ment)?|source|category)(?: \d)?",
    re.IGNORECASE,
)
# In a list, as in "Force Field: Rm", these labels begin an item and not a field.
_ALSO_ITEMS = (*ABILITIES, "armor", "force_field", "luck", "name", "npc", "minion", "retired", "ethos")


@dataclass
class _Section:
    """The lines under one heading or label. Its `role` is a list's, "prose", `UNHEADED` or none."""

    role: str
    opener: TextLine
    # Whether its items began on the label's own line.
    inline: bool = False
    # Its latest item, which shows what the next looks like.
    item: TextLine | None = None
    # Whether what stands deeper is under a label such as "Stunts:".
    in_detail: bool = False

    def is_deeper(self, line: TextLine) -> bool:
        """Whether it stands under an item, rather than beside the others."""
        if self.item is None or line.is_heading:
            return False
        return self.item.is_heading or (
            line.indent > self.item.indent if self.item.bullet else bool(line.bullet)
        )

    def is_next(self, line: TextLine) -> bool:
        if self.item is None:
            hangs = line.indent > self.opener.indent and not line.after_gap
            return hangs or bool(line.bullet) or not self.inline
        alike = self.item.after_gap or (":" in self.item.text and ":" in line.text)
        return bool(line.bullet) if self.item.bullet else alike or line.is_heading or not line.after_gap


def read_block(block: Block, sheet: Sheet) -> Sheet:
    sheet.name = block.name
    if own := OWN_TITLE.fullmatch(block.name):
        sheet.name, sheet.ethos, sheet.player = own["name"], own["ethos"], own["player"] or ""
        sheet.npc, sheet.minion = bool(own["role"]), own["role"] == "minion"
        sheet.retired = bool(own["retired"])
        sheet.is_our_own = any(line.is_own_header for line in block.lines)
    sheet.doubts += block.doubts
    sheet.guesses += block.guesses
    body = _Body(block, reader := FieldReader(sheet))
    while body.lines:
        body.read(body.lines.popleft())
    if block.real_name:
        reader.suppose("real_name", block.real_name)
    return reader.finish()


class _Body:
    def __init__(self, block: Block, reader: FieldReader) -> None:
        self.block, self.reader, self.sheet = block, reader, reader.sheet
        self.ladder = reader.sheet.campaign.ladder
        self.lines = deque(block.lines)
        self.section = _Section("", block.lines[0])

    def read(self, line: TextLine) -> None:
        if line is self.block.title:
            self._close(line)
        elif line.number in self.block.other_forms:
            self._leave(line)
            while self.lines and self.lines[0].stats:
                self._leave(self.lines.popleft())
        elif not line.cells:
            self._leave(line, self.section.role)
        elif line.stats:
            self._stats(line)
        elif line.is_header:
            if (role := role_of(line.subject.removesuffix(" Name"))) in LISTS:
                self.section = _Section(role, line)
        elif line.record is not None:
            self._row(line, line.record)
        elif self.sheet.is_our_own and len(line.cells) > 1:
            self.reader.take(line.cells[0], " ".join(line.cells[1:]), line.where)
        elif self.sheet.is_our_own:
            self._leave(line)
        elif self._is_field(line):
            self._field(line)
        elif self.section.role == "powers" and not self._ends_section(line):
            self._power(line)
        else:
            self._unlabelled(line)

    def _leave(self, line: TextLine, incomplete: str = "") -> None:
        self.sheet.leave(line.text, line.where, incomplete)

    def _close(self, line: TextLine) -> None:
        self.section = _Section(UNHEADED if line.number >= self.block.abilities[0].number else "", line)

    def _is_power(self, line: TextLine) -> bool:
        name, rank = power_in(self.ladder, line.text)
        return is_name(name) and not _DETAIL.fullmatch(name) and bool(named_rank_in(self.ladder, rank))

    def _stats(self, line: TextLine) -> None:
        if line in self.block.abilities:
            self._close(line)
        elif self.section.is_deeper(line) or any(role_of(label) in ABILITIES for label, _ in line.stats):
            self._leave(line, self.section.role)
            return
        for label, value in line.stats:
            if not label:
                self.sheet.leave(value, line.where)
            elif label != "title":
                self.reader.take(label, value, line.where)

    def _row(self, line: TextLine, record: dict[str, str]) -> None:
        name, role = line.cells[0], self.section.role
        if role in LISTS and role_of(line.subject) != "group" and line.subject != "Trait":
            self.reader.take(role, {"name": name} | record, line.where)
        elif role_of(name) and len(record) == 1:
            self.reader.take(name, "".join(record.values()), line.where)
        elif record.get("Note", "").startswith("gear"):
            self.reader.take("gear", {"name": name, "number": record.get("Number")}, line.where)
        elif role and any(named_rank_in(self.ladder, value) for value in record.values()):
            note = re.sub(r"^rolls as [\w ]+$", "", record.get("Note", ""))
            self._take_powers(line, {"name": name} | record | {"Note": note}, sure="Green" in record)
        else:
            self._leave(line)

    def _take_powers(self, line: TextLine, value: object, sure: bool) -> bool:
        before = len(self.sheet.powers)
        self.reader.take("powers", value, line.where)
        if not sure:
            self.sheet.partial.add("powers")
            for name in list(self.sheet.powers)[before:]:
                self.sheet.doubts.append(f"{quoted(name)} is guessed to be a power")
        return len(self.sheet.powers) > before

    def _is_field(self, line: TextLine) -> bool:
        """Whether its label names a field of the sheet, and not one of the open list's own items."""
        section, role = self.section, role_of(line.label.rstrip("."))
        if role in ("", "harmless"):
            return False
        if section.role not in LISTS:
            return not (section.role == UNHEADED and role == "force_field" and self._is_power(line))
        if role in _ALSO_ITEMS:
            return role not in ABILITIES and len(line.cells) == 2 and ":" not in line.text and line.after_gap
        if line.bullet and (not section.opener.bullet or line.indent > section.opener.indent):
            return False
        if section.role == "powers":
            return not _DETAIL.fullmatch(line.label) or self._ends_section(line)
        # A bare word such as "History" may be a talent.
        is_word = line.text.isalpha() and not (line.text.isupper() or line.is_heading or line.after_gap)
        return role in LISTS or not is_word

    def _field(self, line: TextLine) -> None:
        pairs = line.pairs()
        if not pairs[0][0]:
            label, *values = [line.text] if role_of(line.text) else line.cells
            pairs = [(label.rstrip("."), " ".join(values))]
        role, (label, value) = role_of(pairs[0][0]), pairs[0]
        if role in LISTS:
            items = " ".join(map(": ".join, pairs)).removeprefix(f"{label}: ")
            self.reader.take(label, items, line.where)
            self.section = _Section(role, line, inline=bool(items.strip()))
            return
        for name, text in pairs:
            self.reader.take(name, text, line.where)
        if role in ("prose", "about") and not value:
            self.section = _Section("prose", line)
            if role == "prose":
                self.sheet.describe(f"{label}:")
        elif self.section.role == "powers" and role == "prose":
            self.section = _Section("", line)
        elif (role == "group" and not value) or self.section.role in set(LISTS) - {"powers"}:
            self._close(line)

    def _ends_section(self, line: TextLine) -> bool:
        role, opener = self.section.role, self.section.opener
        if line.is_heading:
            is_above = line.level <= opener.level and (opener.level < NO_HEADING or role not in LISTS)
            return (is_above or role == UNHEADED) and not self._is_power(line)
        return line.text.endswith(":") and (
            role == UNHEADED or (role not in ("powers", "prose") and line.after_gap and not line.bullet)
        )

    def _unlabelled(self, line: TextLine) -> None:
        if self._ends_section(line):
            self.section = _Section("", line)
        section, is_power = self.section, self._is_power(line)
        if section.role == UNHEADED and is_power:
            self._take_powers(line, line.text, sure=False)
        elif section.role == "prose" and not is_power:
            self.sheet.describe(line.text)
        elif section.role not in LISTS or section.is_deeper(line):
            self._leave(line, "powers" if is_power else "")
        elif not section.is_next(line) or is_banner(re.split(r": | - ", line.text)[0]):
            self._leave(line, section.role)
        else:
            self.reader.take(section.role, line.text, line.where)
            section.item = line

    def _power(self, line: TextLine) -> None:
        section, text = self.section, line.text
        name, rank = power_in(self.ladder, text)
        deeper = section.is_deeper(line)
        if _DETAIL.fullmatch(name) or (deeper and (section.in_detail or not self._is_power(line))):
            section.in_detail |= not rank and bool(_DETAIL.fullmatch(name))
            self._leave(line)
            return
        if below := self._rank_below(line):
            text = f"{text.removeprefix('Name: ').rstrip(':')}: {below}"
        elif is_banner(name) or (not rank and text.endswith(".") and not is_nothing(text)):
            self._leave(line, "powers")
            return
        if (self._take_powers(line, text, sure=not deeper) or line.bullet) and not deeper:
            section.item, section.in_detail = line, False

    def _rank_below(self, line: TextLine) -> str:
        """The next line, which is then used up, if it gives the rank of a power that this one only names."""
        name = line.text.removeprefix("Name: ").rstrip(":")
        if not self.lines or self.lines[0].stats or not is_name(name) or power_in(self.ladder, name)[1]:
            return ""
        rank, labelled = re.subn(r"(?i)^(?:power )?rank:? ", "", self.lines[0].text)
        reading = named_rank_in(self.ladder, rank)
        if not (labelled or (reading and (not reading.rest or line.text.endswith(":") or line.is_heading))):
            return ""
        self.lines.popleft()
        return rank
