"""Rules as data: a flat table of dotted keys, stored whole in the log."""

import datetime
import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ledger.advice import advise, suggest
from ledger.errors import Malformed, Refusal
from ledger.grammar import LONGEST_NAME, MOST, ungrouped
from ledger.names import listed, nearest
from ledger.spans import Assignment, SettingName, say

Rules = dict[str, Any]

# The value that drops a row of a table's own, as in `counters.fate=none`. It is stored as None.
NONE = "none"
MOST_ROWS = 50

_OWN_NAME = re.compile(r"[a-z][a-z0-9_-]{0,39}")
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
    # For a key of a family whose rows are all a table's own, such as `counters`: its value where a row lacks it.
    default: Any = None
    # The family of which its word names a row, unless it is empty.
    names: str = ""
    # For a formula, whose `kind` is str: the names that it may use.
    formula: tuple[str, ...] | None = None
    # A word that may stand in place of its number.
    or_word: str = ""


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
    "imports.sessions": Setting("The sessions of an imported log are the campaign's own", bool, before=False),
    "clock.retired": Setting("Whether time passes for retired characters", bool, before=True),
    "counters.*.refills": Setting(
        "At the start of what it is refilled", str, ("never", "session", "week", "adventure"), default="never"
    ),
    "counters.*.refill": Setting("The number that a refill sets it to", default=0),
    "counters.*.most": Setting("Gains stop here; 0 for no limit", default=0),
    "counters.*.mirrors": Setting("It also gains whatever an award brings", bool, default=False),
    "advance.pays": Setting(
        "The counter that pays for advancement, if any", str, before="", names="counters"
    ),
}


class Settings:
    """A system's settings. A `*` in a key stands for any name, so a table can add rows of its own."""

    def __init__(self, settings: Mapping[str, Setting]) -> None:
        self.known = {**COMMON, **settings}
        self._before = {
            key: it.before for key, it in self.known.items() if it.before is not None and "*" not in key
        }
        # The families whose rows are all a table's own. Setting any key of a row makes it.
        self.own_families = {key.split(".")[0] for key, it in self.known.items() if it.default is not None}

    def rows(self, rules: Rules, family: str) -> dict[str, Rules]:
        """The rows of one of `own_families` by name, each with all of its keys."""
        return rows_of(self.known, rules, family)

    def is_own_row(self, key: str) -> bool:
        """Such as `counters.fate`."""
        return key.count(".") == 1 and key.partition(".")[0] in self.own_families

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
        self._check_own_key(key)
        setting = self.find(key)
        if setting is None:
            raise Refusal(
                f'There is no setting "{key}".{nearest(key, current)}',
                advise("See them all", suggest("rules")),
            )
        if setting.formula is not None:
            return _formula(key, value, setting)
        if setting.or_word and str(value).lower() == setting.or_word:
            return setting.or_word
        read = _read(value, setting.kind) if isinstance(value, str) else value
        words = read if isinstance(read, list) else [read] if isinstance(read, str) else []
        if type(read) is not setting.kind or not all(_is_word(word) for word in words):
            wanted = listed(setting.choices, "or") if setting.choices else _SHAPES[setting.kind]
            wanted += setting.or_word and f" or {setting.or_word}"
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
        return "-".join(str(read).lower().split()) if setting.names else read

    def _check_own_key(self, key: str) -> None:
        family, name, last = [*key.split(".", 2), "", ""][:3]
        if family not in self.own_families:
            return
        if name and not _OWN_NAME.fullmatch(name):
            plain = plain_spelling(name).lstrip("0123456789_-")[:40]
            raise Refusal(
                f'"{name[:60]}" cannot be a name among the {family}.',
                "Begin with a letter, and use up to 40 plain letters, digits and hyphens"
                + (f": {plain}." if plain else "."),
            )
        if self.find(key) is None:
            lasts = [known.split(".")[2] for known in self.known if known.startswith(f"{family}.*.")]
            raise Refusal(
                f'There is no setting "{key}".{nearest(last, lasts)}',
                f"After {family}.{name or 'NAME'} comes a dot, and then {listed(lasts, 'or')}.",
            )

    def check_rows(self, rules: Rules) -> None:
        """Refuse too many rows of a table's own, or a setting that names a row which is not there."""
        rows = {family: self.rows(rules, family) for family in self.own_families}
        for family, named in rows.items():
            if len(named) > MOST_ROWS:
                raise Refusal(f"A table can have at most {MOST_ROWS} {family}.", "Drop one first.")
        for key, value in rules.items():
            if (setting := self.find(key)) and setting.names and value and value not in rows[setting.names]:
                family = setting.names
                lacking = f' names "{value}", which would not be among the {family}.'
                raise Refusal(
                    say(SettingName(key), lacking, nearest(value, rows[family])),
                    f"Name one of the {family}, or leave it empty. Both can be set together.",
                )

    def changes(self, assignments: Iterable[str], current: Rules) -> Rules:
        """Assignments such as `dice=ask`, checked and in their stored form, for `changed`."""
        changes: Rules = {}
        for assignment in assignments:
            key, equals, value = assignment.partition("=")
            if not equals:
                raise Malformed(
                    f'A setting is a key and its value, such as dice=ask, not "{assignment}".',
                    field="settings",
                )
            key = key.strip().lower()
            if self.is_own_row(key) and value.strip().lower() == NONE:
                changes = changed(changes, {key: None}) | {key: None}
            else:
                changes[key] = self.checked(key, value.strip(), current)
        return changes


def changed(rules: Rules, changes: Rules) -> Rules:
    """A new table. A value of None drops the row of that name."""
    dropped = tuple(f"{key}." for key, value in changes.items() if value is None)
    kept = {key: value for key, value in rules.items() if not key.startswith(dropped)} if dropped else rules
    return kept | {key: value for key, value in changes.items() if value is not None}


def rows_of(known: Mapping[str, Setting], rules: Rules, family: str) -> dict[str, Rules]:
    rows: dict[str, Rules] = {}
    for key, value in rules.items():
        if key.startswith(f"{family}."):
            _, name, last = key.split(".")
            rows.setdefault(name, {})[last] = value
    prefix = f"{family}.*."
    usual = {key.removeprefix(prefix): it.default for key, it in known.items() if key.startswith(prefix)}
    return {name: usual | row for name, row in rows.items()}


def plain_spelling(name: str) -> str:
    """The nearest that a key can come to a name, such as gluck for Glück. Empty if a letter has no plain form."""
    words = re.findall(
        r"\w+", re.sub(r"['\u2019\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    )
    return plain if (plain := "-".join(words)).isascii() else ""


def spelled(value: object) -> str:
    """A value as it is typed after `=`, in a setting or a check."""
    if isinstance(value, list):
        return ",".join(map(spelled, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def assignment(key: str, value: object) -> str:
    """Such as dice=ask."""
    value = NONE if value is None else value
    return Assignment(key, value, spelled(value))


def _must_be(key: str, demand: str) -> Refusal:
    return Refusal(say(SettingName(key), f" must be {demand}"))


def _formula(key: str, value: object, setting: Setting) -> str:
    if type(value) not in (str, int):
        raise _must_be(key, f"a formula or a whole number, not {str(value)[:40]!r}.")
    text = str(value).strip()
    if text == setting.before:  # Every preset has these, and reading one should load no evaluator.
        return text
    from ledger.model.formulas import checked

    return checked(key, plain if (plain := ungrouped(text)).isdecimal() else text, setting.formula or ())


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
