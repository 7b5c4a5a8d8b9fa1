"""A verb's one declaration, which is a `Command`, a `Query` or a `Tool`, and how every front end reads it."""

from collections.abc import Callable, Sequence
from functools import cache
from inspect import cleandoc, get_annotations
from typing import Annotated, Any, ClassVar

from ledger.command import Command, Declaration, params
from ledger.common.remarks import Remarks
from ledger.grammar import Param, Wording, opt
from projections.document import Report
from projections.view import View

# What was given for each parameter, by its name: text, several texts, or True for a switch.
Values = dict[str, Any]


class Viewing(Declaration):
    """The options of every report, which choose its `View`."""

    as_of: Annotated[
        str | None, opt("As it was at an entry, session:N, a date or a mark.", "POINT", refers="point")
    ] = None
    players: Annotated[bool, opt("Leave out secrets and NPCs' sheets.")] = False
    as_player: Annotated[
        str | None,
        opt("As this hero's player sees it, whispers included.", "NAME", refers="character"),
        Wording(among="the party"),
    ] = None


class Query(Viewing):
    """A verb that asks for a report."""

    section = "Reports"
    projection: ClassVar[Callable[..., Report]]

    def read(self, view: View[Any]) -> Report:
        """By default the `projection` is called with the view, and with the query's own fields by name."""
        own = {name: value for name, value in self if name not in Viewing.model_fields}
        return type(self).projection(view, **own)


class Tool(Declaration):
    """A verb that uses this computer's files, terminal or network, so that only the user's own shell runs it.

    One that is also a `Query` adds options to that report, and a line without any of those is the report's.
    """

    # Whether a script, which is all or nothing, may hold it, and whether the prompt may run it.
    in_script: ClassVar[bool] = False
    at_prompt: ClassVar[bool] = True

    def run(self, shell: Any) -> Report | None:
        """Takes the terminal's `Shell`. It returns None if it has printed for itself."""
        raise NotImplementedError


JSON = opt("Print one JSON object on one line.", name="json")
DICE = opt("Faces from real dice, in the order asked for. 00 is 100.", "47,3", name="dice", short="-d")
DRY_RUN = opt("Show the price and the odds. Store nothing, roll nothing.", name="dry_run")
WRITE_OPTIONS = (DICE, *params(Remarks), DRY_RUN, JSON)
REPORT_OPTIONS = (*params(Viewing), JSON)


class Verb:
    """A declaration's name, help and parameters. The `shared` options come after its own."""

    def __init__(self, declared: type[Declaration], shared: Sequence[Param] = ()) -> None:
        self.name = declared.verb
        self.doc = cleandoc(declared.__doc__ or "")
        self.summary = self.doc.partition("\n")[0]
        self.section = declared.section
        self.example = declared.example or declared.verb
        self.fields = declared.model_fields
        self.params = (*(param for param in params(declared) if param not in shared), *shared)

    def given(self, values: Values) -> "Verb":
        """The verb that serves these values."""
        return self


class WriteVerb(Verb):
    def __init__(self, command: type[Command]) -> None:
        super().__init__(command, WRITE_OPTIONS)
        self.command = command


class ReportVerb(Verb):
    def __init__(self, query: type[Query]) -> None:
        super().__init__(query, REPORT_OPTIONS)
        self.query = query


class ToolVerb(Verb):
    def __init__(self, tool: type[Tool]) -> None:
        shared = (*(param for param in (*WRITE_OPTIONS, *REPORT_OPTIONS) if param in params(tool)), JSON)
        super().__init__(tool, shared)
        self.tool = tool
        query = next((base for base in tool.__bases__ if issubclass(base, Query)), None)
        self.report = report_verb(query) if query else None
        # Help lists its report's options, then its own, then those that it inherits, such as the filters of `log`.
        order = [name for base in (query or tool, *tool.__mro__) for name in get_annotations(base)]
        own = sorted(self.params[: -len(shared)], key=lambda param: order.index(param.name))
        self.params = (*own, *shared)

    def given(self, values: Values) -> Verb:
        return self.report if self.report and not self._added(values) else self

    def use(self, values: Values) -> str:
        """What makes this line a tool's, such as `replay --step`."""
        return " ".join([self.name, *self._added(values)[:1]])

    def _added(self, values: Values) -> list[str]:
        shared = (self.report or self).params
        return [param.option for param in self.params if param.name in values and param not in shared]


write_verb: Callable[[type[Command]], WriteVerb] = cache(WriteVerb)
report_verb: Callable[[type[Query]], ReportVerb] = cache(ReportVerb)
tool_verb: Callable[[type[Tool]], ToolVerb] = cache(ToolVerb)
