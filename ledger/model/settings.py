"""Rules as data: a flat table of dotted keys, stored whole in the log."""

import datetime
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ledger.advice import advise, suggest
from ledger.errors import Malformed, Refusal
from ledger.grammar import LONGEST_NAME, MOST, ungrouped
from ledger.names import listed, nearest
from ledger.spans import Assignment, SettingName, say

Rules = dict[str, Any]

_SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SHAPES = {int: "a whole number", bool: "true or false", str: "a word", list: "words joined by commas"}


class Setting(NamedTuple):
    """`kind` is int, bool, str or list (of words). `choices` limits a word, or each word of a list."""

    means: str
    kind: type = int
    choices: tuple[str, ...] = ()
    least: int = 0
    most: int = MOST
    # For a setting newer than a campaign: the value that gives the behaviour from before it existed.
    before: Any = None
    # Whether its word is a date, or else empty.
    date: bool = False


COMMON = {
    "dice": Setting("Whether dice not given are rolled, or asked for", str, ("roll", "ask")),
    "calendar.start": Setting(
        "The date on which game time begins, if it has dates", str, before="", date=True
    ),
    "clock.turn": Setting("Seconds in a turn", least=1, most=3600),
    "sheets.lists": Setting(
        "Commas part several powers, skills or the like in one value", bool, before=False
    ),
    "sheets.keep": Setting(
        "An edit of one part of an attack or a weapon keeps its other parts", bool, before=False
    ),
    "clock.retired": Setting("Whether time passes for retired characters", bool, before=True),
}


class Settings:
    """A system's settings. A `*` in a key stands for any name, so a table can add rows of its own."""

    def __init__(self, settings: Mapping[str, Setting]) -> None:
        self.known = {**COMMON, **settings}
        self._before = {
            key: it.before for key, it in self.known.items() if it.before is not None and "*" not in key
        }

    def find(self, key: str) -> Setting | None:
        if key in self.known and "*" not in key:
            return self.known[key]
        if "." not in key:
            return None
        family, name, *rest = key.split(".")
        return self.known.get(".".join([family, "*", *rest])) if _SLUG.fullmatch(name) else None

    def lacking(self, rules: Rules) -> Rules:
        """The `before` value of each setting that is newer than the table."""
        return {key: value for key, value in self._before.items() if key not in rules}

    def completed(self, rules: Rules) -> Rules:
        """The table with what it lacks. It is the same object if it lacks nothing."""
        missing = self.lacking(rules)
        return rules | missing if missing else rules

    def is_required(self, key: str) -> bool:
        """Whether every stored table has it: neither a row of a table such as `crimes`, nor a later setting."""
        return key in self.known and key not in self._before

    def checked(self, key: str, value: object, current: Iterable[str]) -> Any:
        """A typed or loaded value in its stored form."""
        setting = self.find(key)
        if setting is None:
            raise Refusal(
                f'There is no setting "{key}".{nearest(key, current)}',
                advise("See them all", suggest("rules")),
            )
        read = _read(value, setting.kind) if isinstance(value, str) else value
        words = read if isinstance(read, list) else [read] if isinstance(read, str) else []
        if type(read) is not setting.kind or not all(_is_word(word) for word in words):
            wanted = listed(setting.choices, "or") if setting.choices else _SHAPES[setting.kind]
            raise _must_be(key, f"{wanted}, not {str(value)[:40]!r}.")
        if isinstance(read, int) and not setting.least <= read <= setting.most:
            raise _must_be(key, f"from {setting.least:,} to {setting.most:,}, not {str(read)[:40]}.")
        if setting.date and read:
            try:
                return datetime.date.fromisoformat(str(read)).isoformat()
            except ValueError:
                raise _must_be(key, f"a date such as 1986-05-01, not {str(read)[:40]!r}.") from None
        for word in words:
            if setting.choices and word not in setting.choices:
                choices = listed(setting.choices, "or")
                raise _must_be(key, f'{choices}, not "{word}".{nearest(word, setting.choices)}')
        return read

    def changes(self, assignments: Iterable[str], current: Rules) -> Rules:
        """Assignments such as `dice=ask`, checked and in their stored form."""
        changes = {}
        for assignment in assignments:
            key, equals, value = assignment.partition("=")
            if not equals:
                raise Malformed(
                    f'A setting is a key and its value, such as dice=ask, not "{assignment}".',
                    field="settings",
                )
            key = key.strip().lower()
            changes[key] = self.checked(key, value.strip(), current)
        return changes


def spelled(value: object) -> str:
    """A value as it is typed after `=`, in a setting or a check."""
    if isinstance(value, list):
        return ",".join(map(spelled, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def assignment(key: str, value: object) -> str:
    """Such as dice=ask."""
    return Assignment(key, value, spelled(value))


def _must_be(key: str, demand: str) -> Refusal:
    return Refusal(say(SettingName(key), f" must be {demand}"))


def _is_word(word: object) -> bool:
    return isinstance(word, str) and len(word) <= LONGEST_NAME and word.isprintable() and "," not in word


def _read(text: str, kind: type) -> object:
    if kind is list:
        return [word for part in text.strip("[]").split(",") if (word := part.strip(" \"'"))]
    if kind is bool:
        return _TRUTH.get(text.lower())
    if kind is int:
        digits = ungrouped(text)
        return int(digits) if re.fullmatch(r"[-+]?\d{1,18}", digits) else None
    return text
