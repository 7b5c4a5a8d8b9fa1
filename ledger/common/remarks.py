"""What any entry may carry beside its command."""

from typing import Annotated

from ledger.advice import FieldName
from ledger.command import Command, Past
from ledger.errors import Refusal
from ledger.grammar import Day, EntryNumber, Label, Text, opt


class Remarks(Command):
    """Not a verb: the options that every writing verb shares, declared and checked in the same way."""

    verb = "remarks"
    example = 'award Ada 20 "saved the dam" --note "agreed by all" --by Sam'

    note: Annotated[Text, opt("Why.", "TEXT")] = ""
    by: Annotated[Label, opt("Who recorded it.", "NAME")] = ""
    secret: Annotated[bool, opt("For the Judge's eyes only.")] = False
    key: Annotated[Label, opt("A repeat with the same key stores nothing.", "KEY", flag="--id")] = ""
    # The rest have no help: imports and journals write them, people do not.
    day: Annotated[Day, opt("", "DATE", flag="--recorded-on")] = ""
    batch: Annotated[EntryNumber | None, opt("", "N")] = None
    origin: Annotated[Label, opt("", "ROW")] = ""

    def check_batch(self, past: Past) -> None:
        """A batch is a run of entries that one `undo` takes back. It is named for its first."""
        if self.batch not in (None, past.number + 1) and self.batch != past.entry(past.number).batch:
            raise Refusal(
                (
                    FieldName("batch"),
                    f" must be this entry's number, {past.number + 1}, or the batch of the one before.",
                )
            )
