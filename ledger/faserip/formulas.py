"""A table's formulas, worked out for one hero (U1). Only a campaign that has one loads this."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ledger.event import Event
from ledger.faserip.ranks import ladder_for
from ledger.model import formulas
from ledger.model.settings import Rules
from ledger.names import Names, counted, listed
from ledger.spans import SettingName, say

# A longer working keeps only its first cases and its last.
MOST_CASES = 6


@dataclass(frozen=True, slots=True)
class Case:
    """One use of a formula, such as for one step of a raise: the names that it read, and its result."""

    names: dict[str, int]
    amount: int


class FormulaWorked(Event):
    """How an amount was reached. `omitted` counts the cases before the last that are not kept.

    `held` are those of the hero's tags that the formula asks about. A victory's rests on the sheets of its `foes`.
    """

    kind = "formula_worked"
    parties = ("who", "foes")
    explains = True

    who: str
    setting: str
    formula: str
    amount: int
    cases: tuple[Case, ...]
    omitted: int = 0
    held: tuple[str, ...] = ()
    foes: tuple[str, ...] = ()

    @property
    def asks_about_tags(self) -> bool:
        return bool(formulas.tags_in(self.formula))

    def spelled(self, names: Names) -> str:
        """It tells nothing in the log. This is its line in `why`, and in the entry in full."""
        tagged = f", tagged {listed(self.held)}" if self.held else ""
        return say(SettingName(self.setting), f" for {names[self.who]}{tagged}: {self.working()}")

    def working(self) -> str:
        """Such as "10 * current gives 100 (current 10) + 110 (current 11) = 210"."""
        terms = [_term(case) for case in self.cases]
        if self.omitted:
            terms.insert(-1, counted(self.omitted, "other"))
        total = f" = {self.amount:,}" if len(terms) > 1 else ""
        return f"{self.formula} gives {' + '.join(terms)}{total}"


def _term(case: Case) -> str:
    given = ", ".join(f"{name} {value}" for name, value in case.names.items())
    return f"{case.amount:,} ({given})" if given else f"{case.amount:,}"


def results(
    rules: Rules, setting: str, tags: Collection[str], cases: Iterable[Mapping[str, int]]
) -> list[int]:
    """What the setting's formula gives for each set of names. If it fails, the refusal names the setting."""
    ladder = ladder_for(rules)
    scope = formulas.Scope(
        tags,
        column=lambda number: ladder.of(number).place,
        shift=lambda number, columns: ladder.shifted(ladder.of(number), columns).standard,
    )
    return list(formulas.results(setting, rules[setting], cases, scope))


def worked(
    rules: Rules,
    setting: str,
    who: str,
    tags: Collection[str],
    cases: Sequence[Mapping[str, int]],
    foes: tuple[str, ...],
) -> FormulaWorked:
    """The sum of the `results`, with its working."""
    text, amounts = rules[setting], results(rules, setting, tags, cases)
    kept = [*range(min(len(cases), MOST_CASES) - 1), -1]
    asked = set(map(formulas.tag_key, formulas.tags_in(text)))
    return FormulaWorked(
        who=who,
        setting=setting,
        formula=text,
        amount=sum(amounts),
        cases=tuple(Case(formulas.used(text, cases[place]), amounts[place]) for place in kept),
        omitted=len(cases) - len(kept),
        held=tuple(tag for tag in tags if formulas.tag_key(tag) in asked),
        foes=foes,
    )
