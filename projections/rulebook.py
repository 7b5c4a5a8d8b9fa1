"""Every setting, with its value and meaning."""

from collections.abc import Iterator
from typing import Any, TypedDict

from ledger.advice import TO_FILL, Suggestion, suggest
from ledger.common.founding import newer_rules
from ledger.model.settings import spelled
from projections.document import Block, Heading, Lazy, Line, Report, Table
from projections.view import View


class RulebookJson(TypedDict):
    """`offered` has today's value of each setting that is newer than the campaign."""

    system: str
    rules: dict[str, Any]
    meanings: dict[str, str]
    offered: dict[str, Any]


def rulebook(view: View) -> Report[RulebookJson]:
    offered = {} if view.players else newer_rules(view.history)
    meanings = {key: it.means for key in view.state.rules | offered if (it := view.system.settings.find(key))}
    data: RulebookJson = {
        "system": view.system.name,
        "rules": view.state.rules,
        "meanings": meanings,
        "offered": offered,
    }
    return Report(data, Lazy(_page, data))


def adopting(offered: dict[str, Any]) -> Suggestion:
    return suggest("rules set", settings=tuple(f"{key}={spelled(value)}" for key, value in offered.items()))


def _page(data: RulebookJson) -> Iterator[Block]:
    yield Heading("Rules in force")
    rows = [[key, spelled(value), data["meanings"][key]] for key, value in data["rules"].items()]
    yield Table(["Setting", "Value", "Meaning"], rows)
    if offered := data["offered"]:
        yield Heading("Newer rules")
        rows = [
            [key, spelled(data["rules"].get(key, "none")), spelled(value), data["meanings"][key]]
            for key, value in offered.items()
        ]
        yield Table(["Setting", "Here", "In a new campaign", "Meaning"], rows)
        adopt = adopting(offered).labelled("Adopt the newer rules")
        yield Line("This campaign plays as it did before these existed. Adopt them", suggestions=(adopt,))
    change = suggest("rules set", settings=TO_FILL).labelled("Change a rule")
    yield Line("Record a house rule", "dim", suggestions=(change,))
