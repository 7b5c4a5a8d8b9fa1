"""Every setting as one form, so that any Save sends the edits of every topic."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from cli.verbs.words import setting_in_words, value_in_words
from cli.web.numbers import number_in
from ledger.common.founding import newer_rules
from ledger.errors import Refusal
from ledger.log.history import History
from ledger.model.settings import Rules, Setting, Settings, plain_spelling, spelled
from projections.house_rules.formula_words import name_in_words
from projections.house_rules.sentences import Changes, HouseRules
from projections.rulebook import GENERAL, topic_of

# Followed by a topic, it names the input for the name of a row of the table's own.
ROW_NAME = "_row."


class Rule(NamedTuple):
    """`typed` is what its field shows, and `usual` its value in the book, if the table's differs."""

    key: str
    label: str
    setting: Setting
    typed: str
    usual: str

    @property
    def names(self) -> dict[str, str]:
        """Those that its formula may use, with their meanings."""
        return {name: name_in_words(name) for name in self.setting.formula or ()}


class Topic(NamedTuple):
    """`rows` groups the rules under headings, and `blank` holds the fields for a row of the table's own."""

    name: str
    title: str
    rows: dict[str, list[Rule]]
    blank: list[Rule]


def edited(now: History, typed: Mapping[str, str]) -> Changes:
    """What was changed in the form."""
    adopted = newer_rules(now) if typed.get("_topic") == "newer" else {}
    # A rule that someone else has changed since the form was drawn must not be put back.
    drawn = now.at(min(number_in(typed, "_seen") or now.number, now.number)).state.rules
    settings = now.system.settings
    shown = [settings_shown(settings, rules) for rules in (drawn, now.state.rules)]
    return {key: spelled(value) for key, value in adopted.items()} | {
        key: value
        for key, value in _given(settings, typed).items()
        if all(key not in rules or value != spelled(rules[key]) for rules in shown)
    }


def settings_shown(settings: Settings, rules: Rules) -> Rules:
    """The table, with the keys that a row of its own leaves at their defaults."""
    return rules | {
        f"{family}.{name}.{last}": value
        for family in sorted(settings.own_families)
        for name, row in settings.rows(rules, family).items()
        for last, value in row.items()
    }


def topics(table: HouseRules, typed: Mapping[str, str]) -> list[Topic]:
    found: dict[str, Topic] = {}

    def topic(name: str) -> Topic:
        return found.setdefault(name, Topic(name, setting_in_words(name), {}, []))

    for key, value in settings_shown(table.settings, table.rules).items():
        if setting := table.settings.find(key):
            name, row, label = _parts(key)
            usual = value_in_words(table.book[key]) if table.book.get(key, value) != value else ""
            shown = typed.get(key, ", ".join(value) if isinstance(value, list) else spelled(value))
            topic(name).rows.setdefault(row, []).append(Rule(key, label, setting, shown, usual))
    for key, setting in table.settings.known.items():
        name, _, label = _parts(key)
        if "*" in key and name in found:
            topic(name).blank.append(Rule(key, label.replace("*", "Value"), setting, typed.get(key, ""), ""))
    return list(found.values())


def row_names(typed: Mapping[str, str]) -> dict[str, str]:
    return {name.removeprefix(ROW_NAME): typed[name] for name in typed if name.startswith(ROW_NAME)}


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60]


def row_name(typed: str, label: str) -> str:
    """The name as its key holds it. One that would lose a letter on the way is refused, with what to type."""
    plain = plain_spelling(typed)
    if not plain or any(
        letter.isalnum() and not letter.isascii() for letter in unicodedata.normalize("NFC", typed)
    ):
        instead = f"Type “{plain}”." if plain else "Spell it in those, such as “fate” or “second wind”."
        raise Refusal(f"{label} needs a name in the letters a to z, digits and spaces.", instead)
    return plain[:60]


def _given(settings: Settings, typed: Mapping[str, str]) -> Changes:
    """By key, as each would be spelled. The fields of a new row have a `*` where its name goes."""
    given = {}
    unused = {name for name, text in typed.items() if name.startswith(ROW_NAME) and text.strip()}
    for key, text in typed.items():
        value, setting = text.strip(), settings.known.get(key) or settings.find(key)
        if key.startswith("_") or ("*" in key and not value):
            continue
        if setting and setting.kind is list:
            value = re.sub(r"\s*,\s*", ",", value)
        if "*" in key:
            topic = topic_of(key)
            row = row_name(typed.get(ROW_NAME + topic, ""), f"Under {setting_in_words(topic)}, your own rule")
            unused.discard(ROW_NAME + topic)
            key = key.replace("*", row)
        given[key] = value
    if unused:
        topic = setting_in_words(min(unused).removeprefix(ROW_NAME))
        raise Refusal(f"Under {topic}, give your own rule a value, as well as a name.")
    return given


def _parts(key: str) -> tuple[str, str, str]:
    """A key's topic, the heading of its row if it has one, and its own label."""
    if topic_of(key) == GENERAL:
        return GENERAL, "", setting_in_words(key)
    topic, *rest = key.split(".")
    return topic, setting_in_words(" ".join(rest[:-1])), setting_in_words(rest[-1] if rest else topic)
