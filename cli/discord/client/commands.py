"""Slash commands as discord.py takes them. It reads a command's options from its callback's signature."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Literal

import discord
from discord import app_commands

from cli.discord.slash import REQUEST_GROUP, Option, Slash
from cli.verbs.verb import Values
from ledger.entry import REQUEST

Run = Callable[[discord.Interaction, Slash, Values], Awaitable[None]]
Suggest = Callable[[discord.Interaction, Option, str], Awaitable[list[str]]]


def command_tree(
    client: discord.Client, commands: Sequence[Slash], run: Run, suggest: Suggest
) -> app_commands.CommandTree:
    tree = app_commands.CommandTree(client, allowed_contexts=app_commands.AppCommandContext(guild=True))
    requests = app_commands.Group(name=REQUEST, description=REQUEST_GROUP)
    for slash in commands:
        group, _, name = slash.name.rpartition(" ")
        (requests if group else tree).add_command(_command(name, slash, run, suggest))
    if requests.commands:
        tree.add_command(requests)
    return tree


def _command(name: str, slash: Slash, run: Run, suggest: Suggest) -> app_commands.Command[Any, ..., None]:
    options = {f"option_{place}": option for place, option in enumerate(slash.options)}

    async def callback(interaction: discord.Interaction, **given: Any) -> None:
        values = {
            options[name].param.name: _value(options[name], value)
            for name, value in given.items()
            if value is not None and value is not False
        }
        await run(interaction, slash, values)

    first = inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    signature = inspect.Signature([first, *(_parameter(name, option) for name, option in options.items())])
    callback.__signature__ = signature  # type: ignore[attr-defined]
    command: app_commands.Command[Any, ..., None] = app_commands.Command(
        name=name, description=slash.description, callback=callback
    )
    app_commands.describe(**{name: option.description for name, option in options.items()})(command)
    app_commands.rename(**{name: option.name for name, option in options.items()})(command)
    for parameter, option in options.items():
        if option.param.refers and _type(option) is str:
            command.autocomplete(parameter)(_suggesting(option, suggest))
    return command


def _parameter(name: str, option: Option) -> inspect.Parameter:
    default = inspect.Parameter.empty if option.param.required else None
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=_type(option), default=default)


def _type(option: Option) -> Any:
    if option.member:
        return discord.User
    if option.param.choices:
        return Literal[option.param.choices]
    if option.param.switch:
        return bool
    return int if option.number else str


def _value(option: Option, given: Any) -> object:
    if option.member:
        return given.id
    return (given,) if option.param.many else given


def _suggesting(option: Option, suggest: Suggest) -> Any:
    async def autocomplete(interaction: discord.Interaction, text: str) -> list[app_commands.Choice[str]]:
        # Discord puts a choice's name back in the box when it is edited, so the name must be the value.
        return [app_commands.Choice(name=it, value=it) for it in await suggest(interaction, option, text)]

    return autocomplete
