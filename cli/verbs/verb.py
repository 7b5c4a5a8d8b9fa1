"""The one declaration of a verb, which every front end reads."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from inspect import cleandoc
from typing import Any, get_args

from ledger.command import Command, params
from ledger.common.remarks import Remarks
from ledger.errors import Malformed, Refusal
from ledger.grammar import Param, opt, ungrouped
from projections.document import Report

# What was given for each parameter, by its name: text, several texts, or True for a switch.
Values = dict[str, Any]

JSON = opt("Print one JSON object on one line.", name="json")
PLAYERS = opt("Leave out secrets and NPCs' sheets.", name="players")
AS_OF = opt("As it was at an entry, session:N, a date or a mark.", "POINT", name="as_of", refers="point")
DICE = opt("Faces from real dice, in the order asked for. 00 is 100.", "47,3", name="dice", short="-d")
DRY_RUN = opt("Show the price and the odds. Store nothing, roll nothing.", name="dry_run")
WRITE_OPTIONS = (DICE, *params(Remarks), DRY_RUN, JSON)
REPORT_OPTIONS = (AS_OF, PLAYERS, JSON)


class Verb:
    """A verb's name, help and parameters."""

    def __init__(
        self, name: str, doc: str | None, section: str, example: str, params: Sequence[Param]
    ) -> None:
        self.name = name
        self.doc = cleandoc(doc or "")
        self.section = section
        self.example = example
        self.params = params

    @property
    def summary(self) -> str:
        return self.doc.splitlines()[0]

    def given(self, values: Values) -> "Verb":
        """The verb that serves these values."""
        return self


class WriteVerb(Verb):
    """A command, with the options of everything that writes."""

    def __init__(self, command: type[Command]) -> None:
        fields = command.model_fields
        own = tuple(
            replace(it, free_text=_is_free_text(it, fields[it.name].annotation)) for it in params(command)
        )
        super().__init__(command.verb, command.__doc__, command.section, command.example, own + WRITE_OPTIONS)
        self.command = command


def _is_free_text(param: Param, annotation: object) -> bool:
    """A command declares it by the field's type: text, or a list of names, and not one of a few choices."""
    return param.positional and not (param.many or param.choices) and _holds_text(annotation)


def _holds_text(annotation: object) -> bool:
    return annotation is str or any(map(_holds_text, get_args(annotation)))


class ReportVerb(Verb):
    """`read` takes a `View`, then the values of the verb's own parameters as keywords."""

    def __init__(
        self, name: str, section: str, example: str, params: Sequence[Param], read: Callable[..., Report]
    ) -> None:
        super().__init__(name, read.__doc__, section, example, (*params, *REPORT_OPTIONS))
        self.read = read


class Tool(Verb):
    """A verb that uses this computer's files, terminal or network, so that only the user's own shell runs it.

    `run` takes the shell, then the values as keywords. It returns None if it has printed for itself.
    """

    # Whether a script, which is all or nothing, may hold it, and whether the prompt may run it.
    in_script = False
    at_prompt = True
    # The report to which this adds options. A line without any of those is the report's.
    extends: ReportVerb | None = None

    def __init__(
        self,
        name: str,
        section: str,
        example: str,
        params: Sequence[Param],
        run: Callable[..., Report | None],
    ) -> None:
        super().__init__(name, run.__doc__, section, example, params)
        self.run = run

    def given(self, values: Values) -> Verb:
        if self.extends and values.keys() <= {param.name for param in self.extends.params}:
            return self.extends
        return self

    def use(self, values: Values) -> str:
        """What makes this line a tool's, such as `replay --step`."""
        shared = self.extends.params if self.extends else self.params
        added = [param.option for param in self.params if param.name in values and param not in shared]
        return " ".join([self.name, *added[:1]])


write_verb: Callable[[type[Command]], WriteVerb] = cache(WriteVerb)


def report(
    name: str, section: str, example: str, *params: Param
) -> Callable[[Callable[..., Report]], ReportVerb]:
    """Declares `function(view, **values)` as a report. Its docstring is the help."""
    return lambda function: ReportVerb(name, section, example, params, function)


def tool(
    name: str, section: str, example: str, *params: Param, in_script: bool = False, at_prompt: bool = True
) -> Callable[[Callable[..., Report | None]], Tool]:
    """Declares `function(shell, **values)` as a tool. Its docstring is the help."""

    def declare(function: Callable[..., Report | None]) -> Tool:
        declared = Tool(name, section, example, (*params, JSON), function)
        declared.in_script, declared.at_prompt = in_script, at_prompt
        return declared

    return declare


def extending(
    base: ReportVerb, example: str, *params: Param, in_script: bool = False
) -> Callable[[Callable[..., Report | None]], Tool]:
    """Declares a tool that adds options to a report."""
    own = [param for param in base.params if param not in REPORT_OPTIONS]

    def declare(function: Callable[..., Report | None]) -> Tool:
        declared = Tool(base.name, base.section, example, (*own, *params, *REPORT_OPTIONS), function)
        declared.in_script, declared.extends = in_script, base
        return declared

    return declare


def needed(name: str, metavar: str = "", **details: Any) -> Param:
    """An argument that must be given. One that names something in the campaign is free text."""
    details.setdefault("free_text", details.get("refers", "file") != "file" and not details.get("many"))
    return Param(name, metavar or name.upper(), positional=True, required=True, **details)


def optional(name: str, metavar: str = "", **details: Any) -> Param:
    return replace(needed(name, metavar, **details), required=False)


def parse_int(text: str | None, label: str, least: int = 1, most: int = 10**12) -> int | None:
    """A report's number."""
    if text is None:
        return None
    text = ungrouped(text)
    if not re.fullmatch(r"#?[-+]?\d{1,30}", text.strip()):
        raise Malformed(f'{label} must be a whole number, not "{text[:40]}".')
    if not least <= (number := int(text.strip().removeprefix("#"))) <= most:
        raise Refusal(f"{label} must be from {least:,} to {most:,}, not {number}.")
    return number
