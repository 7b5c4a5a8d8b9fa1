"""A verb as a form with plain labels, made from its declaration."""

from typing import Any, NamedTuple

from msgspec.structs import replace
from pydantic.fields import FieldInfo

from cli.verbs.controls import Controls
from cli.verbs.parts import Parts
from cli.verbs.verb import WriteVerb
from ledger.command import within
from ledger.grammar import Param, Wording

# Options of every write that a form has no use for.
_NOT_ASKED = ("json", "dry_run", "key")


class FormField(NamedTuple):
    param: Param
    label: str
    hint: str
    usual: bool
    # Whether it takes only digits, as from a keypad.
    number: bool
    parts: Parts | None = None


def fields_of(verb: WriteVerb, controls: Controls[Any]) -> list[FormField]:
    """What people may fill in, arguments first. A parameter without help is for imports and journals."""
    own = {"dice": Wording("Real dice", controls.faces), **verb.command.remarks_wording}
    asked = [
        replace(param, wording=own[param.name]) if param.name in own else param
        for param in verb.params
        if (param.positional or param.help) and param.name not in _NOT_ASKED
    ]
    asked.sort(key=lambda param: (not param.positional, not param.wording.first))
    return [_field(verb, param, controls) for param in asked]


def hint_of(param: Param, apart: str = "One a line") -> str:
    """`apart` says how to give many values."""
    hint = param.help if param.wording.hint is None else param.wording.hint
    if not param.many:
        return hint
    ending = f", as in: {param.wording.example}" if param.wording.example else "."
    return f"{hint} {apart}{ending}".lstrip()


def _field(verb: WriteVerb, param: Param, controls: Controls[Any]) -> FormField:
    return FormField(
        param,
        param.wording.label or param.name.replace("_", " ").capitalize(),
        hint_of(param),
        param.wording.usual or param.positional or param.required,
        param.name in verb.fields and _takes_only_digits(verb.fields[param.name]),
        controls.parts.get(param.wording.parts),
    )


def _takes_only_digits(field: FieldInfo) -> bool:
    """A keypad has no minus. The limits of an optional number lie inside its annotation."""
    parts = within(field.annotation)
    limits = (limit for part in (field, *parts) if isinstance(part, FieldInfo) for limit in part.metadata)
    types = {part for part in parts if part in (int, str, bool)}
    return types == {int} and all(getattr(limit, "ge", 0) >= 0 for limit in limits)
