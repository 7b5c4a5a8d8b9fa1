"""Formulas: settings whose value is arithmetic over a few names, such as `10 * current + 400 * crests`.

A formula is stored in the log, so its meaning must never change. The words, nodes and operators that it may use are
all listed here, and tests/compatibility holds a table of results. Only a campaign with a formula loads this module.
"""

import ast
import math
import operator
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from simpleeval import SimpleEval  # type: ignore[import-untyped]

from ledger.errors import Refusal
from ledger.names import key, listed, nearest
from ledger.spans import SettingName, say

LONGEST = 200
# Of a number in a formula, and of its result.
LARGEST = 1_000_000_000

# What a phone's keyboard or a word processor makes of the signs.
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u00d7\u00f7\u2212\u2013", "''\"\"*/--")
_TOKEN = re.compile(r"""'[^'\\]*'|"[^"\\]*"|[0-9][\w.]*|\w+|[<>=!]=|\*\*|//|<<|>>|\S""")
_SIGNS = ("+", "-", "*", "/", "(", ")", ",", "<", "<=", ">", ">=", "==", "!=")
_KEYWORDS = ("and", "or", "not", "if", "else")
# Each function's fewest and most arguments, and an example.
_FUNCTIONS = {
    "min": (2, LONGEST, "min(100, 200)"),
    "max": (2, LONGEST, "max(100, 200)"),
    "has": (1, 1, "has('student')"),
    "column": (1, 1, "column(30)"),
    "shift": (2, 2, "shift(30, 1)"),
}
_OPERATORS: dict[type, Callable[..., object]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_NODES = (ast.Constant, ast.Name, ast.UnaryOp, ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Call)
_INSTEAD = {
    "=": "Compare with ==.",
    "%": "For 10 percent, write * 10 / 100.",
    "//": "Divide with /. The result is rounded down.",
    "'": "A tag needs a quote on each side, as in has('student').",
    '"': "A tag needs a quote on each side, as in has('student').",
}


class Scope(NamedTuple):
    """What the game gives a formula: the hero's tags, and its ladder of ranks."""

    tags: Collection[str]
    column: Callable[[int], int]
    shift: Callable[[int, int], int]


class _Fault(Exception):
    """What is wrong with a formula, and at which character, counted from 0."""

    def __init__(self, fault: str, at: int | None = None) -> None:
        self.fault, self.at = fault, at


def checked(setting: str, text: str, names: Collection[str]) -> str:
    """A typed formula in its stored form. The refusal points at the fault, and lists the names."""
    text = text.strip()
    try:
        if len(text) > LONGEST:
            raise _Fault(f"It has {len(text):,} characters, and the most is {LONGEST}.")
        text = " ".join(text.translate(_TYPOGRAPHY).split())
        _check_constants(_parsed(text, tuple(names)), text)
    except _Fault as fault:
        where = "" if fault.at is None else _pointing(text, fault.at)
        own = f"the {'name' if len(names) == 1 else 'names'} {listed(names)}" if names else "no names"
        raise Refusal(
            say(SettingName(setting), f" cannot be worked out{where}. {fault.fault}"),
            f"This formula has {own}. It may use whole numbers, + - * /, brackets, comparisons, and, or, not, "
            "a if test else b, min, max, has('tag'), column(n) and shift(n, columns).",
        ) from None
    return text


def results(setting: str, text: str, cases: Iterable[Mapping[str, int]], scope: Scope) -> Iterator[int]:
    """For each set of names, rounded down and never below zero. A failure is refused by its setting's name."""
    tags = set(map(tag_key, scope.tags))
    evaluator = _evaluator(
        has=lambda tag: tag_key(tag) in tags,
        column=lambda number: scope.column(math.floor(number)),
        shift=lambda number, columns: scope.shift(math.floor(number), math.floor(columns)),
    )
    for names in cases:
        evaluator.names = names
        try:
            yield _amount(_value(evaluator, _parsed(text, tuple(names))))
        except _Fault as fault:
            given = listed(f"{name} is {value:,}" for name, value in used(text, names).items())
            failure = f" cannot be worked out{given and ' where '}{given}. {fault.fault}"
            raise Refusal(
                say(SettingName(setting), failure), f"The Judge can mend it in the house rules. It is {text}"
            ) from None


def used(text: str, names: Mapping[str, int]) -> dict[str, int]:
    """Those of the names that a formula uses, in its order."""
    return {word: names[word] for word in _TOKEN.findall(text) if word in names}


def tag_key(tag: str) -> str:
    """The form in which tags are compared. A formula never keeps a phone's curly apostrophe, and a sheet does."""
    return key(tag).translate(_TYPOGRAPHY)


def tags_in(text: str) -> list[str]:
    """The tags that a formula asks about."""
    return list(dict.fromkeys(word[1:-1] for word in _TOKEN.findall(text) if word[0] in "'\""))


def _pointing(text: str, at: int) -> str:
    if at >= len(text):
        return " at its end"
    rest = "".join(letter if letter.isprintable() else "?" for letter in text[at : at + 20])
    return f' at character {at + 1}, "{rest}{"..." if len(text) > at + 20 else ""}"'


@lru_cache(maxsize=256)
def _parsed(text: str, names: tuple[str, ...]) -> ast.expr:
    if not text:
        raise _Fault("It is empty.")
    _check_words(text, names)
    try:
        tree = ast.parse(text, mode="eval").body
    except SyntaxError as error:
        if "else" in error.msg and "if" in error.msg:
            raise _Fault("An if needs its else, as in 200 if has('student') else 400.", len(text)) from None
        at = error.offset - 1 if error.offset else len(text)
        raise _Fault("A number, a name or a sign is missing or out of place.", at) from None
    for node in _values(tree):
        if fault := _fault_of(node):
            raise _Fault(fault, _place(node, text))
    return tree


def _check_words(text: str, names: tuple[str, ...]) -> None:
    """Python reads far more than a formula may say, and what it reads changes between its releases."""
    opened = []
    for token in _TOKEN.finditer(text):
        word, at = token[0], token.start()
        if word[0] in "0123456789":
            _check_number(word, at)
        elif len(word) > 1 and word[0] in "'\"":
            if not (word[1:-1].strip() and word.isprintable()):
                raise _Fault("A tag is a word, as in has('student').", at)
        elif word[0].isalnum() or word[0] == "_":
            if word not in (*names, *_FUNCTIONS, *_KEYWORDS):
                if text[:at].replace(" ", "").endswith("has("):
                    raise _Fault(f"A tag goes in quotes, as in has('{word}').", at)
                raise _Fault(f'There is no name "{word}".{nearest(word, (*names, *_FUNCTIONS))}', at)
        elif word not in _SIGNS:
            raise _Fault(_INSTEAD.get(word, "A formula has no such sign."), at)
        elif word == "(":
            opened.append(at)
        elif word == ")":
            if not opened:
                raise _Fault("This bracket was never opened.", at)
            opened.pop()
    if opened:
        raise _Fault("This bracket is never closed.", opened[-1])


def _check_number(word: str, at: int) -> None:
    if "." in word:
        raise _Fault("Numbers are whole. For one and a half, write 3 / 2.", at)
    if not (word.isascii() and word.isdecimal()):
        raise _Fault("A number has only digits. To multiply, put * after it.", at)
    if word != str(int(word)):
        raise _Fault("A number has no commas, and no 0 in front.", at)
    if int(word) > LARGEST:
        raise _Fault(f"A number can be at most {LARGEST:,}.", at)


def _values(node: ast.expr) -> Iterator[ast.expr]:
    """Each part that must come to a number, outermost first. A function's name and a tag are not among them."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, ast.Call):
            waiting += reversed([part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)])
        elif _called(node) != "has":
            waiting += reversed(node.args)


def _called(call: ast.Call) -> str:
    return call.func.id if isinstance(call.func, ast.Name) else ""


def _is_tag(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _fault_of(node: ast.expr) -> str:
    if isinstance(node, ast.Tuple) and node.elts:
        return "A number has no commas, and a formula gives one number."
    if not isinstance(node, _NODES) or (isinstance(node, ast.UnaryOp) and type(node.op) not in _OPERATORS):
        return "A number or a name is missing."
    if _is_tag(node):
        return "Words in quotes belong in has, as in has('student')."
    if isinstance(node, ast.Name) and node.id in _FUNCTIONS:
        return f"It needs brackets, as in {_FUNCTIONS[node.id][2]}."
    if isinstance(node, ast.Call):
        if (name := _called(node)) not in _FUNCTIONS:
            return "To multiply, put * before the bracket."
        fewest, most, example = _FUNCTIONS[name]
        if not fewest <= len(node.args) <= most or (name == "has" and not _is_tag(node.args[0])):
            return f"It is written as in {example}."
    return ""


def _place(node: ast.expr, text: str) -> int:
    return len(text.encode()[: node.col_offset].decode())  # Python counts bytes.


def _check_constants(tree: ast.expr, text: str) -> None:
    """Refuses now what no hero's figures could mend."""

    def is_constant(node: ast.expr) -> bool:
        return all(part.id in ("min", "max") for part in ast.walk(node) if isinstance(part, ast.Name))

    for node in _values(tree):
        match node:
            case ast.BinOp(op=ast.Div(), right=by) if is_constant(by) and not _value(_evaluator(), by):
                raise _Fault("It divides by zero.", _place(by, text))
    if is_constant(tree):
        _amount(_value(_evaluator(), tree))


def _evaluator(**functions: Callable[..., object]) -> Any:
    evaluator = SimpleEval(_OPERATORS, {"min": min, "max": max, **functions}, {})
    evaluator.nodes = {node: evaluator.nodes[node] for node in _NODES}
    return evaluator


def _value(evaluator: Any, tree: ast.expr) -> int | Fraction:
    try:
        value: int | Fraction = evaluator.eval("", tree)
    except ZeroDivisionError:
        raise _Fault("It divides by zero.") from None
    return value


def _amount(value: int | Fraction) -> int:
    if (amount := max(0, math.floor(value))) > LARGEST:
        raise _Fault(f"It comes to more than {LARGEST:,}.")
    return amount
