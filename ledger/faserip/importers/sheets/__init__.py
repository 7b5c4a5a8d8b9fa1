"""What rosters, stat blocks, records and actors have in common: a sheet on its way into the campaign.

`FieldReader` takes labelled values from any kind of file, `Sheet` reads each value, and `Draft` makes the commands.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from ledger.faserip.importers.sheets.fields import FieldReader
from ledger.faserip.importers.sheets.labels import ABILITIES
from ledger.faserip.importers.sheets.sheet import Sheet
from ledger.importers import Intake, Options, Row, Source, bring_sheet
from ledger.names import key, pick

__all__ = ["ABILITIES", "FieldReader", "Sheet", "add_sheet", "chosen"]

T = TypeVar("T")


def chosen(found: list[T], name_of: Callable[[T], str], source: Source, intake: Intake) -> list[T]:
    """All that were found, or only the one that the `character` option names."""
    if source.options.character and len(found) > 1:
        name = pick(
            source.options.character, dict.fromkeys(filter(None, map(name_of, found))), "character in it"
        )
        found = [next(it for it in found if name_of(it) == name)]
        intake.explain(f"Only {name} is taken, as asked.")
    intake.expect(len(found))
    return found


def add_sheet(
    row: Row, sheet: Sheet, options: Options, identity: object = None, **opening: Any
) -> tuple[str, bool]:
    """The character's id, and whether they are new. `opening` has balances, as fields of `character add`."""
    sheet.opening |= {name: value for name, value in opening.items() if value is not None}
    sheet.settle()
    marks = ("character", key(options.name_for(sheet.name)), identity) if identity else ()
    who, added = bring_sheet(row, sheet, options, *marks)
    if added:
        for command in sheet.after_adding(who):
            row.execute(command)
    return who, added
