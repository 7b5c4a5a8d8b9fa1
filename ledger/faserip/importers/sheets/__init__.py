"""What rosters, stat blocks, records and actors have in common: a sheet on its way into the campaign.

`FieldReader` takes labelled values from any kind of file, `Sheet` reads each value, and `Draft` makes the commands.
"""

from collections.abc import Callable
from typing import TypeVar

from ledger.faserip.importers.sheets.fields import FieldReader
from ledger.faserip.importers.sheets.labels import ABILITIES
from ledger.faserip.importers.sheets.sheet import Sheet
from ledger.importers import Intake
from ledger.names import pick

__all__ = ["ABILITIES", "FieldReader", "Sheet", "chosen"]

T = TypeVar("T")


def chosen(found: list[T], name_of: Callable[[T], str], intake: Intake) -> list[T]:
    """All that were found, or only the one that the `character` option names."""
    if (wanted := intake.options.character) and len(found) > 1:
        name = pick(wanted, dict.fromkeys(filter(None, map(name_of, found))), "character in it")
        found = [next(sheet for sheet in found if name_of(sheet) == name)]
        intake.explain(f"Only {name} is taken, as asked.")
    intake.expect(len(found))
    return found
