"""A formula that no recipe wrote, read aloud."""

import ast

from ledger.names import listed

_NAMES = {
    "usual": "the usual amount",
    "current": "the current number",
    "new": "the new number",
    "crests": "the ranks entered",
    "cost": "the power's cost per rank",
    "number": "its number",
    "successes": "its successes so far",
    "best": "the hero's highest ability",
}
# Each sign's words, and how tightly it binds.
_SIGNS: dict[type, tuple[str, int]] = {
    ast.Or: ("or", 1),
    ast.And: ("and", 2),
    ast.Lt: ("is below", 4),
    ast.LtE: ("is at most", 4),
    ast.Gt: ("is above", 4),
    ast.GtE: ("is at least", 4),
    ast.Eq: ("is", 4),
    ast.NotEq: ("is not", 4),
    ast.Add: ("plus", 5),
    ast.Sub: ("minus", 5),
    ast.Mult: ("times", 6),
    ast.Div: ("divided by", 6),
}
_PHRASE, _WORD = 4, 7


def name_in_words(name: str) -> str:
    return _NAMES.get(name, name)


def formula_in_words(text: str) -> str:
    """`text` has been checked, as every stored formula has."""
    return _said(ast.parse(text, mode="eval").body, 0)


def _said(node: ast.expr, binding: int) -> str:
    words, own = _words(node)
    return words if own >= binding else f"({words})"


def _words(node: ast.expr) -> tuple[str, int]:
    match node:
        case ast.Constant(value=int(number)):
            return f"{number:,}", _WORD
        case ast.Name(id=name):
            return name_in_words(name), _WORD
        case ast.UnaryOp(op=ast.Not(), operand=test):
            return f"it is not so that {_said(test, _PHRASE)}", 3
        case ast.UnaryOp(operand=number):
            return f"minus {_said(number, _WORD)}", _WORD
        case ast.BinOp(left=left, op=op, right=right):
            sign, binding = _SIGNS[type(op)]
            return f"{_said(left, binding)} {sign} {_said(right, binding + 1)}", binding
        case ast.BoolOp(op=op, values=tests):
            sign, binding = _SIGNS[type(op)]
            return f" {sign} ".join(_said(test, binding + 1) for test in tests), binding
        case ast.Compare(left=left, ops=ops, comparators=rest):
            links = (f"{_SIGNS[type(op)][0]} {_said(it, 5)}" for op, it in zip(ops, rest, strict=True))
            return f"{_said(left, 5)} {', which '.join(links)}", _PHRASE
        case ast.IfExp(test=test, body=then, orelse=otherwise):
            return f"{_said(then, 1)} if {_said(test, 1)}, or else {_said(otherwise, 0)}", 0
        case ast.Call(func=ast.Name(id="has"), args=[ast.Constant(value=str(tag))]):
            return f"the hero is tagged {tag}", _PHRASE
        case ast.Call(func=ast.Name(id="column"), args=[number]):
            return f"the column of {_said(number, _WORD)}", _WORD
        case ast.Call(func=ast.Name(id="shift"), args=[number, columns]):
            return (
                f"{_said(number, _WORD)} shifted by {_said(columns, _WORD)} on the ladder of ranks",
                _PHRASE,
            )
        case ast.Call(func=ast.Name(id=extreme), args=among):
            which = "least" if extreme == "min" else "greatest"
            return f"the {which} of {listed((_said(it, 5) for it in among), whole=True)}", _PHRASE
    raise ValueError(f"{ast.unparse(node)} is no part of a formula")
