"""What is named as "module:name" is hidden from mypy and import-linter, so their checks are made here."""

import ast
import re
import tomllib
from importlib import import_module
from inspect import getattr_static, isfunction, signature
from types import UnionType
from typing import Annotated, Any, ClassVar, TypeVar, Union, get_args, get_origin, get_type_hints

import pytest

import ledger
from cli.verbs.verb import Query, Viewing
from ledger.later import Later, load
from ledger.system import system_names
from projections import Report, View
from tests.table import ROOT

PACKAGES = ("cli", "projections", "ledger")
NAME = re.compile(rf"({'|'.join(PACKAGES)})(\.\w+)+:\w+")
NAMED = [
    (".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"), node.value)
    for package in PACKAGES
    for path in sorted((ROOT / package).rglob("*.py"))
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and NAME.fullmatch(node.value)
]
DECLARED = [
    (owner, member)
    for module in dict(NAMED)
    for owner in vars(import_module(module)).values()
    if isinstance(owner, type) and owner.__module__ == module
    for member, value in vars(owner).items()
    if isinstance(value, Later)
]
CONTRACTS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]


def classes(hint) -> tuple[type, ...]:
    """The classes that a type allows, without their parameters."""
    if get_origin(hint) in (Union, UnionType):
        return tuple(allowed for part in get_args(hint) for allowed in classes(part))
    if get_origin(hint) in (Annotated, ClassVar):
        return classes(get_args(hint)[0])
    return (object,) if hint is Any else (get_origin(hint) or hint,)


def fits(given, wanted) -> bool:
    """A type variable stands for the game's own state."""
    return isinstance(given, TypeVar) or all(issubclass(each, classes(wanted)) for each in classes(given))


def check_call(function, returns, *args, **kwargs) -> None:
    hints = get_type_hints(function)
    for name, given in signature(function).bind(*args, **kwargs).arguments.items():
        assert fits(given, hints[name]), name
    assert fits(hints["return"], returns)


def layer_of(module: str, contract) -> tuple[int, str] | None:
    prefix = "".join(f"{container}." for container in contract.get("containers", ()))
    for depth, layer in enumerate(contract["layers"]):
        for part in re.findall(r"\w+", layer):
            if f"{module}.".startswith(f"{prefix}{part}."):
                return depth, part
    return None


@pytest.mark.parametrize(("module", "name"), NAMED)
def test_a_name_exists_and_leads_down_the_layers_and_into_no_other_game(module, name):
    load(name)
    target = name.partition(":")[0]
    assert set(target.split(".")[1:2]) & set(system_names()) <= set(module.split(".")[1:2])
    # A roll calls back the rule that made it, which lies above it within the game.
    calls_back = name in getattr(import_module(module), "CONSEQUENCES", {}).values()
    for contract in CONTRACTS:
        if contract["type"] == "layers" and not (calls_back and "containers" in contract):
            here, there = layer_of(module, contract), layer_of(target, contract)
            assert not (here and there) or here == there or here[0] < there[0], contract["name"]


@pytest.mark.parametrize(("owner", "member"), DECLARED)
def test_a_member_fits_the_hook_that_it_overrides_or_the_fields_of_its_query(owner, member):
    loaded, base = getattr(owner, member), owner.__base__
    if issubclass(owner, Query):
        assert member == "projection"
        own = owner.model_fields.keys() - Viewing.model_fields.keys()
        check_call(loaded, Report, View, **{name: owner.model_fields[name].annotation for name in own})
    elif isfunction(hook := getattr_static(base, member)):
        hints = get_type_hints(hook)
        check_call(loaded, hints.pop("return"), *hints.values())
    else:
        assert fits(type(loaded), get_type_hints(base)[member])


def test_the_declarations_of_every_layer_are_found():
    assert {owner.__module__.partition(".")[0] for owner, _ in DECLARED} == set(PACKAGES)


def test_a_package_has_no_attribute_that_it_does_not_export():
    assert ledger.Init.verb == "init"
    assert not hasattr(ledger, "Unknown")
