"""Sentences whose parts say what they are, so that no medium has to guess from their letters.

A sentence is a `str`, and reads as a terminal and JSON spell it. `say` joins plain text and spans into one that
remembers its parts, which `spans_of` gives back. Plain text is never drawn as anything else, whatever it looks like.
An f-string or any string method gives plain text. Sentences are equal when their text is, so key no drawing on one.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Self


class Span(str):
    """Text that some medium draws in a way of its own. Alone, it is a sentence too."""

    __slots__ = ()  # A long table makes many, and a dict for each would be most of its memory.

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)  # A copy or a pickle is plain text.


class FieldName(Span):
    """A field of the command at hand, which is a flag in a terminal and a label in a form."""


class SettingName(Span):
    """A key of the table of rules."""


class SheetPath(Span):
    """The keys of a value on a sheet, joined by dots."""


class AccountName(Span):
    """One of a character's accounts, in any letter case."""


class Location(Span):
    """A campaign's file, which for an upload is a path that means nothing to the reader."""


class Date(Span):
    """A date, such as 1986-05-01."""


class Result(Span):
    """How a roll came out, such as its color, in any letter case."""


class Choices(Span):
    """What can be done next, for a reader who has no buttons to see it on."""


class UsersOwn(Span):
    """Someone's own words, in a field that the rules had worded."""


class Shorthand(Span):
    """What reads better as `words` away from a terminal. Where those are empty, it is left out.

    Words that take work are given as a function, which a terminal never calls.
    """

    _words: str | Callable[[], str]

    def __new__(cls, text: str, words: str | Callable[[], str]) -> Self:
        span = str.__new__(cls, text)
        span._words = words
        return span

    @property
    def words(self) -> str:
        return self._words if isinstance(self._words, str) else self._words()


class EntryLink(Span):
    """An entry's number."""

    __slots__ = ("number",)
    number: int

    def __new__(cls, number: int) -> Self:
        span = str.__new__(cls, f"#{number}")
        span.number = number
        return span


class CastLink(Span):
    """Words that lead to the dossier of the one with this id."""

    who: str

    def __new__(cls, text: str, who: str) -> Self:
        span = str.__new__(cls, text)
        span.who = who
        return span


class Figure(Span):
    """A number, or with `of` a share of a whole, such as 40/60."""

    number: int
    of: int | None

    def __new__(cls, number: int, of: int | None = None) -> Self:
        span = str.__new__(cls, f"{number:,}" if of is None else f"{number}/{of}")
        span.number, span.of = number, of
        return span


class Remark(Span):
    """What the ledger adds about an entry. `kind` is secret, struck or corrected."""

    kind: str
    words: str

    def __new__(cls, kind: str, *rest: str) -> Self:
        words = say(kind, *rest)
        span = str.__new__(cls, f"[{words}]")
        span.kind, span.words = kind, words
        return span


class Assignment(Span):
    """A setting with its value. `spelled` is the value as it is typed."""

    key: str
    value: object

    def __new__(cls, key: str, value: object, spelled: str) -> Self:
        span = str.__new__(cls, f"{key}={spelled}")
        span.key, span.value = key, value
        return span


class Edition(Span):
    """A game and the preset of its rules."""

    system: str
    preset: str

    def __new__(cls, system: str, preset: str) -> Self:
        span = str.__new__(cls, f"{system}, {preset} rules")
        span.system, span.preset = system, preset
        return span


class _Sentence(Span):
    __slots__ = ("parts",)
    parts: tuple[str, ...]


ARROW = Shorthand(" -> ", " → ")
_ONLY_PLAIN = frozenset([str])


def say(*parts: str) -> str:
    """Plain text, spans and other sentences as one: `say("Struck ", EntryLink(4))`."""
    text = "".join(parts)
    if _ONLY_PLAIN.issuperset(map(type, parts)):
        return text
    sentence = _Sentence(text)
    sentence.parts = parts
    return sentence


def joined(separator: str, parts: Iterable[str]) -> str:
    """`separator.join(parts)`, with their spans kept."""
    return say(*[piece for part in parts for piece in (separator, part)][1:])


def spans_of(sentence: str) -> list[str]:
    """Its spans and the plain text between them, in order."""
    if isinstance(sentence, _Sentence):
        return [span for part in sentence.parts for span in spans_of(part)]
    return [sentence] if sentence else []


def lines_of(sentence: str) -> Iterator[str]:
    """`sentence.split("\\n")`, with the spans kept."""
    line: list[str] = []
    for span in spans_of(sentence):
        first, *others = span.split("\n") if "\n" in span else [span]
        line.append(first)
        for other in others:
            yield say(*line)
            line = [other]
    yield say(*line)


def cited(key: str) -> str:
    """The setting that a sentence rests on, in brackets, for those who type it."""
    return Shorthand(f" ({key})", "")


def term(key: str) -> str:
    """A name from the rules that is typed with hyphens, such as major-crime, and reads better without."""
    return Shorthand(key, key.replace("-", " ")) if "-" in key else key
