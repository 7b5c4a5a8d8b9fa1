"""A table's formulas, worked out for one hero (U1)."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from ledger.faserip.ranks import ladder_for
from ledger.model.settings import Rules

if TYPE_CHECKING:
    from ledger.model.formulas import Worked


def work_out(rules: Rules, setting: str, tags: Collection[str] = (), **names: int) -> "Worked":
    """The setting's formula for a hero with these tags. If it fails, the refusal names the setting."""
    from ledger.model.formulas import Scope, worked_out

    ladder = ladder_for(rules)
    scope = Scope(
        tags,
        column=lambda number: ladder.of(number).place,
        shift=lambda number, columns: ladder.shifted(ladder.of(number), columns).standard,
    )
    return worked_out(setting, rules[setting], names, scope)
