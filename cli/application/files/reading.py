"""What a person says about how a file of theirs is to be read, on a line or in a form."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from ledger.command import Declaration
from ledger.errors import Malformed
from ledger.grammar import Count, Label, opt
from ledger.spans import FieldName, say

if TYPE_CHECKING:
    from ledger.importers import Options


class FileReading(Declaration):
    date_format: Annotated[str | None, opt("The order in a date such as 3/4/2026.", "dmy|mdy|ymd")] = None
    column: Annotated[
        tuple[str, ...],
        opt("What a column means, as in amount=Karma, or date=none.", "ROLE=HEADER", many=True),
    ] = ()
    encoding: Annotated[str, opt("The text's encoding, such as cp1251.", "NAME")] = ""
    sheet: Annotated[str, opt("The sheet of a workbook to read.", "NAME")] = ""

    def options(self) -> "Options":
        from ledger.importers import Options
        from ledger.importers.files.dates import order_of

        columns = {}
        for text in self.column:
            role, equals, header = map(str.strip, text.partition("="))
            if not (role and equals):
                raise Malformed(
                    say(FieldName("column"), f' takes ROLE=HEADER, such as amount=Karma, not "{text[:40]}".')
                )
            columns[role.lower()] = "" if header.lower() == "none" else header
        order = "" if self.date_format is None else order_of(self.date_format)
        return Options(columns=columns, date_format=order, encoding=self.encoding, sheet=self.sheet)


class ImportOptions(FileReading):
    character: Annotated[
        str, opt("Whose log it is, or the name for a lone sheet.", "NAME", refers="character")
    ] = ""
    npc: Annotated[bool, opt("The characters are the Judge's.")] = False
    opening: Annotated[Count, opt("The Karma held before a log's first row.", "N")] = 0
    update: Annotated[bool, opt("Edit the sheets of characters who are already here to match.")] = False
    skip_bad: Annotated[bool, opt("Bring in the good rows, and list the bad.")] = False
    answers: Annotated[
        tuple[Label, ...],
        opt(
            "Answer a question of the import's. Without an ID, every question that takes that answer.",
            "[ID=]ANSWER",
            flag="--answer",
            many=True,
        ),
    ] = ()

    def options(self) -> "Options":
        parts = [text.lower().rpartition("=") for text in self.answers]
        return replace(
            super().options(),
            character=self.character,
            npc=self.npc,
            opening=self.opening,
            update=self.update,
            answers={id_: answer for id_, _, answer in parts if id_},
            usual=tuple(answer for id_, _, answer in parts if not id_),
        )
