"""The page's words for what a terminal names by its keys: accounts, settings, a sheet's paths, dates."""

import datetime
import re
from collections.abc import Container, Sequence

from cli.verbs.games import game_of
from ledger.system import load_system, system_names
from projections.document import Cell
from projections.view import View

# One word for each part of Karma, wherever it is shown.
ACCOUNTS = {"luck": "Luck", "earned": "Earned Karma", "advancement": "Banked", "owed": "Owed"}
_INITIALS = ("fp", "hp", "xp")
# The groups of a sheet whose keys are no names, and would mislead alone.
_TELLING_GROUPS = ("lifetime", "goal", "resources")
_KEY = r"[a-z]+(?:\.[a-z0-9_-]*[a-z0-9])+"
_RULE_CHANGES = ("House rule: ", "The rules changed during session ")
_ASSIGNMENT = re.compile(rf"\b({_KEY}|dice)=(\S*?)(?=[,.]?(?: |$))")
_HYPHENATED = re.compile(r"(?<![\w-])[a-z]+(?:-[a-z]+)+")
_BEGINNING = re.compile(r'(Campaign ".*" begins) \((\w+), (.+) rules\)')
_SESSION_START = re.compile(r"(Session \d+ starts, )(\d{4}-\d\d-\d\d)(.*)")
_AGREES, _DISAGREES = " agrees with the paper sheet:", " does not agree with the paper sheet:"
_CLAIM = re.compile(r"(?:(?<=^ )|(?<=, ))([^=,]+)=")
_MISMATCH = re.compile(r"(?<=\n  ).+?(?=: expected )")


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
    named = keys if keys[0] in _TELLING_GROUPS else keys[1:] or keys
    first, *rest = [it for it in named if it != "number"] or keys[:1]
    return ", ".join([name_of(first), *(it.replace("_", " ") for it in rest)])


def comparison_in_words(text: str) -> str:
    """The outcome of a comparison with paper, with its paths in words. Any other text stays as it is."""
    who, agrees, claims = text.partition(_AGREES)
    if agrees:
        return who + agrees + _CLAIM.sub(lambda it: f"{path_in_words(it[1].split('.'))} ", claims)
    return _MISMATCH.sub(lambda it: path_in_words(it[0].split(".")), text) if _DISAGREES in text else text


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
    if isinstance(value, int):
        return f"{value:,}"
    return _HYPHENATED.sub(lambda it: it[0].replace("-", " "), str(value)) or "none"


def without_keys(text: str, settings: Container[str]) -> str:
    """A rule's explanation, with the settings that it cites in brackets dropped and the others in words."""
    text = re.sub(rf" \(({_KEY})\)", lambda it: "" if it[1] in settings else it[0], text)
    return re.sub(_KEY, lambda it: f"“{setting_in_words(it[0])}”" if it[0] in settings else it[0], text)


def game_in_words(system: str, preset: str) -> str:
    """Such as "FASERIP, the usual rules". A game with one preset needs only its title."""
    game = game_of(system)
    title = game.title or system
    if list(load_system(system).presets) == [preset]:
        return title
    return f"{title}, {game.editions.get(preset, f'{preset} rules')}"


def terms_of(view: View) -> frozenset[str]:
    """What `in_words` needs to know of a campaign."""
    return frozenset(it for it in game_of(view.system.name).controls().terms(view) if "-" in it)


def in_words(text: str, terms: Container[str]) -> str:
    """A line that was worded for a terminal, which names games, settings and `terms` as they are typed."""
    if text.startswith(_RULE_CHANGES):
        return _ASSIGNMENT.sub(lambda it: f"“{setting_in_words(it[1])}” set to {value_in_words(it[2])}", text)
    if (began := _BEGINNING.fullmatch(text)) and began[2] in system_names():
        return f"{began[1]} ({game_in_words(began[2], began[3])})"
    if start := _SESSION_START.fullmatch(text):
        return start[1] + date_in_words(start[2]) + start[3]
    if text.startswith("Dry run: nothing was stored"):
        return text.replace("Dry run", "Preview", 1)
    if _AGREES in text:
        return comparison_in_words(text)
    if "-" not in text:
        return text
    return _HYPHENATED.sub(lambda it: it[0].replace("-", " ") if it[0] in terms else it[0], text)


def date_in_words(day: str) -> str:
    try:
        date = datetime.date.fromisoformat(day)
    except ValueError:
        return day  # A secret entry has no day.
    return f"{date.day} {date:%B %Y}"
