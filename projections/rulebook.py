"""Every setting, with its value and meaning."""

from collections.abc import Iterator
from typing import Any, TypedDict

from ledger.advice import TO_FILL, suggest
from ledger.model.settings import spelled
from projections.document import Block, Heading, Lazy, Line, Report, Table
from projections.view import View


class RulebookJson(TypedDict):
    system: str
    rules: dict[str, Any]
    meanings: dict[str, str]


def rulebook(view: View) -> Report[RulebookJson]:
    meanings = {key: it.means for key in view.state.rules if (it := view.system.settings.find(key))}
    data: RulebookJson = {"system": view.system.name, "rules": view.state.rules, "meanings": meanings}
    return Report(data, Lazy(_page, data))


def _page(data: RulebookJson) -> Iterator[Block]:
    yield Heading("Rules in force")
    rows = [[key, spelled(value), data["meanings"][key]] for key, value in data["rules"].items()]
    yield Table(["Setting", "Value", "Meaning"], rows)
    change = suggest("rules set", settings=TO_FILL).labelled("Change a rule")
    yield Line("Record a house rule", "dim", suggestions=(change,))
