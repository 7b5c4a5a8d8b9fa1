"""From the words after a verb to its values, and its help, both by click."""

import re
from collections.abc import Sequence
from functools import cache

import click

from cli.verbs.verb import Values, Verb
from ledger.command import within
from ledger.errors import Malformed, Refusal
from ledger.grammar import Param
from ledger.names import listed, nearest

# A negative number, or prose that begins with a dash, is not an option.
_NOT_AN_OPTION = re.compile(r"-\d|-+[^=\s]*\s")
# Put before such a word to get it past click. No valid text holds a lone surrogate.
_SHIELD = "\ud800"


class HelpWanted(Exception):
    """The line asks for help, and the message is that help."""


class _Command(click.Command):
    """click looks for duplicate parameters at every use, which is a thirtieth of a script's time. Once will do."""

    _checked: list[click.Parameter] | None = None

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        self._checked = self._checked or super().get_params(ctx)
        return self._checked


def parse(verb: Verb, words: Sequence[str], casual: bool = False) -> Values:
    """The values given, by parameter name. Checking them is left to the command or the report.

    On a `casual` line, free text that comes last needs no quotes.
    """
    shielded = [_SHIELD + word if _NOT_AN_OPTION.match(word) else word for word in words]
    has_options = any(word.startswith("-") for word in shielded)
    command = click_command(verb, has_options)
    try:
        context = command.make_context(f"karmaledger {verb.name}", list(shielded))
    except click.MissingParameter as error:
        missing = next(param for param in verb.params if error.param and param.name == error.param.name)
        raise malformed(verb, f"{verb.name} needs {missing.spelling}.") from None
    except click.UsageError as error:
        raise malformed(verb, error.format_message()) from None
    parsed, spare = context.params, context.args
    if spare and not (casual and _gather_prose(verb, parsed, spare, shielded)):
        extra = spare[0].removeprefix(_SHIELD)
        raise malformed(verb, f'"{extra}" is one word too many. Put quotes around text that has spaces.')
    values: Values = {}
    for param in verb.params:
        value = parsed.get(param.name)
        if isinstance(value, str):
            values[param.name] = _word(verb, param, value)
        elif isinstance(value, tuple) and value:
            values[param.name] = tuple(_word(verb, param, word) for word in value)
        elif value is True:
            values[param.name] = True
    return values


def malformed(verb: Verb, fault: str) -> Malformed:
    return Malformed(fault, f"For example: {verb.example}", f"`{verb.name} --help` says more.")


@cache
def click_command(verb: Verb, with_options: bool = True) -> click.Command:
    """A line that has no options is parsed without them, since click would work through each one."""
    params = [param for param in verb.params if with_options or param.positional or param.required]
    asks_help = click.Option(
        ["--help"], is_flag=True, is_eager=True, expose_value=False, callback=_help, help="Show this."
    )
    return _Command(
        verb.name,
        params=[*map(_click_parameter, params), *[asks_help] * with_options],
        help=verb.doc,
        epilog=f"\b\nExample:\n  karmaledger {verb.example}",
        add_help_option=False,
        context_settings={"allow_extra_args": True},
    )


def _help(context: click.Context, option: click.Parameter, given: bool) -> None:
    if given:
        raise HelpWanted(context.get_help())


def _click_parameter(param: Param) -> click.Parameter:
    metavar = param.placeholder or None
    if param.positional:
        shown = f"{metavar}..." if param.many else f"{metavar}"
        return click.Argument(
            [param.name],
            metavar=shown if param.required else f"[{shown}]",
            nargs=-1 if param.many else 1,
            required=param.required,
        )
    return click.Option(
        [*filter(None, [param.short]), param.option, param.name],
        metavar=metavar,
        help=f"{param.help} Repeatable." if param.many else param.help,
        hidden=not param.help,
        multiple=param.many,
        is_flag=param.switch or None,
        required=param.required,
    )


def _gather_prose(verb: Verb, parsed: Values, spare: list[str], words: list[str]) -> bool:
    """Only words that stand together are joined, so the tail of an option's value is never taken."""
    last = next((param for param in reversed(verb.params) if param.positional), None)
    if not last or not _is_free_text(verb, last):
        return False
    prose = [parsed[last.name], *spare]
    parsed[last.name] = " ".join(word.removeprefix(_SHIELD) for word in prose)
    return any(words[start : start + len(prose)] == prose for start in range(len(words)))


def _is_free_text(verb: Verb, param: Param) -> bool:
    """A verb declares it by the field's type: text, or a list of names, and not a file or one of a few choices."""
    is_one_word = param.many or param.choices or param.refers == "file"
    return not is_one_word and str in within(verb.fields[param.name].annotation)


def _word(verb: Verb, param: Param, word: str) -> str:
    word = word.removeprefix(_SHIELD)
    # A file's name need not be valid text.
    if not word.isascii() and re.search("[\ud800-\udfff]", word) and param.refers != "file":
        raise Refusal(f"{param.spelling} is not valid text. Set the terminal to UTF-8 and type it again.")
    if not param.choices:
        return word
    for choice in param.choices:
        if word.lower() in (choice.lower(), choice.removesuffix("s")):
            return choice
    choices = listed(param.choices, "or")
    raise malformed(verb, f'{param.spelling} must be {choices}, not "{word}".{nearest(word, param.choices)}')
