"""Writes docs/commands.md from the verbs' own help: `python -m tests.generators.reference > docs/commands.md`."""

from collections.abc import Iterator, Sequence

import click

from cli.tools import TOOLS
from cli.verbs.catalog import Catalog, sections
from cli.verbs.parsing import click_command
from cli.verbs.verb import REPORT_OPTIONS, WRITE_OPTIONS, Verb
from ledger.grammar import Param
from ledger.system import load_system, system_names

SHARED = (*WRITE_OPTIONS, *REPORT_OPTIONS)
INTRODUCTION = """\
# Command reference

Generated from `--help`. The same lines work in the shell, in `play`, in scripts and on the web page.

`karmaledger [-f FILE|URL] VERB`. Without `-f`, the campaign is `KARMALEDGER_CAMPAIGN`, or else the only `*.karma`
file in the folder. The exit status is 0 when done, 1 when refused or unreadable, and 2 for a malformed line.
After 1 or 2, nothing was stored.

Names match in any letter case, and a unique beginning is enough. `WHO` is a name, names joined by commas, or
`party`: every player character who is not retired, dead or absent. A `POINT` is an entry number, `session:N`, a
date, or a mark's name, and means the last entry of it.
"""


def reference() -> str:
    by_system = {
        name: {verb.name: verb for verb in Catalog(load_system(name), TOOLS).verbs()}
        for name in system_names()
    }
    first, *others = by_system.values()
    common = [verb for verb in first.values() if all(verbs.get(verb.name) is verb for verbs in others)]
    parts = [
        INTRODUCTION,
        "Every verb that writes takes:\n",
        *_options(WRITE_OPTIONS),
        "Every report takes:\n",
    ]
    parts += _options(REPORT_OPTIONS)
    parts += _chapter("Verbs of every system", common)
    for name, verbs in by_system.items():
        parts += _chapter(
            f"Verbs of `--system {name}`", [verb for verb in verbs.values() if verb not in common]
        )
    return "\n".join(parts)


def _chapter(title: str, verbs: Sequence[Verb]) -> Iterator[str]:
    yield f"## {title}\n"
    for members in sections(verbs).values():
        for verb in members:
            command = click_command(verb)
            arguments = command.collect_usage_pieces(click.Context(command))[1:]
            yield f"### `{' '.join([verb.name, *arguments])}`\n\n{verb.doc}\n\n    karmaledger {verb.example}\n"
            yield from _options([param for param in verb.params if param not in SHARED])


def _options(params: Sequence[Param]) -> Iterator[str]:
    for param in (shown := [param for param in params if param.help]):
        spelling = " ".join(
            filter(None, (param.short and f"{param.short},", param.option, param.placeholder))
        )
        yield f"- `{spelling}`: {param.help}{' Required.' * param.required}{' Repeatable.' * param.many}"
    if shown:
        yield ""


if __name__ == "__main__":
    print(reference(), end="")
