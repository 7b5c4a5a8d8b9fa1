"""The rows of the stunt table."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ledger.model.settings import Rules
from ledger.names import key, pick

ALIASES = {"trip": "knockdown"}


class Stunt(NamedTuple):
    """A row may leave out any key, so these defaults are part of the stored format."""

    name: str
    means: str = ""
    effect: str = "story"
    on: Sequence[str] = ("close", "ranged", "thrown")
    cost: int = 1
    variable: bool = False
    most: int = 0
    extra: int = 0
    repeats: bool = False
    narrated: bool = False
    injuries: int = 1
    kills: bool = False
    barred: Sequence[str] = ()
    complication: str = ""
    consequence: str = "none"
    lasting: bool = False

    @property
    def label(self) -> str:
        """The name as a button shows it."""
        return self.name.replace("-", " ").capitalize()


_latest: tuple[Rules, dict[str, Stunt]] = ({}, {})


def stunt_table(rules: Rules) -> dict[str, Stunt]:
    global _latest
    # A state's rules are replaced, never changed, so the same object gives the same table.
    seen, table = _latest
    if seen is not rules:
        rows: dict[str, dict[str, Any]] = {}
        for setting, value in rules.items():
            if setting.startswith("stunts."):
                _, name, column = setting.split(".")
                rows.setdefault(name, {})[column] = value
        table = {name: Stunt(name, **row) for name, row in rows.items()}
        _latest = rules, table
    return table


def find_stunt(rules: Rules, text: str) -> Stunt:
    table, name = stunt_table(rules), key(text).replace(" ", "-")
    name = name if name in table else ALIASES.get(name, name)
    return table.get(name) or table.get(f"the-{name}") or table[pick(name, table, "stunt", field="stunt")]
