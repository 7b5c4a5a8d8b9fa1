"""One file that a user brought, and the ways to look at it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from traceback import clear_frames
from typing import Any

from ledger.advice import advise, retry
from ledger.errors import Malformed, Refusal
from ledger.importers import limits
from ledger.importers.files.cells import quoted
from ledger.importers.files.documents import json_documents
from ledger.importers.files.tables import HEADER_WITHIN, SEPARATORS, FileTable, Layout, find_table, separated
from ledger.names import key, listed, nearest, pick, same
from ledger.spans import FieldName, say
from ledger.text import decode, encoding_of

_FENCED = re.compile(r"\A\s*```\w*\n(.*)\n```\s*\Z", re.DOTALL)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_PDF_OR_PICTURE = re.compile(
    rb"%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(?:hei|mif|avif)", re.DOTALL
)


@dataclass(frozen=True)
class Options:
    """What the user said about the files, for whatever they leave open."""

    character: str = ""
    npc: bool = False
    opening: int = 0
    encoding: str = ""
    sheet: str = ""
    date_format: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    # Whether a sheet that differs from the one in the campaign is applied as an edit.
    update: bool = False
    # Answers by the id of a question or a row. Any other question gets the first of the `usual` that it takes.
    answers: Mapping[str, str] = field(default_factory=dict)
    usual: tuple[str, ...] = ()
    # Whether someone is there to ask, so that a question which could be left open is put too.
    attended: bool = False
    # Where forms can be shown: the values of those that a person changed, by the key of each.
    completed: Mapping[str, Mapping[str, Any]] | None = None

    def name_for(self, stated: str) -> str:
        """`character` names a sheet, unless it is only the beginning of the name that the sheet states."""
        return stated if key(stated).startswith(key(self.character)) else self.character


class Source:
    def __init__(self, name: str, data: bytes, options: Options | None = None) -> None:
        if len(data) > limits.LARGEST_FILE:
            raise Refusal(
                f"{name} is larger than the limit of {limits.LARGEST_FILE // 1_000_000} MB.", "Split it up."
            )
        self.name = name
        self.data = data
        self.options = options or Options()
        # What was assumed in reading it, for the user to check.
        self.doubts: list[str] = []
        # The column roles of every kind of table that it has been tried as.
        self.roles: dict[str, object] = {}
        self._tables: dict[int, FileTable | None] = {}

    @contextmanager
    def naming_refusals(self) -> Iterator[None]:
        """Puts the file's name before any refusal, and makes one of a lack of memory."""
        try:
            yield
        except Refusal as refusal:
            raise refusal.within(self.name) from None
        except MemoryError as error:
            clear_frames(error.__traceback__)  # They hold what filled it.
            raise Refusal(f"{self.name} is too large for the memory at hand.", "Split it up.") from None

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(b"PK\x03\x04")

    @cached_property
    def text(self) -> str:
        """With plain line ends. A workbook has none."""
        if self.is_workbook:
            return ""
        if self.data.startswith(_OLD_OFFICE):
            raise Refusal("It is an old or password-protected Office file.", "Save it as xlsx, ods or CSV.")
        if _PDF_OR_PICTURE.match(self.data):
            raise Refusal("It is a PDF or a picture, which cannot be read.", "Copy or type its text instead.")
        text = self._decoded()
        return _FENCED.sub(r"\1", text) if text.count("```") == 2 else text

    @cached_property
    def documents(self) -> list[Any]:
        """Its JSON: one document, one for each line, or none if it is not JSON."""
        return json_documents(self.text)

    def table(self, layout: Layout) -> FileTable | None:
        if id(layout) not in self._tables:
            self.roles |= layout.roles
            self._tables[id(layout)] = self._in_sheets(layout) if self.is_workbook else self._in_text(layout)
        return self._tables[id(layout)]

    def _decoded(self) -> str:
        encoding = self.options.encoding or encoding_of(self.data)
        if encoding == "cp1252" and not self.options.encoding:
            self.doubts.append("It was read as Windows-1252. If letters look wrong, name its encoding.")
        try:
            return decode(self.data, encoding)
        except Refusal as refusal:
            other = advise(
                "Or name its encoding, such as Cyrillic",
                retry(encoding="cp1251").labelled("Read it as Cyrillic"),
            )
            raise Refusal(refusal.cause, *refusal.advice, other, field="encoding") from None

    def _in_text(self, layout: Layout) -> FileTable | None:
        if self.documents:
            return None
        limits.check_extent(self.text.count("\n") // 4)  # A cell may hold a few line breaks.
        start, chosen = self.text[:200_000], self.options.columns
        fits = {}
        for separator in SEPARATORS:
            if found := find_table(islice(separated(start, separator, False), HEADER_WITHIN), layout, chosen):
                fits[separator] = len(found.columns)
        if not fits:
            return None
        return find_table(separated(self.text, max(fits, key=fits.__getitem__), True), layout, chosen)

    @cached_property
    def _sheets(self) -> dict[str, list[list[str]]]:
        from ledger.importers.files.workbooks import sheets

        found = sheets(self.data)
        if wanted := self.options.sheet:
            numbered = {str(number): name for number, name in enumerate(found, 1)}
            name = same(wanted, found) or numbered.get(wanted) or pick(wanted, found, "sheet")
            return {name: found[name]}
        return found

    def _in_sheets(self, layout: Layout) -> FileTable | None:
        tables = {
            name: table
            for name, rows in self._sheets.items()
            if (table := find_table(rows, layout, self.options.columns, name))
        }
        if not tables:
            return None
        name = same(self.options.character, tables)
        if not name and len(tables) > 1:
            raise Refusal(
                f"It cannot be told which sheet is meant: {listed(map(quoted, tables), 'or')}.",
                advise("Name one", *(retry(sheet=it).labelled(it) for it in tables)),
            )
        table = tables[name] if name else next(iter(tables.values()))
        if others := [quoted(other) for other in self._sheets if other != table.sheet]:
            self.doubts.append(
                f"Only the sheet {quoted(table.sheet)} was read, not {listed(others, 'or')}. "
                "Name another sheet to read that one."
            )
        return table


def check_roles(sources: Sequence[Source]) -> None:
    """A misspelt role in `columns` must not pass for a setting that took effect."""
    known = [role for source in sources for role in source.roles]
    for role in (role for source in sources for role in source.options.columns if role not in known):
        raise Malformed(
            say(FieldName("column"), f" has no role {quoted(role)} in such a file.{nearest(role, known)}")
        )
