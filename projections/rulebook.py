"""Every setting, with its value and meaning."""

from collections.abc import Iterator
from typing import Any

from ledger.model.settings import spelled
from projections.document import Block, Heading, Line, Report, Table
from projections.view import View


def rulebook(view: View) -> Report:
    meanings = {key: it.means for key in view.state.rules if (it := view.system.settings.find(key))}
    data = {"system": view.system.name, "rules": view.state.rules, "meanings": meanings}
    return Report(data, _page(data))


def _page(data: dict[str, Any]) -> Iterator[Block]:
    yield Heading("Rules in force")
    rows = [[key, spelled(value), data["meanings"][key]] for key, value in data["rules"].items()]
    yield Table(["Setting", "Value", "Meaning"], rows)
    yield Line("Record a house rule with `rules set KEY=VALUE`.", "dim")
