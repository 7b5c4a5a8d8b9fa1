"""A table's formulas and their workings, as they are typed and in words. Only a campaign that has one loads this."""

from collections.abc import Iterator

from ledger.entry import Entry
from ledger.faserip.formulas import Case, FormulaWorked
from ledger.faserip.settings import USUAL
from ledger.names import capitalized, counted, listed
from ledger.spans import Shorthand
from projections.house_rules.formula_words import formula_in_words, name_in_words
from projections.house_rules.layers import stack_of
from projections.house_rules.recipes import cookbook

_WHAT = {"gain": "gain", "loss": "loss", "victory": "victory, before any split,"}
_PLURALS = ("crests", "successes")


def explanations(entry: Entry) -> Iterator[str]:
    for worked in entry.events_of(FormulaWorked):
        what = _WHAT.get(worked.setting.partition(".")[2], "price")
        whose = f"{entry.names_then[worked.who]}'s {what}"
        tagged = f" They were tagged {listed(worked.held)}." if worked.held else ""
        yield Shorthand(
            worked.spelled(entry.names_then), f"{whose} came to {worked.amount:,}{how(worked)}{tagged}"
        )


def how(worked: FormulaWorked) -> str:
    """What follows the amount: the figures that went into it, and then the rule."""
    if len(worked.cases) == 1:
        figures = f", where {given}" if (given := _given(worked.cases[0])) else ""
    else:
        parts = [f"{it.amount:,} where {_given(it)}" if it.names else f"{it.amount:,}" for it in worked.cases]
        if worked.omitted:
            parts.insert(-1, counted(worked.omitted, "other"))
        figures = f", the sum of: {'; '.join(parts)}"
    return f"{figures}. {rule_in_words(worked.setting, worked.formula)}"


def rule_in_words(setting: str, formula: str, lead: str = "by house rule it is") -> str:
    """What recipes laid on top of it is said in their own sentences."""
    core, layers = stack_of(setting, formula, cookbook("faserip").patterns.values())
    own = [] if core == USUAL else [f"{capitalized(lead)} {formula_in_words(core)}."]
    return " ".join([*own, *(layer.pattern.sentence(layer.values) for layer in layers)])


def _given(case: Case) -> str:
    figures = [
        f"{name_in_words(name)} {'are' if name in _PLURALS else 'is'} {number:,}"
        for name, number in case.names.items()
    ]
    return listed(figures, whole=True) if figures else ""
