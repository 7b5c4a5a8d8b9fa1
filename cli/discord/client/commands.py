"""Slash commands as discord.py takes them. It reads a command's options from its callback's signature."""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, Literal

import discord
from discord import app_commands

from cli.discord.slash import REQUEST_GROUP, Option, Slash, side_by_side, slash_commands
from cli.discord.table import DiscordTable
from cli.verbs.verb import Values
from ledger.system import load_system

Run = Callable[[discord.Interaction, Slash, Values], Awaitable[None]]
Suggest = Callable[[discord.Interaction, Option, str], Awaitable[list[str]]]
Node = app_commands.Command[Any, ..., None] | app_commands.Group
# Each with whether players enter real dice.
Games = tuple[tuple[str, bool], ...]


class CommandTree(app_commands.CommandTree):
    """Discord has commands for every server and for one, but none for a channel."""

    def __init__(
        self, client: discord.Client, everywhere: Sequence[Slash], run: Run, suggest: Suggest
    ) -> None:
        super().__init__(client, allowed_contexts=app_commands.AppCommandContext(guild=True))
        self._everywhere = {slash.name for slash in everywhere}
        self._run, self._suggest = run, suggest
        self._built: dict[Games, list[Node]] = {}
        self._games: dict[int, Games] = {}
        # The servers whose commands Discord has yet to be told.
        self.untold: set[int] = set()
        for node in self._nodes(everywhere):
            self.add_command(node)

    def arrange(self, tables: Iterable[DiscordTable]) -> None:
        """Gives each server the commands of the games that are played on it."""
        played: dict[int, dict[str, bool]] = {guild: {} for guild in self._games}
        for table in tables:
            if table.bindings.now.guild:
                dice = played.setdefault(table.bindings.now.guild, {})
                game = table.catalog.system.name
                dice[game] = dice.get(game) or table.player_dice
        for guild, dice in played.items():
            games = tuple(sorted(dice.items()))
            if (nodes := self._nodes_for(games)) != self._nodes_for(self._games.get(guild, ())):
                self.clear_commands(guild=discord.Object(guild))
                for node in nodes:
                    self.add_command(node, guild=discord.Object(guild))
                self.untold.add(guild)
            self._games[guild] = games

    async def tell(self, guild: int) -> None:
        if guild not in self.untold:
            return
        self.untold.remove(guild)
        try:
            await self.sync(guild=discord.Object(guild))
        except (discord.Forbidden, discord.NotFound):
            pass  # The bot has been removed from the server, and tells it again if it is invited back.
        except BaseException:
            self.untold.add(guild)
            raise

    def _nodes_for(self, games: Games) -> list[Node]:
        if games not in self._built:
            commands = side_by_side({game: slash_commands(load_system(game), dice) for game, dice in games})
            self._built[games] = self._nodes([it for it in commands if it.name not in self._everywhere])
        return self._built[games]

    def _nodes(self, commands: Sequence[Slash]) -> list[Node]:
        nodes: list[Node] = []
        groups: dict[str, app_commands.Group] = {}
        for slash in commands:
            group, _, name = slash.name.rpartition(" ")
            if group and group not in groups:
                groups[group] = app_commands.Group(name=group, description=REQUEST_GROUP)
            command = _command(name, slash, self._run, self._suggest)
            (groups[group].add_command if group else nodes.append)(command)
        return [*nodes, *groups.values()]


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
