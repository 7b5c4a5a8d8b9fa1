"""What a line without a field's label means, which depends on the heading that it stands under."""

import re

from ledger.faserip.importers.sheets.fields import FieldReader
from ledger.faserip.importers.sheets.labels import ABILITIES, LISTS
from ledger.faserip.importers.spelling import is_name, is_nothing, named_rank_in, power_in, rank_in
from ledger.faserip.importers.text.blocks import is_banner
from ledger.faserip.importers.text.lines import NO_HEADING, TextLine
from ledger.importers.files.cells import quoted

# These say more about the power above them, and are no power themselves.
_DETAIL = re.compile(
    r"(?:power )?(?:range|damage|duration|material(?: strength)?|cost|effects?|area|intensity|type|rank|stunts?|"
    r"limit(?:ation)?s?|notes?|description|initiative|move(?:ment)?|source|category)(?: \d)?",
    re.IGNORECASE,
)
# Inside a list, these are about one item, and the list goes on after them.
_ASIDE = re.compile(r"(?:power )?stunts?|limitations?|weakness|notes?|description|attack", re.IGNORECASE)


class Section:
    """Lines above the abilities, or under a heading that is not known. Nothing is guessed from them."""

    # The list that its lines go into, if any.
    role = ""

    def __init__(self, reader: FieldReader, opener: TextLine) -> None:
        self.reader, self.sheet, self.ladder = reader, reader.sheet, reader.sheet.campaign.ladder
        self.opener = opener

    def gives_way_to(self, line: TextLine, role: str) -> bool:
        """Whether a line whose label has this role is that field, and not one of the section's own lines."""
        return True

    def ends_at(self, line: TextLine) -> bool:
        return line.text.endswith(":") or (line.is_heading and not self.is_power(line))

    def take(self, line: TextLine) -> None:
        self.leave(line, "powers" if self.is_power(line) else "")

    def leave(self, line: TextLine, incomplete: str = "") -> None:
        self.sheet.leave(line.text, line.where, incomplete)

    def is_power(self, line: TextLine) -> bool:
        name, rank = power_in(self.ladder, line.text)
        return is_name(name) and not _DETAIL.fullmatch(name) and bool(named_rank_in(self.ladder, rank))

    def take_powers(self, line: TextLine) -> list[str]:
        """The names of those that the line added."""
        before = len(self.sheet.powers)
        self.reader.take("powers", line.text, line.where)
        return list(self.sheet.powers)[before:]


class Unheaded(Section):
    """Lines below the abilities and under no heading. A name with a rank is taken for a power."""

    def __init__(self, reader: FieldReader, opener: TextLine, guessed: list[str]) -> None:
        super().__init__(reader, opener)
        self.guessed = guessed

    def gives_way_to(self, line: TextLine, role: str) -> bool:
        label, value = line.pairs()[0]
        return not (
            role == "force_field" and ":" in line.text and label and named_rank_in(self.ladder, value)
        )

    def take(self, line: TextLine) -> None:
        if self.is_power(line):
            self.guessed += self.take_powers(line)
            self.sheet.partial.add("powers")
        else:
            self.leave(line)


class Prose(Section):
    def ends_at(self, line: TextLine) -> bool:
        return line.is_heading and line.level <= self.opener.level and not self.is_power(line)

    def take(self, line: TextLine) -> None:
        if self.is_power(line):
            self.leave(line, "powers")
        else:
            self.sheet.describe(line.text)


class Items(Section):
    """A list. Its first item shows what the others look like."""

    def __init__(self, reader: FieldReader, opener: TextLine, role: str, inline: bool = False) -> None:
        """It is `inline` if it begins on its label's own line."""
        super().__init__(reader, opener)
        self.role, self.count = role, int(inline)
        self.first: TextLine | None = None

    def gives_way_to(self, line: TextLine, role: str) -> bool:
        # "Weapons" or "Force Field: Rm" may be just an item.
        if role in ABILITIES:
            return False
        if role in ("armor", "force_field", "luck", "name", "npc", "minion", "retired", "ethos"):
            return len(line.cells) == 2 and ":" not in line.text and line.after_gap
        if line.bullet and (not self.opener.bullet or line.indent > self.opener.indent):
            return self.role == "powers" and bool(_ASIDE.fullmatch(line.label))
        if self.role in ("talents", "contacts") and role not in LISTS and line.label == line.text:
            return line.is_heading or line.after_gap or line.text.isupper()
        return True

    def ends_at(self, line: TextLine) -> bool:
        if line.is_heading:
            return line.level <= self.opener.level < NO_HEADING and not self.is_power(line)
        return self.role != "powers" and line.text.endswith(":") and line.after_gap and not line.bullet

    def is_deeper(self, line: TextLine) -> bool:
        """Whether it stands under an item, rather than beside the others."""
        if self.first is None or line.is_heading:
            return False
        if self.first.is_heading:
            return True
        return line.indent > self.first.indent if self.first.bullet else bool(line.bullet)

    def take(self, line: TextLine) -> None:
        if self.is_deeper(line):
            self.leave(line)
        elif not self._belongs(line) or is_banner(re.split(r": | - ", line.text)[0]):
            self.leave(line, self.role)
        else:
            self.reader.take(self.role, line.text, line.where)
            self.first = self.first or line
            if not (line.after_gap and self.count == 1):
                self.count += 1

    def _belongs(self, line: TextLine) -> bool:
        if self.first is None:
            # A list that is all on its label's line has ended, unless more follows as items do.
            hangs = not line.after_gap and line.indent > self.opener.indent
            return not self.count or bool(line.bullet) or hangs
        if self.first.bullet:
            return bool(line.bullet)
        spaced = self.count == 1 and self.first.after_gap
        return (
            not line.after_gap or spaced or line.is_heading or (":" in self.first.text and ":" in line.text)
        )


class Powers(Items):
    # Under a label such as "Limitations:", lines say more about the power above.
    in_aside = False

    def take_aside(self, line: TextLine, label: str, value: str) -> bool:
        """Whether the labelled line was about the power above it."""
        if not _ASIDE.fullmatch(label) or (line.is_heading and line.level <= self.opener.level):
            return False
        self.sheet.describe(line.text)
        self.in_aside = not value
        return True

    def take_with_rank_below(self, line: TextLine, below: TextLine) -> bool:
        """Whether the two lines were a power and its rank."""
        name = line.text.removeprefix("Name: ").rstrip(":")
        rank = re.sub(r"(?i)^(?:power )?rank:? ", "", below.text)
        if self.in_aside or self.ends_at(line) or below.stats or not is_name(name):
            return False
        reading = rank_in(self.ladder, rank, prose=True)
        if power_in(self.ladder, name)[1] or not reading or reading.unsure:
            return False
        set_off = not reading.rest or line.text.endswith(":") or line.is_heading
        if rank == below.text and not (reading.named and set_off):
            return False
        self.sheet.read_power(name, rank, line.where)
        self.first = self.first or line
        return True

    def take(self, line: TextLine) -> None:
        name, rank = power_in(self.ladder, line.text)
        deeper = self.is_deeper(line)
        like_first = self.first is not None and line.bullet == self.first.bullet and not deeper
        if self.in_aside and not (like_first if line.bullet else self.is_power(line)):
            self.sheet.describe(line.text)
            return
        self.in_aside = False
        if _DETAIL.fullmatch(name) or (deeper and not self.is_power(line)):
            self.leave(line)
        elif is_banner(name) or (not rank and line.text.endswith(".") and not is_nothing(line.text)):
            self.leave(line, "powers")
        else:
            if deeper:
                self.sheet.doubts.append(
                    f"{quoted(name)} stands under another power, and is taken as one itself"
                )
            if self.take_powers(line) or line.bullet:
                self.first = self.first or line
