"""The verbs of a campaign, and finding one from the first words of a line."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from cli.terminal.writing import verb_for
from cli.verbs.verb import HelpWanted, Verb
from ledger.errors import Malformed
from ledger.names import listed, nearest
from ledger.system import System

FIRST_SECTIONS = ("Campaign", "Characters", "Rolls")
LAST_SECTIONS = ("Reports", "History", "Corrections", "Files")
INTRODUCTION = """\
Usage: karmaledger [-f FILE|URL] VERB [ARGUMENTS]

  The book of record for a tabletop campaign. New here? Try `karmaledger demo`.
  `karmaledger VERB --help` explains a verb and gives an example.

Options:
  -f, --file FILE|URL  The campaign. Without it: KARMALEDGER_CAMPAIGN, then the
                       only *.karma file in this folder.
  --version            Show the release.
"""


@cache
def _modules() -> dict[str, str]:
    """The common verbs' modules. `import` is a keyword, so its module is `import_`."""
    modules = {
        path.stem.rstrip("_"): f"cli.{folder.replace('/', '.')}.{path.stem}"
        for folder in ("verbs/reports", "tools")
        for path in (Path(__file__).parents[1] / folder).glob("[a-z]*.py")
    }
    return dict(sorted(modules.items()))


@cache
def _own_reports(system: str) -> dict[str, Verb]:
    return {verb.name: verb for verb in import_module(f"cli.{system}.verbs").VERBS}


def _named(system: System[Any], name: str) -> Verb | None:
    if name in _modules():
        verb: Verb = import_module(_modules()[name]).VERB
        return verb
    if name in system.commands:
        return verb_for(system.commands[name])
    return _own_reports(system.name).get(name)


def verb_names(system: System[Any]) -> list[str]:
    return list(dict.fromkeys([*system.commands, *_own_reports(system.name), *_modules()]))


def all_verbs(system: System[Any]) -> list[Verb]:
    return [verb for name in verb_names(system) if (verb := _named(system, name))]


def find_verb(system: System[Any], words: Sequence[str]) -> tuple[Verb, Sequence[str]]:
    """The verb, and the words after it."""
    for length in (2, 1):
        if len(words) >= length and (verb := _named(system, " ".join(words[:length]).lower())):
            return verb, words[length:]
    first, names = words[0].lower(), verb_names(system)
    family = [name for name in names if name.startswith(f"{first} ")]
    if not family:
        hint = nearest(first, {name.split()[0] for name in names})
        raise Malformed(f'There is no verb "{words[0]}".{hint}\n`help` lists the verbs of this campaign.')
    if "--help" in words:
        raise HelpWanted(_listing([verb for verb in all_verbs(system) if verb.name in family]))
    hint = nearest(" ".join(words[:2]), family) if len(words) > 1 else ""
    raise Malformed(f"`{first}` is followed by {listed([name.split()[1] for name in family], 'or')}.{hint}")


def sections(verbs: Sequence[Verb]) -> dict[str, list[Verb]]:
    # A system defines these after the common verbs, and a newcomer needs them first.
    verbs = sorted(verbs, key=lambda verb: verb.name not in ("character add", "character edit"))
    own = [verb.section for verb in verbs if verb.section not in LAST_SECTIONS]
    found = {
        title: [it for it in verbs if it.section == title]
        for title in (*FIRST_SECTIONS, *own, *LAST_SECTIONS)
    }
    return {title: members for title, members in found.items() if members}


def overview(system: System[Any]) -> str:
    return f"{INTRODUCTION}\n{_listing(all_verbs(system))}"


def _listing(verbs: Sequence[Verb]) -> str:
    formatter = click.HelpFormatter()
    for title, members in sections(verbs).items():
        with formatter.section(title):
            formatter.write_dl([(verb.name.ljust(16), verb.summary) for verb in members])
    return formatter.getvalue().rstrip()
