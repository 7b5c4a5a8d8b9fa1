"""Words for a reader who types no lines, in place of keys: accounts, settings, a sheet's paths, dates."""

import datetime
import re
from collections.abc import Mapping, Sequence

from cli.verbs.games import game_of
from ledger.names import capitalized
from ledger.spans import (
    AccountName,
    Assignment,
    Date,
    Edition,
    FieldName,
    SettingName,
    SheetPath,
    Shorthand,
    Span,
    spans_of,
)
from ledger.system import load_system
from projections.document import Cell

# One word for each part of Karma, wherever it is shown.
ACCOUNTS = {"luck": "Luck", "earned": "Earned Karma", "advancement": "Banked", "owed": "Owed"}
# Topics of the rules whose keys are not words of their own.
_TOPICS = {"advance": "Advancement", "buy": "Purchases", "forms": "Forms of attack"}
_INITIALS = ("fp", "hp", "xp")
# The groups of a sheet whose keys are no names, and would mislead alone.
_TELLING_GROUPS = ("lifetime", "goal", "resources", "counters_owed")
_HYPHEN_IN_A_NAME = re.compile(r"(?<=[a-z])-(?=[a-z])")


def in_words(sentence: str, labels: Mapping[str, str] = {}) -> str:
    """A sentence as plain text for such a reader. `labels` are a form's own for its fields."""
    if not isinstance(sentence, Span):
        return sentence
    return "".join(span_in_words(span, labels) for span in spans_of(sentence))


def span_in_words(span: str, labels: Mapping[str, str] = {}) -> str:
    match span:
        case Shorthand():
            return in_words(span.words, labels)
        case FieldName():
            return labels.get(span, span.replace("_", " "))
        case SettingName():
            return f"“{setting_in_words(span)}”"
        case Assignment():
            return f"“{setting_in_words(span.key)}” set to {value_in_words(span.value)}"
        case SheetPath():
            return path_in_words(span.split("."))
        case AccountName():
            return name_of(span.lower())
        case Date():
            return date_in_words(span)
        case Edition():
            return game_in_words(span.system, span.preset)
    return span


def name_of(key: str) -> str:
    """An account, a gauge or one key of a sheet."""
    if key in _INITIALS:
        return key.upper()
    return ACCOUNTS.get(key) or capitalized(key.replace("_", " "))


def label_of(label: str, value: str | Cell) -> str:
    """A figure's label, which for a part of Karma is that part's one word."""
    group, _, account = value.path.partition(".") if isinstance(value, Cell) else ("", "", "")
    return ACCOUNTS.get(account, label) if group == "karma" else label


def path_in_words(keys: Sequence[str]) -> str:
    """Such as "Fighting" for abilities.fighting.number. A name says enough without its group."""
    named = keys if keys[0] in _TELLING_GROUPS else keys[1:] or keys
    first, *rest = [key for key in named if key != "number"] or keys[:1]
    return ", ".join([name_of(first), *(key.replace("_", " ") for key in rest)])


def setting_in_words(key: str) -> str:
    """Such as "Health, when down" for health.when_down."""
    topic, *rest = re.sub("[_-]", " ", key).split(".")
    return ", ".join([_TOPICS.get(topic) or capitalized(topic), *rest])


def value_in_words(value: object) -> str:
    """A setting's value. One of several words is someone's own text, and stays as it is."""
    if isinstance(value, list):
        return ", ".join(map(value_in_words, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    text = str(value) or "none"
    return text if " " in text else _HYPHEN_IN_A_NAME.sub(" ", text)


def game_in_words(system: str, preset: str) -> str:
    """Such as "FASERIP, the usual rules". A game with one preset needs only its title."""
    game = game_of(system)
    if list(load_system(system).presets) == [preset]:
        return game.title
    return f"{game.title}, {game.editions.get(preset, f'{preset} rules')}"


def date_in_words(day: str) -> str:
    try:
        date = datetime.date.fromisoformat(day)
    except ValueError:
        return day  # A secret entry has no day.
    return f"{date.day} {date:%B %Y}"
