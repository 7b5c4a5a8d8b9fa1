"""The lines of one character, handed to the reader of fields. A line that fits nowhere is listed as not read."""

import re

from ledger.faserip.importers.sheets.fields import FieldReader
from ledger.faserip.importers.sheets.labels import ABILITIES, LISTS, role_of
from ledger.faserip.importers.sheets.sheet import Sheet
from ledger.faserip.importers.spelling import is_name, is_nothing, power_in, rank_in, without_materials
from ledger.faserip.importers.text.blocks import OWN_TITLE, Block, is_banner
from ledger.faserip.importers.text.lines import NO_HEADING, TextLine
from ledger.importers.files.cells import quoted
from ledger.names import listed

# These say more about the power above them, and are no power themselves.
_DETAIL = re.compile(
    r"(?:power )?(?:range|damage|duration|material(?: strength)?|cost|effects?|area|intensity|type|rank|stunts?|"
    r"limit(?:ation)?s?|notes?|description|initiative|move(?:ment)?|source|category)(?: \d)?",
    re.IGNORECASE,
)
# Inside a list, these are about one item, and the list goes on after them.
_ASIDE = re.compile(r"(?:power )?stunts?|limitations?|weakness|notes?|description|attack", re.IGNORECASE)


def read_block(block: Block, sheet: Sheet) -> Sheet:
    return _Body(block, sheet).read()


class _Body:
    def __init__(self, block: Block, sheet: Sheet) -> None:
        self.block, self.sheet, self.reader = block, sheet, FieldReader(sheet)
        self.ladder = sheet.campaign.ladder
        # A list, "prose", "unknown" under a heading that is not known, or "" where no heading applies.
        self.section = ""
        self.opener: TextLine | None = None
        # The section's first item, which shows what its items look like.
        self.first: TextLine | None = None
        self.items = 0
        self.in_aside = self.in_other_form = self.past_abilities = False
        self.headless: list[str] = []

    def read(self) -> Sheet:
        block, sheet = self.block, self.sheet
        sheet.name = block.name
        sheet.doubts += block.doubts
        if own := OWN_TITLE.fullmatch(block.name):
            self._own_title(own)
        at = 0
        while at < len(block.lines):
            at += self._line(block.lines[at], block.lines[at + 1 : at + 2])
        if self.headless:
            sheet.doubts.append(f"no heading says so, but these are taken as powers: {listed(self.headless)}")
        if block.other_forms:
            sheet.doubts.append(
                f"the abilities at line {min(block.other_forms)} are taken as another form's, and only described. "
                "If they are another character's, put a name above them"
            )
        return self.reader.finish()

    def _own_title(self, found: re.Match[str]) -> None:
        sheet = self.sheet
        sheet.name, sheet.ethos, sheet.player = found["name"], found["ethos"], found["player"] or ""
        sheet.npc, sheet.minion = bool(found["role"]), found["role"] == "minion"
        sheet.retired = bool(found["retired"])
        sheet.is_our_own = any(line.is_header and "Green" in line.cells for line in self.block.lines)

    def _line(self, line: TextLine, following: list[TextLine]) -> int:
        """The answer is how many lines were read."""
        self.in_other_form = bool(line.stats) and (
            self.in_other_form or line.number in self.block.other_forms
        )
        if line is self.block.title:
            self._open("", None)
        elif self.in_other_form or not line.cells:
            self.sheet.leave(line.text, line.where, "" if line.stats else self.section)
        elif line.stats:
            self._stats(line)
        elif line.is_header:
            if role_of(line.subject.removesuffix(" Name")) in LISTS:
                self._open(role_of(line.subject.removesuffix(" Name")), line)
        elif line.record is not None:
            self._row(line, line.record)
        elif self.sheet.is_our_own and len(line.cells) > 1:
            self.reader.take(line.cells[0], " ".join(line.cells[1:]), line.where)
        elif self.sheet.is_our_own:
            self._leave(line)
        elif self._is_known(line):
            self._labelled(line)
        elif self.section == "powers" and following and self._name_above_rank(line, following[0]):
            return 2
        else:
            self._unlabelled(line)
        return 1

    def _open(self, section: str, line: TextLine | None) -> None:
        self.section, self.opener, self.first, self.items, self.in_aside = section, line, None, 0, False

    def _leave(self, line: TextLine, section: str = "") -> None:
        self.sheet.leave(line.text, line.where, section)

    def _stats(self, line: TextLine) -> None:
        if any(line is it for it in self.block.abilities):
            self._open("", None)
            self.past_abilities = True
        elif any(role_of(label) in ABILITIES for label, _ in line.stats):
            self._leave(line, self.section)
            return
        elif self.section in LISTS and self.first and self._is_deeper(line):
            self._leave(line)
            return
        for label, value in line.stats:
            if not label:
                self.sheet.leave(value, line.where)
            elif label != "title":
                self.reader.take(label, value, line.where)

    def _row(self, line: TextLine, record: dict[str, str]) -> None:
        name, values = line.cells[0], [it for it in record.values() if it]
        listing = self.section in LISTS and role_of(line.subject) != "group" and line.subject != "Trait"
        if listing:
            self.reader.take(self.section, {"name": name} | record, line.where)
        elif role_of(name) and len(record) == 1:
            self.reader.take(name, "".join(values), line.where)
        elif record.get("Note", "").startswith("gear"):
            self.reader.take("gear", {"name": name, "number": record.get("Number")}, line.where)
        elif self.past_abilities and any(self._is_named_rank(it) for it in values):
            note = re.sub(r"^rolls as [\w ]+$", "", record.get("Note", ""))
            self.reader.take("powers", {"name": name} | record | {"Note": note}, line.where)
            if "Green" not in record:
                self.headless.append(quoted(name))
        else:
            self._leave(line)

    def _is_known(self, line: TextLine) -> bool:
        """Whether its label names a field. In a list, "Weapons" or "Force Field: Rm" may be just an item."""
        role, value = role_of(line.label.rstrip(".")), line.pairs()[0][1] if line.pairs()[0][0] else ""
        if not role or role == "harmless" or (role in ABILITIES and self.section in LISTS):
            return False
        if self.section not in LISTS:
            headless_power = role == "force_field" and ":" in line.text and self.past_abilities
            return not (headless_power and not self.section and self._is_named_rank(value))
        if role in ("armor", "force_field", "luck", "name", "npc", "minion", "retired", "ethos"):
            return len(line.cells) == 2 and ":" not in line.text and line.after_gap
        if line.bullet and self.opener and (not self.opener.bullet or line.indent > self.opener.indent):
            return bool(_ASIDE.fullmatch(line.label)) and self.section == "powers"
        if self.section in ("talents", "contacts") and role not in LISTS and line.label == line.text:
            return line.is_heading or line.after_gap or line.text.isupper()
        return True

    def _labelled(self, line: TextLine) -> None:
        pairs = line.pairs()
        if not pairs[0][0]:
            pairs = [(line.cells[0].rstrip("."), " ".join(line.cells[1:]))]
            if role_of(line.text):
                pairs = [(line.text.rstrip("."), "")]
        role, (label, value) = role_of(pairs[0][0]), pairs[0]
        deeper = not line.is_heading or (self.opener is not None and line.level > self.opener.level)
        if self.section == "powers" and _ASIDE.fullmatch(label) and deeper:
            self.sheet.describe(line.text)
            self.in_aside = not value
            return
        if role in LISTS:
            pairs = [(label, " ".join(f"{it}: {text}" for it, text in pairs).removeprefix(f"{label}: "))]
        for label, value in pairs:
            if value or role in LISTS:
                self.reader.take(label, value, line.where)
        if role in ("prose", "about") and not pairs[0][1]:
            self._open("prose", line)
            if role == "prose":
                self.sheet.describe(f"{pairs[0][0]}:")
        elif role in LISTS:
            self._open(role, line)
            self.items = 1 if pairs[0][1].strip() else 0
        elif (role == "group" and not pairs[0][1]) or (self.section in LISTS and self.section != "powers"):
            self._open("", None)
        elif role == "prose" and self.section == "powers":
            self._open("unknown", line)

    def _name_above_rank(self, line: TextLine, below: TextLine) -> bool:
        """A power whose rank is on the next line."""
        name, rank = (
            line.text.removeprefix("Name: ").rstrip(":"),
            re.sub(r"(?i)^(?:power )?rank:? ", "", below.text),
        )
        if self.in_aside or self._ends_section(line) or below.stats or not is_name(name):
            return False
        reading = rank_in(self.ladder, rank, prose=True)
        if power_in(self.ladder, name)[1] or not reading or reading.unsure:
            return False
        if rank == below.text and not (
            reading.named and (not reading.rest or line.text.endswith(":") or line.is_heading)
        ):
            return False
        self.sheet.read_power(name, rank, line.where)
        self.first = self.first or line
        return True

    def _unlabelled(self, line: TextLine) -> None:
        if self._ends_section(line):
            self._open("unknown" if self.past_abilities else "", line)
            self._leave(line)
            if self._is_power(line):
                self.sheet.doubts.append(
                    f"{quoted(line.text)} might be a power, but is not under that heading"
                )
        elif self.section == "powers":
            self._power(line)
        elif self.section in LISTS:
            self._item(line)
        elif self.section == "prose" and not self._is_power(line):
            self.sheet.describe(line.text)
        elif not self.section and self.past_abilities and self._is_power(line):
            before = len(self.sheet.powers)
            self.reader.take("powers", line.text, line.where)
            self.sheet.partial.add("powers")
            self.headless += [quoted(name) for name in list(self.sheet.powers)[before:]]
        else:
            self._leave(line, "powers" if self._is_power(line) else "")

    def _ends_section(self, line: TextLine) -> bool:
        level = self.opener.level if self.opener else NO_HEADING
        if self.section in LISTS:
            if line.is_heading:
                return level < NO_HEADING and line.level <= level and not self._is_power(line)
            return self.section != "powers" and line.text.endswith(":") and line.after_gap and not line.bullet
        outranks = line.is_heading and (self.section != "prose" or line.level <= level)
        return (outranks and not self._is_power(line)) or (
            line.text.endswith(":") and self.section != "prose"
        )

    def _is_named_rank(self, text: str) -> bool:
        reading = rank_in(self.ladder, without_materials(text), prose=True)
        return bool(reading and reading.named and not reading.unsure)

    def _is_power(self, line: TextLine) -> bool:
        name, rank = power_in(self.ladder, line.text)
        return is_name(name) and not _DETAIL.fullmatch(name) and self._is_named_rank(rank)

    def _is_deeper(self, line: TextLine) -> bool:
        """Whether it stands under an item, rather than beside the others."""
        first = self.first
        if first is None or line.is_heading:
            return False
        if first.is_heading:
            return True
        if first.bullet:
            return line.indent > first.indent
        return bool(line.bullet)

    def _power(self, line: TextLine) -> None:
        name, rank = power_in(self.ladder, line.text)
        like_first = self.first is not None and line.bullet == self.first.bullet and not self._is_deeper(line)
        if self.in_aside and (line.bullet or not self._is_power(line)) and not (line.bullet and like_first):
            self.sheet.describe(line.text)
            return
        self.in_aside = False
        if _DETAIL.fullmatch(name) or (self._is_deeper(line) and not self._is_power(line)):
            self._leave(line)
        elif is_banner(name) or (not rank and line.text.endswith(".") and not is_nothing(line.text)):
            self._leave(line, "powers")
        else:
            if self._is_deeper(line):
                self.sheet.doubts.append(
                    f"{quoted(name)} stands under another power, and is taken as one itself"
                )
            before = len(self.sheet.powers)
            self.reader.take("powers", line.text, line.where)
            if self.first is None and (len(self.sheet.powers) > before or line.bullet):
                self.first = line

    def _item(self, line: TextLine) -> None:
        first, inline = self.first, self.items > 0 and self.first is None
        if self._is_deeper(line):
            self._leave(line)
            return
        if first is None:
            # A list that is all on its label's line has ended, unless more follows as items do.
            belongs = not inline or bool(line.bullet) or (not line.after_gap and self._one_a_line(line))
        elif first.bullet:
            belongs = bool(line.bullet)
        else:
            spaced = self.items == 1 and first.after_gap
            belongs = (
                not line.after_gap or spaced or line.is_heading or (":" in first.text and ":" in line.text)
            )
        if not belongs or is_banner(re.split(r": | - ", line.text)[0]):
            self._leave(line, self.section)
            return
        self.reader.take(self.section, line.text, line.where)
        self.first = first or line
        if not (line.after_gap and self.items == 1):
            self.items += 1

    def _one_a_line(self, line: TextLine) -> bool:
        return self.opener is not None and line.indent > self.opener.indent
