"""The verbs of a campaign, and finding the one that a line spells."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import click

from cli.verbs.lines import split
from cli.verbs.parsing import HelpWanted, parse
from cli.verbs.verb import Query, Tool, Values, Verb, WriteVerb, report_verb, tool_verb, write_verb
from ledger.errors import Malformed, Refusal
from ledger.grammar import COMMAND
from ledger.names import listed, nearest
from ledger.registry import Registry
from ledger.system import System

# The verbs that use this computer's files, terminal or network. Each loads only when it is wanted.
Tools = Mapping[str, type[Tool]]

FIRST_SECTIONS = ("Campaign", "Characters", "Rolls")
LAST_SECTIONS = ("Reports", "History", "Corrections", "Files")
INTRODUCTION = """\
Usage: karmaledger [-f FILE|URL] VERB [ARGUMENTS]

  The book of record for a tabletop campaign. New here? `karmaledger open`
  shows it in your browser, and `karmaledger demo` tours it in this terminal.
  `karmaledger VERB --help` explains a verb and gives an example.

Options:
  -f, --file FILE|URL  The campaign. Without it: KARMALEDGER_CAMPAIGN, then the
                       only *.karma file in this folder.
  --version            Show the release.
"""


class Call(NamedTuple):
    """A line that has been read. `json` is whether it asks for its answer as JSON."""

    verb: Verb
    values: Values
    json: bool = False


class Catalog:
    """A tool takes the place of a command or report of the same name."""

    def __init__(self, system: System[Any], tools: Tools | None = None) -> None:
        self.system = system
        self._tools = tools or {}
        self._reports = _reports_of(system.name)

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.system.commands, *sorted({*self._reports, *self._tools, "help"})]))

    def verbs(self) -> list[Verb]:
        return [verb for name in self.names() if (verb := self.get(name))]

    def get(self, name: str) -> Verb | None:
        if name in self._tools:
            return tool_verb(self._tools[name])
        if name in self.system.commands:
            return write_verb(self.system.commands[name])
        if name in self._reports:
            return report_verb(self._reports[name])
        if name == "help":
            from cli.verbs.help import HELP

            return HELP
        return None

    def find(self, words: Sequence[str]) -> tuple[Verb, Sequence[str]]:
        """The verb that the first words spell, and the words after it."""
        for length in (2, 1):
            if len(words) >= length and (verb := self.get(" ".join(words[:length]).lower())):
                return verb, words[length:]
        first, names = words[0].lower(), self.names()
        family = [name for name in names if name.startswith(f"{first} ")]
        if not family:
            hint = nearest(first, {name.split()[0] for name in names})
            raise UnknownVerb(
                f'There is no verb "{words[0]}".{hint}', "`help` lists the verbs of this campaign."
            )
        if "--help" in words:
            raise HelpWanted(_listing([verb for verb in self.verbs() if verb.name in family]))
        hint = nearest(" ".join(words[:2]), family) if len(words) > 1 else ""
        raise UnknownVerb(
            f"`{first}` is followed by {listed([name.split()[1] for name in family], 'or')}.{hint}"
        )

    def parse(self, words: Sequence[str], casual: bool = False) -> Call:
        """Raises `HelpWanted` for `help` and `--help`."""
        verb, rest = self.find(words)
        values = parse(verb, rest, casual)
        if verb.name == "help":
            if "words" not in values:
                raise HelpWanted(self.overview())
            return self.parse([*values["words"], "--help"])
        as_json = values.pop("json", False)
        return Call(verb.given(values), self.with_commands(verb, values, casual), as_json)

    def with_commands(self, verb: Verb, values: Values, casual: bool = False) -> Values:
        """The values, with a command in place of each line that stands for one, as in `request`."""
        read = dict(values)
        for param in verb.params:
            if param.refers == COMMAND and param.name in values:
                read |= self.requested(param.name, values[param.name], casual)
        return read

    def requested(self, field: str, line: str, casual: bool) -> Values:
        """The line's note, if it has one, becomes the request's."""
        if not (words := split(line, casual)):
            raise Malformed("The request is empty.", field=field)
        verb, rest = self.find(words)
        if not (isinstance(verb, WriteVerb) and verb.command.requested_as):
            from ledger.story.requests import cannot_be_requested

            raise cannot_be_requested(verb.name)
        values = parse(verb, rest, casual)
        note = {"note": values.pop("note")} if "note" in values else {}
        for param in verb.params:
            if param.name in values and param.name not in verb.command.model_fields:
                raise Refusal(f"A request cannot hold {param.option}.", "Leave it out.")
        return {field: verb.command.of(values), **note}

    def overview(self) -> str:
        return f"{INTRODUCTION}\n{_listing(self.verbs())}"


@cache
def _reports_of(system: str) -> Registry[Query]:
    return Registry("reports", "cli", f"cli.{system}")


class UnknownVerb(Malformed):
    """The line does not begin with a verb of this campaign."""


def sections(verbs: Sequence[Verb]) -> dict[str, list[Verb]]:
    # A system defines these after the common verbs, and a newcomer needs them first.
    verbs = sorted(verbs, key=lambda verb: verb.name not in ("character add", "character edit"))
    own = [verb.section for verb in verbs if verb.section not in LAST_SECTIONS]
    titles = dict.fromkeys((*FIRST_SECTIONS, *own, *LAST_SECTIONS))
    found = {title: [verb for verb in verbs if verb.section == title] for title in titles}
    return {title: members for title, members in found.items() if members}


def _listing(verbs: Sequence[Verb]) -> str:
    formatter = click.HelpFormatter()
    for title, members in sections(verbs).items():
        with formatter.section(title):
            formatter.write_dl([(verb.name.ljust(16), verb.summary) for verb in members])
    return formatter.getvalue().rstrip()
