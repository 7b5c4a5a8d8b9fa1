"""The lines of one character, handed to the reader of fields. A line that fits nowhere is listed as not read."""

import re
from collections import deque

from ledger.faserip.importers.sheets.fields import FieldReader
from ledger.faserip.importers.sheets.labels import ABILITIES, LISTS, role_of
from ledger.faserip.importers.sheets.sheet import Sheet
from ledger.faserip.importers.spelling import named_rank_in
from ledger.faserip.importers.text.blocks import OWN_TITLE, Block
from ledger.faserip.importers.text.lines import TextLine
from ledger.faserip.importers.text.sections import Items, Powers, Prose, Section, Unheaded
from ledger.importers.files.cells import quoted
from ledger.names import listed


def read_block(block: Block, sheet: Sheet) -> Sheet:
    sheet.name = block.name
    sheet.doubts += block.doubts
    if own := OWN_TITLE.fullmatch(block.name):
        sheet.name, sheet.ethos, sheet.player = own["name"], own["ethos"], own["player"] or ""
        sheet.npc, sheet.minion, sheet.retired = (
            bool(own["role"]),
            own["role"] == "minion",
            bool(own["retired"]),
        )
        sheet.is_our_own = any(line.is_own_header for line in block.lines)
    body = _Body(block, reader := FieldReader(sheet))
    while body.lines:
        body.read(body.lines.popleft())
    if guessed := listed(map(quoted, body.guessed)):
        sheet.doubts.append(f"no heading says so, but these are taken as powers: {guessed}")
    if block.other_forms:
        sheet.doubts.append(
            f"the abilities at line {min(block.other_forms)} are taken as another form's, and only described. "
            "If they are another character's, put a name above them"
        )
    return reader.finish()


class _Body:
    """Reads the lines that say what they are, and leaves the others to the section that is open."""

    def __init__(self, block: Block, reader: FieldReader) -> None:
        self.block, self.reader, self.sheet = block, reader, reader.sheet
        self.lines = deque(block.lines)
        self.section = Section(reader, block.lines[0])
        # The powers that stand under no heading.
        self.guessed: list[str] = []

    def read(self, line: TextLine) -> None:
        section = self.section
        if line is self.block.title:
            self._close(line)
        elif line.number in self.block.other_forms:
            section.leave(line)
            while self.lines and self.lines[0].stats:
                section.leave(self.lines.popleft())
        elif not line.cells:
            section.leave(line, section.role)
        elif line.stats:
            self._stats(line)
        elif self._is_mistyped_ability(line):
            label, value = line.text.split()
            self.reader.take(label, value, line.where)
        elif line.is_header:
            if (role := role_of(line.subject.removesuffix(" Name"))) in LISTS:
                self._open_list(line, role)
        elif line.record is not None:
            self._row(line, line.record)
        elif self.sheet.is_our_own and len(line.cells) > 1:
            self.reader.take(line.cells[0], " ".join(line.cells[1:]), line.where)
        elif self.sheet.is_our_own:
            section.leave(line)
        elif (role := role_of(line.label.rstrip("."))) not in ("", "harmless") and section.gives_way_to(
            line, role
        ):
            self._labelled(line)
        else:
            self._unlabelled(line)

    def _is_mistyped_ability(self, line: TextLine) -> bool:
        """As `Agility Exx` is, in a block that gives no other Agility."""
        words = line.text.split()
        if len(words) != 2 or len(words[0]) == 1 or (role := role_of(words[0])) not in ABILITIES:
            return False
        return all(role_of(label) != role for given in self.block.abilities for label, _ in given.stats)

    def _is_below_abilities(self, line: TextLine) -> bool:
        return line.number >= self.block.abilities[0].number

    def _close(self, line: TextLine) -> None:
        below = self._is_below_abilities(line)
        self.section = Unheaded(self.reader, line, self.guessed) if below else Section(self.reader, line)

    def _open_list(self, line: TextLine, role: str, inline: bool = False) -> None:
        self.section = (Powers if role == "powers" else Items)(self.reader, line, role, inline)

    def _stats(self, line: TextLine) -> None:
        if line in self.block.abilities:
            self._close(line)
        elif any(role_of(label) in ABILITIES for label, _ in line.stats):
            self.section.leave(line, self.section.role)
            return
        elif isinstance(self.section, Items) and self.section.is_deeper(line):
            self.section.leave(line)
            return
        for label, value in line.stats:
            if not label:
                self.sheet.leave(value, line.where)
            elif label != "title":
                self.reader.take(label, value, line.where)

    def _row(self, line: TextLine, record: dict[str, str]) -> None:
        name, values, ladder = line.cells[0], record.values(), self.sheet.campaign.ladder
        if self.section.role and role_of(line.subject) != "group" and line.subject != "Trait":
            self.reader.take(self.section.role, {"name": name} | record, line.where)
        elif role_of(name) and len(record) == 1:
            self.reader.take(name, "".join(values), line.where)
        elif record.get("Note", "").startswith("gear"):
            self.reader.take("gear", {"name": name, "number": record.get("Number")}, line.where)
        elif self._is_below_abilities(line) and any(named_rank_in(ladder, value) for value in values):
            note = re.sub(r"^rolls as [\w ]+$", "", record.get("Note", ""))
            self.reader.take("powers", {"name": name} | record | {"Note": note}, line.where)
            if "Green" not in record:
                self.guessed.append(name)
        else:
            self.section.leave(line)

    def _labelled(self, line: TextLine) -> None:
        pairs, section = line.pairs(), self.section
        if not pairs[0][0]:
            label, *values = [line.text] if role_of(line.text) else line.cells
            pairs = [(label.rstrip("."), " ".join(values))]
        role, (label, value) = role_of(pairs[0][0]), pairs[0]
        if isinstance(section, Powers) and section.take_aside(line, label, value):
            return
        if role in LISTS:
            items = " ".join(map(": ".join, pairs)).removeprefix(f"{label}: ")
            self.reader.take(label, items, line.where)
            self._open_list(line, role, inline=bool(items.strip()))
            return
        for name, text in pairs:
            if text:
                self.reader.take(name, text, line.where)
        if role in ("prose", "about") and not value:
            self.section = Prose(self.reader, line)
            if role == "prose":
                self.sheet.describe(f"{label}:")
        elif (role == "group" and not value) or section.role not in ("", "powers"):
            self._close(line)
        elif role == "prose" and section.role == "powers":
            self.section = Section(self.reader, line)

    def _unlabelled(self, line: TextLine) -> None:
        section = self.section
        if isinstance(section, Powers) and self.lines and section.take_with_rank_below(line, self.lines[0]):
            self.lines.popleft()
        elif not section.ends_at(line):
            section.take(line)
        else:
            self.section = Section(self.reader, line)
            section.leave(line)
            if section.is_power(line):
                self.sheet.doubts.append(
                    f"{quoted(line.text)} might be a power, but is not under that heading"
                )
