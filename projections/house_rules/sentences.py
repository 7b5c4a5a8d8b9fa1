"""What a table has changed, in sentences, and the settings that would change or put back each."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from ledger.common.founding import beginning
from ledger.model.counters import FAMILY as COUNTERS
from ledger.model.presets import load_rules
from ledger.model.settings import NONE, Rules, spelled
from ledger.spans import SettingName, Shorthand, say, term
from ledger.system import System
from projections.house_rules.formula_words import formula_in_words
from projections.house_rules.layers import Layer, Stack, stack_of
from projections.house_rules.recipes import Part, Pattern, Values, cookbook
from projections.view import View

# Settings by key, as they are typed.
Changes = dict[str, str]


class HouseRule(NamedTuple):
    """`back` puts it back, and is empty if nothing can. It has a `part` if a recipe's pattern words it."""

    sentence: str
    keys: tuple[str, ...]
    back: Changes
    part: Part | None = None

    @property
    def name(self) -> str:
        """What it is known by, whatever its figures."""
        if not self.part:
            return self.keys[0]
        return ":".join([self.part.pattern.name, *self.part.pattern.subject(self.part.values).values()])


class HouseRules:
    """A table of rules beside the book that the campaign began from. By default it is the table in force."""

    def __init__(self, view: View, rules: Rules | None = None) -> None:
        began = beginning(view.history)
        self.settings = view.system.settings
        self.patterns = list(cookbook(view.system.name).patterns.values())
        self.rules = view.state.rules if rules is None else rules
        self.book = _book(view.system, began.preset)
        # A rule or a row that is newer than the campaign is no choice of the table's.
        self._unchosen = self.settings.lacking(began.rules)
        self._dropped = view.history.entry(1).command.get("without", ())

    def stack(self, key: str) -> Stack:
        setting = self.settings.find(key)
        text = spelled(self.rules.get(key, setting and setting.default))
        return stack_of(key, text, self.patterns) if setting and setting.formula else Stack(text)

    def written(self, parts: Iterable[Part]) -> Changes:
        """The settings for these patterns. What lies on top of a formula stays there.

        A row that holds more than its pattern sets is dropped first, so that nothing of the old one is left.
        """
        stacks: dict[str, Stack] = {}
        dropped = {}
        for pattern, values, _ in parts:
            keys = dict(pattern.keys(values))
            row = self._row(next(iter(keys)))
            if row and any(key.startswith(f"{row}.") for key in self.rules.keys() - keys):
                dropped[row] = NONE
            for key, template in keys.items():
                stack = stacks.get(key) or self.stack(key)
                if pattern.is_layer:
                    stacks[key] = stack.under(Layer(pattern, template, values))
                else:
                    stacks[key] = stack._replace(core=pattern.written(template, values))
        return dropped | {key: str(stack) for key, stack in stacks.items()}

    def listed(self) -> list[HouseRule]:
        stacks = {key: self.stack(key) for key, value in self.rules.items() if self._is_chosen(key, value)}
        unsaid = {key for key, stack in stacks.items() if stack.core != self._usual(key)}
        # A row of the table's own is a house rule, even if all its values are the usual ones.
        unsaid |= {key for key in stacks if self._row(key)}
        parts, said = [], set[str]()
        for pattern in self.patterns:
            parts += _merged(
                Part(pattern, layer.values)
                for stack in stacks.values()
                for layer in stack.layers
                if layer.pattern is pattern
            )
            fitting = []
            for part in () if pattern.is_layer else self._fitting(pattern, unsaid):
                if said.isdisjoint(keys := dict(pattern.keys(part.values))):
                    fitting.append(part)
                    said.update(keys)
            parts += _merged(fitting)
        # Other rules speak of the counters.
        parts.sort(key=lambda part: not next(iter(part.pattern.sets)).startswith(f"{COUNTERS}."))
        return [
            *map(self._of_part, parts),
            *(self._of_key(key, stack) for key, stack in stacks.items() if key in unsaid - said),
            *self._of_dropped(),
        ]

    def _is_chosen(self, key: str, value: object) -> bool:
        unchanged = (self.book.get(key), self._unchosen.get(key))
        return value not in unchanged and self.settings.find(key) is not None

    def _usual(self, key: str) -> str | None:
        setting = self.settings.find(key)
        value = self.book.get(key, setting and setting.default)
        return None if value is None else spelled(value)

    def _row(self, key: str) -> str:
        """Such as `counters.fate`, if the key is of a row of the table's own."""
        return row if self.settings.is_own_row(row := key.rpartition(".")[0]) else ""

    def _fitting(self, pattern: Pattern, changed: set[str]) -> Iterator[Part]:
        """Each way in which the pattern gives the table's settings, and at least one that was changed."""
        subjects: list[Values] = [{}]
        if by := pattern.keyed_by:
            family = next(iter(pattern.sets)).partition(".")[0]
            subjects = [
                {by: it} for it in pattern.figures[by].choices or self.settings.rows(self.rules, family)
            ]
        for subject in subjects:
            keys = dict(pattern.keys(subject))
            if changed.isdisjoint(keys):
                continue
            read = [pattern.read(template, self.stack(key).core) for key, template in keys.items()]
            if None not in read:
                yield Part(
                    pattern, {name: it for found in (subject, *read) for name, it in (found or {}).items()}
                )

    def _of_part(self, part: Part) -> HouseRule:
        pattern, values, _ = part
        keys, back = dict(pattern.keys(values)), {}
        for key, template in keys.items():
            if row := self._row(key):
                back[row] = NONE
            elif pattern.is_layer:
                back[key] = str(self.stack(key).without(Layer(pattern, template, values)))
            else:
                back[key] = str(self.stack(key)._replace(core=self._usual(key) or ""))
        return HouseRule(
            pattern.sentence(values), tuple(keys), back, part._replace(fixed=pattern.subject(values))
        )

    def _of_key(self, key: str, stack: Stack) -> HouseRule:
        setting, usual = self.settings.find(key), self._usual(key)
        assert setting
        if setting.formula:
            sentence = say(setting.means, f": {formula_in_words(stack.core)}.")
        else:
            book = say(", where the book has ", _value(self.book[key])) if key in self.book else ""
            sentence = say(SettingName(key), " is ", _value(self.rules[key]), book, ". ", setting.means, ".")
        back = {} if usual is None else {key: str(stack._replace(core=usual))}
        return HouseRule(sentence, (key,), {row: NONE} if (row := self._row(key)) else back)

    def _of_dropped(self) -> Iterator[HouseRule]:
        rows: dict[str, Changes] = {}
        for key in self._dropped:
            if key in self.book and key not in self.rules:
                rows.setdefault(".".join(key.split(".")[:2]), {})[key] = spelled(self.book[key])
        for row, back in rows.items():
            whole = not any(key.startswith(f"{row}.") for key in self.rules)
            yield HouseRule(
                say("We play without ", SettingName(row if whole else next(iter(back))), "."), (*back,), back
            )


@cache
def _book(system: System[Any], preset: str) -> Mapping[str, Any]:
    return load_rules(system, preset)[1]


def _merged(parts: Iterable[Part]) -> list[Part]:
    """One part for those that differ only in a choice in their keys, as in "abilities and powers"."""
    merged: dict[object, Part] = {}
    for part in parts:
        by = part.pattern.keyed_by
        by = by if by and part.pattern.figures[by].choices else ""
        rest = tuple(item for item in part.values.items() if item[0] != by)
        if by and (earlier := merged.get(rest)):
            part = part._replace(values={**part.values, by: f"{earlier.values[by]},{part.values[by]}"})
        merged[rest] = part
    return list(merged.values())


def _value(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return Shorthand(", ".join(value) or "none", ", ".join(value).replace("-", " ") or "none")
    return f"{value:,}" if isinstance(value, int) else term(str(value) or "none")
