"""What `ledger` and `projections` say must suit any front end, so it names no flag and no line to type."""

import ast
import re
from functools import cache

import pytest

from cli.tools import TOOLS
from cli.verbs.catalog import Catalog
from ledger.system import load_system, system_names
from tests.table import ROOT

SOURCES = sorted(
    path.relative_to(ROOT) for package in ("ledger", "projections") for path in (ROOT / package).rglob("*.py")
)
# A flag, or a backtick beside a word. Backticks alone are Markdown syntax.
JARGON = re.compile(r"(?<![\w-])--[a-z]|`\w|\w`|\w `|` \w")
# Text in which a backtick beside a word is Markdown syntax too.
MARKDOWN = {"\n\nSeal `"}
# The arguments of these are a verb's help, a pattern, or a message for programmers.
NOT_FOR_READERS = {"arg", "opt", "Param", "re.compile", "re.sub", "TypeError"}


def is_exempt(node):
    """Whether it is a docstring, a verb's example, or a call in NOT_FOR_READERS."""
    match node:
        case ast.Expr(value=ast.Constant()) | ast.Assign(targets=[ast.Name(id="example")]):
            return True
        case ast.Call(func=function):
            return ast.unparse(function) in NOT_FOR_READERS
    return False


def jargon(node):
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        if JARGON.search(node.value) and node.value not in MARKDOWN:
            yield f"{node.lineno}: {node.value!r}"
    elif not is_exempt(node):
        for child in ast.iter_child_nodes(node):
            yield from jargon(child)


@cache
def fields_by_verb(system):
    return {
        verb.name: {param.name for param in verb.params}
        for verb in Catalog(load_system(system), TOOLS).verbs()
    }


def literals(node):
    """The strings that an argument can be, as far as the source shows."""
    match node:
        case ast.Constant(value=str(text)):
            return [text]
        case ast.IfExp(body=one, orelse=other):
            return literals(one) + literals(other)
    return []


def unknown_names(tree, systems):
    """A suggestion must work in each of the systems. The command at hand is not known, so any verb will do."""
    any_field = {field for it in systems for fields in fields_by_verb(it).values() for field in fields}
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        function = ast.unparse(call.func)
        given = {keyword.arg for keyword in call.keywords if keyword.arg}
        if function == "suggest":
            for verb in literals(call.args[0]):
                for system in systems:
                    if verb not in fields_by_verb(system):
                        yield f"{call.lineno}: {system} has no verb {verb}"
                    elif unknown := given - fields_by_verb(system)[verb]:
                        yield f"{call.lineno}: {verb} of {system} has no {', '.join(sorted(unknown))}"
        elif function in ("retry", "FieldName"):
            named = given.union(*map(literals, call.args))
            yield from (f"{call.lineno}: no verb has {field}" for field in sorted(named - any_field))


def systems_of(path):
    """The game that a file belongs to, or all of them for common code."""
    return [name for name in system_names() if name in path.parts] or system_names()


@cache
def parsed(path):
    return ast.parse((ROOT / path).read_text(encoding="utf-8"))


def test_no_text_holds_a_flag_or_a_backtick():
    found = [f"{path}:{fault}" for path in SOURCES for fault in jargon(parsed(path))]
    assert not found, "\n".join(found)


def test_every_suggestion_names_a_real_verb_and_real_fields():
    found = [f"{path}:{fault}" for path in SOURCES for fault in unknown_names(parsed(path), systems_of(path))]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    "source",
    ['Refusal("Add --pool.")', 'Line(f"Try `{verb}` first.")', 'ADVICE = "`undo` takes it back."'],
)
def test_jargon_is_found_wherever_it_is_written(source):
    assert list(jargon(ast.parse(source)))


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ('suggest("fly")', "has no verb fly"),
        ('suggest("wait", minutes=3)', "has no minutes"),
        ('suggest("cripple")', "faserip has no verb cripple"),
        ("retry(colour=3)", "no verb has colour"),
        ('FieldName("paid-by")', "no verb has paid-by"),
    ],
)
def test_a_misspelt_verb_or_field_is_found(source, fault):
    assert fault in "\n".join(unknown_names(ast.parse(source), system_names()))
