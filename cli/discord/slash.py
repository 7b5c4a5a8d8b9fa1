"""The slash commands, as data. A player's are made from the declarations of the verbs that a player may use."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from cli.application import Actor
from cli.application.actors import helper_of, subject_of
from cli.application.controls.buttons import fields_for
from cli.discord.messages import LONGEST_CHOICE, shortened
from cli.verbs import forms
from cli.verbs.catalog import Catalog
from cli.verbs.forms import FormField
from cli.verbs.reports.accounts import UNIT
from cli.verbs.verb import REPORT_OPTIONS, ReportVerb, WriteVerb, write_verb
from ledger.command import Command
from ledger.entry import REQUEST
from ledger.grammar import Param
from ledger.model.resolver import ANY
from ledger.model.state import CHARACTER
from ledger.system import System


class Option(NamedTuple):
    """`name` is what Discord shows, and `param.name` the field that it fills."""

    name: str
    description: str
    param: Param
    number: bool = False
    # Whether it is a member of the server.
    member: bool = False


class Slash(NamedTuple):
    """`name` has two words if it is in a group. A `public` answer is seen by the whole channel."""

    name: str
    description: str
    options: tuple[Option, ...] = ()
    # The verb that it stands for, unless it is one of the bot's own.
    verb: str = ""
    public: bool = False
    # On a server with several games, those that it is for, unless it is for all.
    games: tuple[str, ...] = ()

    def labels(self) -> dict[str, str]:
        return {option.param.name: option.name for option in self.options}


def _option(name: str, description: str, **details: Any) -> Option:
    return Option(name, description, Param(name, name.upper(), **details))


_WHOSE = _option("name", "Whose, if not your own hero's.", refers=ANY)
_LAST = Option("last", "How many of the latest to list.", Param("last", "N"), number=True)
_UNIT = Option("of", UNIT.help, UNIT)

CLAIM = Slash(
    "claim",
    "Become the Judge, and play in this channel.",
    (_option("code", "The code from the campaign's page, or that the bot printed.", required=True),),
)
GIVE = Slash(
    "give",
    "For the Judge: give a hero to a member.",
    (
        _option("hero", "The hero.", required=True, refers="hero"),
        Option("member", "Their player. Leave it out to take the hero back.", Param("member"), member=True),
    ),
)
JUDGE = Slash(
    "judge",
    "For the Judge: record or read anything, by typing a line. Try: help",
    (_option("line", "Such as: award party 20 teamwork", required=True, refers="line"),),
)
SHEET = Slash("sheet", "Show your sheet, with a button for each thing that you can do.", (_WHOSE,))
CHOICES = Slash("choices", "Show what is waiting for you to decide.")
HELP = Slash("help", "Explain how to play here.")
REPORT = "report"
REQUEST_GROUP = "Ask the Judge for something. Nothing changes until it is approved."

_SPAN = (
    Option("year", "Look back on this year.", Param("year", "YEAR"), number=True),
    _option("adventure", "Look back on this adventure.", refers="adventure"),
    Option("from", "Begin here, such as session:3 or 2026-03-14.", Param("start", "POINT", refers="point")),
    Option("to", "End here, such as session:9.", Param("end", "POINT", refers="point")),
)
_REPORTS = (
    Slash("statement", "List your gains, losses and payments.", (_WHOSE, _LAST, _UNIT), "statement"),
    Slash(
        "why",
        "Trace a number on your sheet to what made it.",
        (
            Option("number", "Which number.", Param("path", "PATH", required=True, refers="path")),
            _WHOSE,
            _LAST,
        ),
        "why",
    ),
    Slash("standings", "Show everyone what the heroes have earned.", _SPAN, "standings", public=True),
    Slash(
        "recap",
        "Tell everyone the evening in brief, or a year, an adventure or some sessions.",
        (Option("session", "Which session, if not the latest.", Param("session", "N"), number=True), *_SPAN),
        "recap",
        public=True,
    ),
)
IN_EVERY_GAME = (CLAIM, GIVE, JUDGE, SHEET, CHOICES, HELP, *_REPORTS)


def slash_commands(system: System[Any], player_dice: bool = False) -> list[Slash]:
    player = Actor.player("anyone", player_dice)
    found = [*IN_EVERY_GAME, _any_report(system)]
    for name, command in system.commands.items():
        if name != REQUEST and (player.may_use(command) or player.may_request(command)):
            found.append(_writing(system, write_verb(command), player))
    return found


def side_by_side(commands: Mapping[str, list[Slash]]) -> list[Slash]:
    """Each game's commands, for one server. Where games differ under one name, each adds its own: /roll-gurps."""
    by_name: dict[str, dict[str, list[Slash]]] = {}
    for game, own in commands.items():
        for command in own:
            by_name.setdefault(command.name.split()[0], {}).setdefault(game, []).append(command)
    found: list[Slash] = []
    for name, by_game in by_name.items():
        first, *others = by_game.values()
        if any(other != first for other in others):
            for game, own in by_game.items():
                found += (
                    it._replace(name=it.name.replace(name, f"{name}-{game}", 1), games=(game,)) for it in own
                )
        elif len(by_game) < len(commands):
            found += (command._replace(games=(*by_game,)) for command in first)
        else:
            found += first
    return found


def hero_field(command: type[Command]) -> str:
    """The argument that a player's own hero fills. A note has none."""
    first = helper_of(command) or subject_of(command)
    return first.name if first.refers in ("who", CHARACTER) else ""


def hint_of(field: FormField) -> str:
    """An option has one line, so a list is typed with commas."""
    return forms.hint_of(field.param, "With commas between")


def _any_report(system: System[Any]) -> Slash:
    """The other reports that need nothing but a name."""
    reports = [verb for verb in Catalog(system).verbs() if isinstance(verb, ReportVerb)]
    taken = {"show", *(slash.verb for slash in _REPORTS)}
    names = tuple(
        verb.name
        for verb in reports
        if verb.name not in taken
        and all(it.name == "name" or not it.required for it in verb.params if it not in REPORT_OPTIONS)
    )
    which = _option("which", "Which report.", required=True, choices=names)
    about = _option("name", "Whom it is about, where that matters.", refers=ANY)
    return Slash(
        REPORT, "Show another report, such as the log, the threads or your requests.", (which, about)
    )


def _writing(system: System[Any], verb: WriteVerb, player: Actor) -> Slash:
    name, description = verb.name.replace(" ", "-"), verb.summary
    if player.may_request(verb.command):
        name, description = f"{REQUEST} {name}", f"Ask the Judge: {description}"
    fields = fields_for(player, system, verb.name)
    options = tuple(_from_field(field) for field in fields if field.param.name != hero_field(verb.command))
    return Slash(name, shortened(description, LONGEST_CHOICE), options, verb.name)


def _from_field(field: FormField) -> Option:
    words = "".join(it if it.isalnum() else " " for it in field.label.lower().replace("'", "")).split()
    description = shortened(hint_of(field) or f"{field.label}.", LONGEST_CHOICE)
    return Option("-".join(words)[:32], description, field.param, field.number and not field.param.many)
