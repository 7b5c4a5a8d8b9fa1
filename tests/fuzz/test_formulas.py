"""The checker of formulas, against noise and against arithmetic that is worked out apart from it."""

import math
import operator
import random
import warnings
from fractions import Fraction

import pytest

from ledger.errors import Refusal
from ledger.model.formulas import LARGEST, LONGEST, Scope, checked, results

NAMES = {"current": 15, "crests": 0}
SCOPE = Scope(["student"], column=abs, shift=operator.add)
SOUND = "1 7 0 current crests + - * / ( ) , < == and or not if else min( max( column( shift( has('a')"
NOISE = (
    "** // % << >> ~ & | ^ @ := = ; : . [ ] { } ' \" \\ # \0 \n \t lambda for in is None True await yield "
    "1.5 1e9 0x1f 1_0 1j 007 999999999 99999999999 f'{1}' b'a' ''' '' \ud800 \u0661 \u00b2 \uff4din \u00e9 \u202e"
)
WORDS = [*SOUND.split() * 6, *NOISE.split(" ")]
SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "<": operator.lt}


def result(text):
    return next(results("formulas.ability", checked("formulas.ability", text, NAMES), [NAMES], SCOPE))


def test_any_text_gives_a_whole_number_or_a_refusal_that_names_the_setting():
    chance, worked = random.Random(1), 0
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for _ in range(15_000):
            text = chance.choice(("", " ", " ")).join(chance.choices(WORDS, k=chance.randint(1, 7)))
            try:
                amount = result(text)
            except Refusal as refusal:
                assert refusal.cause.startswith("formulas.ability ") and str(refusal.cause).isprintable(), (
                    text
                )
            else:
                assert type(amount) is int and 0 <= amount <= LARGEST, text
                worked += 1
    assert worked > 300


def arithmetic(chance, depth):
    """A formula's text, and its exact value."""
    if not depth:
        text, value = chance.choice([*NAMES.items(), ("has('student')", 1), ("3", 3), ("70", 70)])
        return text, Fraction(value)
    (left, a), (right, b) = arithmetic(chance, depth - 1), arithmetic(chance, chance.randrange(depth))
    sign = chance.choice([*SIGNS, "min", "if"])
    if sign == "min" or (sign == "/" and not b):
        return f"min({left}, -{right})", min(a, -b)
    if sign == "if":
        return f"({left} if {right} else 9)", a if b else Fraction(9)
    return f"({left} {sign} {right})", Fraction(SIGNS[sign](a, b))


def test_arithmetic_is_exact_until_the_result_is_rounded_down():
    chance = random.Random(2)
    for _ in range(1000):
        text, value = arithmetic(chance, 3)
        assert result(text) == max(0, math.floor(value)), text


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("(" * 99 + "1" + ")" * 99, 1),
        ("-" * 198 + "1", 1),
        ("+".join("1" * 100), 100),
        ("not " * 49 + "0", 1),
        ("min(1," * 28 + "1" + ")" * 28, 1),
    ],
)
def test_the_deepest_formulas_that_fit_are_worked_out(text, amount):
    assert result(text) == amount


@pytest.mark.parametrize(
    "text",
    [
        "(" * 200,
        "(" * 100 + ")" * 100,
        "(" * 98 + "1 1" + ")" * 98,
        "(1," * 49 + "+" + ")" * 49,
        "min(" * 39 + "1 if" + ")" * 39,
        "(-" * 66 + ")" * 66,
        "9" * LONGEST,
        "*".join(["999999999"] * 20),
        "*".join(["current"] * 25),
        "9**9**9**9",
        "1+" * 1_000_000 + "1",
    ],
    ids=lambda text: text[:12],
)
def test_a_formula_too_long_deep_or_large_is_refused(text):
    with pytest.raises(Refusal, match=r"formulas\.ability"):
        result(text)
