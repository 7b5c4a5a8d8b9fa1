"""What the table has changed, and every setting with its value and meaning."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, TypedDict

from ledger.advice import TO_FILL, Suggestion, suggest
from ledger.common.founding import newer_rules
from ledger.model.settings import COMMON, spelled
from ledger.names import pick
from projections.document import Block, Heading, Lazy, Line, Report, Table
from projections.house_rules.sentences import HouseRules
from projections.view import View

GENERAL = "general"


class RulebookJson(TypedDict):
    """`changed` is in sentences. `offered` has today's value of each setting that is newer than the campaign."""

    system: str
    changed: list[str]
    rules: dict[str, Any]
    meanings: dict[str, str]
    offered: dict[str, Any]


def rulebook(view: View, topic: str | None = None, every: bool = False) -> Report[RulebookJson]:
    """The data is whole. The page lists the settings of a `topic`, or `every` one, or else none."""
    offered = {} if view.players else newer_rules(view.history)
    meanings = {key: it.means for key in view.state.rules | offered if (it := view.system.settings.find(key))}
    data: RulebookJson = {
        "system": view.system.name,
        "changed": [rule.sentence for rule in HouseRules(view).listed()],
        "rules": view.state.rules,
        "meanings": meanings,
        "offered": offered,
    }
    if topic is not None:
        return Report(data, [_settings(data, _keys_under(topic, view.state.rules))])
    return Report(data, Lazy(_page, data, every))


def topic_of(key: str) -> str:
    return GENERAL if key in COMMON and not COMMON[key].names and "*" not in key else key.partition(".")[0]


def adopting(offered: dict[str, Any]) -> Suggestion:
    return suggest("rules set", settings=tuple(f"{key}={spelled(value)}" for key, value in offered.items()))


def _keys_under(topic: str, keys: Collection[str]) -> list[str]:
    """A topic, or the start of a key, such as `advance.power`."""
    if found := [key for key in keys if f"{key}.".startswith(f"{topic.lower()}.")]:
        return found
    topic = pick(topic, dict.fromkeys(map(topic_of, keys)), "topic", "topic", whole=True)
    return [key for key in keys if topic_of(key) == topic]


def _settings(data: RulebookJson, keys: Iterable[str]) -> Table:
    rows = [[key, spelled(data["rules"][key]), data["meanings"][key]] for key in keys]
    return Table(["Setting", "Value", "Meaning"], rows)


def _page(data: RulebookJson, every: bool) -> Iterator[Block]:
    yield Heading("House rules")
    yield from map(Line, data["changed"] or ["None: this table plays by the book."])
    yield Heading("Rules in force")
    if every:
        yield _settings(data, data["rules"])
    else:
        topics = ", ".join(sorted(set(map(topic_of, data["rules"]))))
        yield Line(f"{len(data['rules']):,} settings, by topic: {topics}.")
        ways = (
            suggest("rules", topic=TO_FILL).labelled("List a topic"),
            suggest("rules", every=True).labelled("List all"),
        )
        yield Line("List them", "dim", suggestions=ways)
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
