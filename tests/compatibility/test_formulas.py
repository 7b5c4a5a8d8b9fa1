"""A stored formula gives the same number in every release. Add rows, and never change one."""

import pytest

from ledger.faserip.formulas import results
from ledger.model.formulas import checked
from ledger.model.presets import load_rules
from ledger.system import load_system

NAMES = {"usual": 160, "current": 15, "new": 16, "crests": 1, "cost": 2}
TAGS = ("Student", "o'hare")
RESULTS = {
    "0": 0,
    "1000000000": 1_000_000_000,
    "usual": 160,
    "2 + 3 * 4": 14,
    "(2 + 3) * 4": 20,
    "10 - 3 - 2": 5,
    "100 / 10 / 5": 2,
    "7 / 2": 3,
    "7 / 2 * 2": 7,
    "1 / 3 + 1 / 3 + 1 / 3": 1,
    "1 / 10 + 2 / 10 == 3 / 10": 1,
    "1 / 49 * 49": 1,
    "(1 / 2) / (1 / 4)": 2,
    "(999999999 * 999999999 + 1) / 999999999 > 999999999": 1,
    "10 + -7 / 2": 6,
    "3 - 5": 0,
    "3 - 5 + 10": 8,
    "--5": 5,
    "-current * -2": 30,
    "current < new": 1,
    "(current > new) + (current <= 15) + (new >= 16) + (cost == 2) + (cost != 2)": 3,
    "10 < current < 20": 1,
    "10 < current < 12": 0,
    "3 > 2 > 1": 1,
    "(1 < 2) / 2 * 10": 5,
    "-(1 < 2) + 5": 4,
    "2 and 5": 5,
    "0 and 5": 0,
    "2 or 5": 2,
    "0 or 5": 5,
    "1 or 0 and 0": 1,
    "not current": 0,
    "not 0 + 1": 0,
    "not 1 > 2": 1,
    "100 if crests else 200": 100,
    "1 + 1 if 0 else 5 + 5": 10,
    "1 if 0 else 2 if 0 else 3": 3,
    "7 if 1 / 2 else 9": 7,
    "5 if crests else 1 / (crests - 1)": 5,
    "crests or 1 / (crests - 1)": 1,
    "min(current, new, 20)": 15,
    "max(1 / 2, 1 / 3) * 6": 3,
    "has('student')": 1,
    'has("STUDENT") + has("o\'hare") + has(\'stud\')': 2,
    "10 * current + (200 if has('student') else 400) * crests": 350,
    "column(0)": 0,
    "column(-5)": 0,
    "column(current)": 4,
    "column(new)": 5,
    "column(31 / 2)": 4,
    "column(1000000000)": 16,
    "shift(current, 0)": 10,
    "shift(current, 2)": 30,
    "shift(current, -1)": 6,
    "shift(current, 3 / 2)": 20,
    "shift(current, -1 / 2)": 6,
    "shift(current, -99)": 0,
    "shift(current, 99)": 500,
    "shift(1000, 1)": 1000,
}


@pytest.fixture(scope="module")
def rules():
    return load_rules(load_system("faserip"), "case")[1]


@pytest.mark.parametrize(("formula", "result"), RESULTS.items())
def test_a_formula_gives_what_it_gave(rules, formula, result):
    assert checked("formulas.power", formula, NAMES) == formula
    (found,) = results(rules | {"formulas.power": formula}, "formulas.power", TAGS, [NAMES])
    assert (found, type(found)) == (result, int)
