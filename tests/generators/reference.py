"""Writes docs/commands.md from the verbs' own help: `python -m tests.generators.reference > docs/commands.md`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import click

from cli.tools import TOOLS
from cli.verbs.catalog import Catalog, sections
from cli.verbs.parsing import click_command
from cli.verbs.verb import REPORT_OPTIONS, WRITE_OPTIONS, Verb
from ledger.grammar import Param
from ledger.system import load_system, system_names

# An option that so many verbs take is explained at its chapter's head. A verb that has so many options of an
# earlier verb refers to that one.
MANY = 3
INTRODUCTION = """\
# Command reference

Generated from `--help`. A line is `karmaledger [-f FILE|URL] VERB`, and the examples begin at the verb. An option that
a verb only names is explained at the head of its chapter. [First commands](terminal/first-commands.md) has the exit
statuses.

Names match in any letter case, and a unique beginning is enough. `WHO` is a name, names joined by commas, or `party`:
every player character who is not retired, dead or absent. A [`POINT`](terminal/reports.md#points) is an entry number,
`session:N`, a date or a mark's name.
"""


class Option(NamedTuple):
    flag: str
    line: str


class Article(NamedTuple):
    """All that the reference says of one verb."""

    name: str
    usage: str
    doc: str
    example: str
    options: tuple[Option, ...]


def reference() -> str:
    games = {name: _articles(name) for name in system_names()}
    first, *others = games.values()
    common = [article for article in first if all(article in other for other in others)]
    parts = [INTRODUCTION]
    parts += _list("Every verb that writes takes:", _options(WRITE_OPTIONS))
    parts += _list("Every report takes:", _options(REPORT_OPTIONS))
    parts += ["## Verbs of every system\n", *_chapter(common)]
    told_in: dict[Article, str] = {}
    for game, articles in games.items():
        own = [article for article in articles if article not in common]
        parts.append(f"## Verbs of `--system {game}`\n")
        for earlier in games:
            if same := [article.name for article in own if told_in.get(article) == earlier]:
                parts.append(f"These are the same as in `{earlier}`: {_named(same)}.\n")
        new = [article for article in own if article not in told_in]
        parts += _chapter(new)
        told_in |= dict.fromkeys(new, game)
    return "\n".join(parts)


def _articles(game: str) -> list[Article]:
    verbs = Catalog(load_system(game), TOOLS).verbs()
    return [_article(verb) for members in sections(verbs).values() for verb in members]


def _article(verb: Verb) -> Article:
    command = click_command(verb)
    arguments = command.collect_usage_pieces(click.Context(command))[1:]
    own = [param for param in verb.params if param not in (*WRITE_OPTIONS, *REPORT_OPTIONS)]
    return Article(
        verb.name, " ".join([verb.name, *arguments]), markdown(verb.doc), verb.example, _options(own)
    )


def markdown(doc: str) -> str:
    """A paragraph that help prints as it stands, which click marks with a backspace, becomes a block of code."""
    return re.sub(r"\x08\n(.*?)(?=\n\n|\Z)", r"```text\n\1\n```", doc, flags=re.DOTALL)


def _chapter(articles: Sequence[Article]) -> Iterator[str]:
    shared = _shared(articles)
    yield from _list("Several of these verbs take:", shared)
    listed: dict[str, list[Option]] = {}
    for article in articles:
        own = [option for option in article.options if option not in shared]
        also = []
        for verb, theirs in listed.items():
            if len(same := [option.flag for option in own if option in theirs]) >= MANY:
                also.append(f"Takes these as `{verb}` does: {_named(same)}.")
                own = [option for option in own if option not in theirs]
        if flags := [option.flag for option in article.options if option in shared]:
            also.append(f"Takes {_named(flags)}.")
        listed[article.name] = own
        yield f"### `{article.usage}`\n\n{article.doc}\n\n    {article.example}\n"
        yield from _list("", own)
        if also:
            yield " ".join(also) + "\n"


def _shared(articles: Sequence[Article]) -> list[Option]:
    """Where a flag has several meanings, only the commonest is shared, so that its name alone finds it."""
    by_flag: dict[str, Option] = {}
    for option, count in Counter(option for article in articles for option in article.options).most_common():
        if count >= MANY:
            by_flag.setdefault(option.flag, option)
    return sorted(by_flag.values())


def _options(params: Iterable[Param]) -> tuple[Option, ...]:
    return tuple(Option(param.option, _line(param)) for param in params if param.help)


def _line(param: Param) -> str:
    spelling = " ".join(filter(None, (param.short and f"{param.short},", param.option, param.placeholder)))
    return f"- `{spelling}`: {param.help}{' Required.' * param.required}{' Repeatable.' * param.many}"


def _list(lead: str, options: Sequence[Option]) -> Iterator[str]:
    if options:
        if lead:
            yield f"{lead}\n"
        yield from (option.line for option in options)
        yield ""


def _named(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    print(reference(), end="")
