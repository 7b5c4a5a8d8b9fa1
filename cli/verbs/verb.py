"""A verb: its words, its parameters and what it does."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from inspect import cleandoc
from typing import TYPE_CHECKING, Any

import click

from ledger.errors import Malformed, Refusal
from ledger.grammar import Param, opt
from ledger.names import listed, nearest
from projections.document import Report
from projections.view import View

if TYPE_CHECKING:
    from cli.terminal.shell import Shell

Values = dict[str, Any]
Run = Callable[["Shell", Values], Report | None]

JSON = opt("Print one JSON object on one line.", name="json")
PLAYERS = opt("Leave out secrets and NPCs' sheets.", name="players")
AS_OF = opt("As it was at an entry, session:N, a date or a mark.", "POINT", name="as_of", refers="point")

# A negative number, or prose that begins with a dash, is not an option.
_NOT_AN_OPTION = re.compile(r"-\d|-+[^=\s]*\s")
_SHIELD = "\ud800"
_PROSE = ("REASON", "TEXT", "TITLE")


class HelpWanted(Exception):
    def __init__(self, text: str) -> None:
        self.text = text


class Verb:
    """A `local` verb touches files, the terminal or the network, so only a shell of the user's own runs it.

    `run` gets the values that were given, as text, and returns None if it has printed for itself.
    """

    def __init__(
        self,
        name: str,
        doc: str,
        section: str,
        example: str,
        params: Sequence[Param],
        run: Run,
        **traits: bool,
    ) -> None:
        self.name = name
        self.doc = cleandoc(doc)
        self.section = section
        self.example = example
        self.params = params
        self.run = run
        self.local = traits.get("local", False)
        self.writes = traits.get("writes", False)

    @property
    def summary(self) -> str:
        return self.doc.splitlines()[0]

    @cached_property
    def command(self) -> click.Command:
        return click.Command(
            self.name,
            params=[*map(_for_click, self.params), click.Option(["--help"], is_flag=True, help="Show this.")],
            help=self.doc,
            epilog=f"\b\nExample:\n  karmaledger {self.example}",
            add_help_option=False,
        )

    def help(self, width: int | None = None) -> str:
        context = click.Context(self.command, info_name=f"karmaledger {self.name}", terminal_width=width)
        return self.command.get_help(context)

    def parse(self, words: Sequence[str], casual: bool = False) -> Values:
        """The values given, by parameter name. Checking them is left to the command or the report.

        On a `casual` line, prose that comes last needs no quotes.
        """
        shielded = [_SHIELD + word if _NOT_AN_OPTION.match(word) else word for word in words]
        try:
            parsed, spare, _ = self._parser.parse_args(list(shielded))
        except click.UsageError as error:
            raise self.malformed(error.format_message()) from None
        if parsed.get("help") is True:
            raise HelpWanted(self.help())
        if spare and not (casual and self._gather_prose(parsed, spare, shielded)):
            extra = spare[0].removeprefix(_SHIELD)
            raise self.malformed(f'"{extra}" is one word too many. Put quotes around text that has spaces.')
        values: Values = {}
        for param in self.params:
            value = parsed.get(param.name)
            if isinstance(value, str):
                values[param.name] = self._word(param, value)
            elif isinstance(value, list | tuple) and value:
                values[param.name] = tuple(self._word(param, word) for word in value)
            elif value is True:
                values[param.name] = True
            elif param.required:
                raise self.malformed(f"{self.name} needs {param.label}.")
        return values

    def local_use(self, name: str) -> "Verb":
        """One use of it, such as `replay --step`, for a shell to permit or refuse as it would a local verb."""
        return Verb(name, self.doc, self.section, self.example, self.params, self.run, local=True)

    def malformed(self, fault: str) -> Malformed:
        return Malformed(f"{fault}\nFor example: {self.example}\n`{self.name} --help` says more.")

    @cached_property
    def _parser(self) -> Any:
        # Click's parser alone, built once: a whole context for each line would be most of a script's time.
        return self.command.make_parser(click.Context(self.command))

    def _gather_prose(self, parsed: Values, spare: list[str], words: list[str]) -> bool:
        """Only words that stand together are joined, so the tail of an option's value is never taken."""
        last = next((param for param in reversed(self.params) if param.positional), None)
        if not last or last.label not in _PROSE:
            return False
        prose = [parsed[last.name], *spare]
        parsed[last.name] = " ".join(word.removeprefix(_SHIELD) for word in prose)
        return "\0".join(["", *prose, ""]) in "\0".join(["", *words, ""])

    def _word(self, param: Param, word: str) -> str:
        word = word.removeprefix(_SHIELD)
        if not word.isascii() and re.search("[\ud800-\udfff]", word) and not self.local:
            raise Refusal(f"{param.label} is not valid text. Set the terminal to UTF-8 and type it again.")
        if not param.choices:
            return word
        for choice in param.choices:
            if word.lower() in (choice.lower(), choice.removesuffix("s")):
                return choice
        choices = listed(param.choices, "or")
        raise self.malformed(f'{param.label} must be {choices}, not "{word}".{nearest(word, param.choices)}')


def _for_click(param: Param) -> click.Parameter:
    metavar = param.metavar or "|".join(param.choices) or None
    if param.positional:
        shown = f"{metavar}{'...' * param.many}"
        shown = shown if param.required else f"[{shown}]"
        return click.Argument(
            [param.name], metavar=shown, nargs=-1 if param.many else 1, required=param.required
        )
    return click.Option(
        [*filter(None, [param.short]), param.option, param.name],
        metavar=metavar,
        help=param.help + " Repeatable." * param.many,
        hidden=not param.help,
        multiple=param.many,
        is_flag=param.switch or None,
        required=param.required,
    )


def needed(name: str, metavar: str = "", **details: Any) -> Param:
    """An argument that must be given."""
    return Param(name, metavar or name.upper(), positional=True, required=True, **details)


def optional(name: str, metavar: str = "", **details: Any) -> Param:
    return replace(needed(name, metavar, **details), required=False)


def parse_int(text: str | None, label: str, least: int = 1, most: int = 10**12) -> int | None:
    """A report's number."""
    if text is None:
        return None
    if not re.fullmatch(r"#?[-+]?\d{1,30}", text.strip()):
        raise Malformed(f'{label} must be a whole number, not "{text[:40]}".')
    if not least <= (number := int(text.strip().removeprefix("#"))) <= most:
        raise Refusal(f"{label} must be from {least:,} to {most:,}, not {number}.")
    return number


def view_for(shell: "Shell", values: Values) -> View:
    """Takes the options of every report out of `values`."""
    return View.of(shell.campaign, values.pop("as_of", None), values.pop("players", False) or shell.players)


def report(name: str, section: str, example: str, *params: Param) -> Callable[[Callable[..., Report]], Verb]:
    """Makes a verb of `function(view, **values)`, with the options of every report."""

    def declare(function: Callable[..., Report]) -> Verb:
        def run(shell: "Shell", values: Values) -> Report:
            return function(view_for(shell, values), **values)

        return Verb(name, function.__doc__ or "", section, example, (*params, AS_OF, PLAYERS, JSON), run)

    return declare


def action(
    name: str, section: str, example: str, *params: Param
) -> Callable[[Callable[..., Report | None]], Verb]:
    """Makes a local verb of `function(shell, **values)`."""

    def declare(function: Callable[..., Report | None]) -> Verb:
        def run(shell: "Shell", values: Values) -> Report | None:
            return function(shell, **values)

        return Verb(name, function.__doc__ or "", section, example, (*params, JSON), run, local=True)

    return declare
