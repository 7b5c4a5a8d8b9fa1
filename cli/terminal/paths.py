"""The words that name files: their backslashes, `~` and patterns, which no shell has dealt with on Windows."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from cli.verbs.catalog import Call
from cli.verbs.lines import Escaped
from cli.verbs.verb import ToolVerb, Verb
from ledger.errors import Malformed, Refusal
from ledger.grammar import Param
from ledger.store import disk, is_url

# No shell needs an escape before these, so the backslash parts two names.
_SEPARATOR = re.compile(r"\\[\w.*?-]|^(--?[\w-]+=?)?[A-Za-z]:\\")
# On Windows, so does any other that is not before a space or a quote.
_WINDOWS_SEPARATOR = re.compile(r"""\\[^\s"']""")
_SPACE_BEFORE_OPTION = re.compile(r"\\\s+--?[a-z]")
# macOS puts the first beside files on a memory stick or share, and Excel the second beside an open workbook.
_HIDDEN = (".", "~$")


def file_params(verb: Verb) -> list[Param]:
    return [it for it in verb.params if it.refers == "file" or "FILE" in it.metavar]


def as_paths(words: Sequence[str]) -> list[str]:
    """The words as they would be read if each named a file."""
    return [word.typed if isinstance(word, Escaped) and _has_separators(word) else word for word in words]


def _has_separators(word: Escaped) -> bool:
    lone = word.typed.replace("\\\\", "//")
    if _SEPARATOR.search(lone):
        return True
    # Someone who doubles backslashes is writing escapes.
    return disk.WINDOWS and "//" not in lone[1:] and bool(_WINDOWS_SEPARATOR.search(lone))


def check_word_ends(verb: Verb, words: Sequence[str]) -> None:
    """In `-o site\\ --players`, the backslash would make the option a part of the folder's name."""
    if _only_reads(verb):
        return
    for word in words:
        if not (isinstance(word, Escaped) and word.joins):
            continue
        if _has_separators(word) or _SPACE_BEFORE_OPTION.search(word.typed):
            raise Malformed(
                f"It is not clear where this ends: {word.typed}",
                "Leave out the backslash before the space, and put quotes around a path that has spaces.",
            )


def with_paths(call: Call, unescaped: Call) -> Call:
    """`call` with its files found. `unescaped` is the same line, read by `as_paths`."""
    values = dict(call.values)
    only_reads = _only_reads(call.verb)
    for param in file_params(call.verb):
        if param.name not in values:
            continue
        given, typed = values[param.name], unescaped.values[param.name]
        if param.many:
            paths = (_path(*readings, only_reads) for readings in zip(given, typed, strict=True))
            values[param.name] = tuple(match for path in paths for match in _matches(path))
        else:
            values[param.name] = _path(given, typed, only_reads)
    return call._replace(values=values)


def _only_reads(verb: Verb) -> bool:
    """A verb that a script may hold writes to no file that it names."""
    return not isinstance(verb, ToolVerb) or verb.tool.in_script


def _path(given: str, typed: str, only_reads: bool) -> str:
    # A script that escapes more than it has to still finds its file.
    if is_url(given) or (only_reads and os.path.lexists(given) and not os.path.lexists(typed)):
        return given
    # Outside Windows too, a backslash that is no escape parts folders, so a script runs wherever it was written.
    path = typed if typed == given else typed.replace("\\", os.sep)
    if path.startswith(("~/", "~" + os.sep)) and not os.path.lexists("~"):
        return os.path.expanduser(path)  # noqa: PTH111 (it never raises)
    return path


def _matches(pattern: str) -> list[str]:
    """Only `*` and `?` are wild: brackets are common in the names of files and folders."""
    if not re.search(r"[*?]", pattern.removeprefix("\\\\?\\")) or os.path.lexists(pattern):
        return [pattern]
    from glob import glob

    found = map(Path, glob(pattern.replace("[", "[[]")))  # noqa: PTH207 (the pattern may be absolute)
    if files := sorted(str(it) for it in found if it.is_file() and not it.name.startswith(_HIDDEN)):
        return files
    raise Refusal(f"No file matches {pattern}.", "Check the path and try again.")
