"""The page's words for what a terminal names by its keys: accounts, settings, a sheet's paths, dates."""

import datetime
import re
from collections.abc import Container, Sequence

from projections.document import Cell

# One word for each part of Karma, wherever it is shown.
ACCOUNTS = {"luck": "Luck", "earned": "Earned Karma", "advancement": "Banked", "owed": "Owed"}
_INITIALS = ("fp", "hp", "xp")
_KEY = r"[a-z]+(?:\.[a-z0-9_-]*[a-z0-9])+"
_RULE_CHANGES = ("House rule: ", "The rules changed during session ")
_ASSIGNMENT = re.compile(rf"\b({_KEY}|dice)=(\S*?)(?=[,.]?(?: |$))")


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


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
    first, *rest = [it for it in keys[1:] or keys if it != "number"] or keys[:1]
    return ", ".join([name_of(first), *(it.replace("_", " ") for it in rest)])


def setting_in_words(key: str) -> str:
    """Such as "Health, when down" for health.when_down."""
    return capitalized(re.sub("[_-]", " ", key).replace(".", ", "))


def value_in_words(value: object) -> str:
    """A setting's value, as it is stored or as it is typed."""
    if isinstance(value, list):
        return ", ".join(map(value_in_words, value)) or "none"
    if value is True or value == "true":
        return "yes"
    if value is False or value == "false":
        return "no"
    return f"{value:,}" if isinstance(value, int) else str(value) or "none"


def without_keys(text: str, settings: Container[str]) -> str:
    """A rule's explanation, with the settings that it cites in brackets dropped and the others in words."""
    text = re.sub(rf" \(({_KEY})\)", lambda it: "" if it[1] in settings else it[0], text)
    return re.sub(_KEY, lambda it: f"“{setting_in_words(it[0])}”" if it[0] in settings else it[0], text)


def rule_changes_in_words(text: str) -> str:
    """A line that tells of house rules. Any other is left as it is."""
    if not text.startswith(_RULE_CHANGES):
        return text
    return _ASSIGNMENT.sub(lambda it: f"“{setting_in_words(it[1])}” set to {value_in_words(it[2])}", text)


def date_in_words(day: str) -> str:
    try:
        date = datetime.date.fromisoformat(day)
    except ValueError:
        return day  # A secret entry has no day.
    return f"{date.day} {date:%B %Y}"
