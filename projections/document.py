"""A report's shape, without its medium. Any text in it may have spans, and whoever draws it escapes it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, ParamSpec, TypedDict

from typing_extensions import TypeVar

from ledger.advice import Advice, Suggestion
from ledger.event import Event
from ledger.spans import Figure, spans_of

P = ParamSpec("P")
T = TypeVar("T", covariant=True)
Data = TypeVar("Data", bound=Mapping[str, Any], default=Mapping[str, Any], covariant=True)


class Cell(NamedTuple):
    """`tone` is good, bad, warn, dim, strong, or a result's color. `path` is the number's key on the sheet."""

    text: str
    tone: str = ""
    path: str = ""

    @property
    def figure(self) -> Figure | None:
        """The first in its text."""
        for span in spans_of(self.text):
            if isinstance(span, Figure):
                return span
        return None

    @property
    def is_nothing(self) -> bool:
        """Whether it is empty, or a bare zero."""
        text = self.text
        return not text or (isinstance(text, Figure) and not text.number and text.of is None)


class Heading(NamedTuple):
    """`brief` is what is left to say on a page that already shows whom it is about."""

    text: str
    brief: str = ""


class Line(NamedTuple):
    """A paragraph. `entry` is the entry that it begins to tell; the lines after it are `indented`.

    With `suggestions` it is advice, which each front end ends in its own way: with commands, or with buttons.
    `event` is the one that it tells, if any.
    """

    text: str
    tone: str = ""
    entry: int | None = None
    indented: bool = False
    suggestions: tuple[Suggestion, ...] = ()
    event: Event | None = None


class Facts(NamedTuple):
    """Labelled values."""

    pairs: Sequence[tuple[str, str | Cell]]


class Table(NamedTuple):
    """`numeric` lists the columns that are aligned right. `title` is for a medium that sets each table apart."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]
    numeric: Sequence[int] = ()
    title: str = ""


class Verbatim(NamedTuple):
    """Lines that must not be wrapped, such as a seal, a chart or Markdown."""

    text: str


Block = Heading | Line | Facts | Table | Verbatim


class Lazy(Generic[T]):
    """What `make(*args)` yields, made afresh each time that it is read and never kept.

    A generator would be empty the second time, and a list would cost time and memory even if nobody read it.
    """

    def __init__(self, make: Callable[P, Iterable[T]], /, *args: P.args, **kwargs: P.kwargs) -> None:
        self._make = partial(make, *args, **kwargs)

    def __iter__(self) -> Iterator[T]:
        return iter(self._make())


class Report(NamedTuple, Generic[Data]):
    """`data` is the report as JSON, and `blocks` as people read it. Both may be read any number of times.

    Where the JSON has a list, `data` may have a `Lazy`. A `failure` says what the report found wrong, so that
    the command fails after showing it, and `advice` says what to do about that.
    """

    data: Data
    blocks: Sequence[Block] | Lazy[Block] = ()
    failure: str = ""
    advice: tuple[Advice, ...] = ()


class SpanJson(TypedDict):
    """The part of a campaign that a report covers, if not all of it."""

    title: str
    sessions: list[int]


def advice_line(advice: Advice, tone: str = "", indented: bool = False) -> Line:
    return Line(advice.text, tone, None, indented, advice.suggestions)


def section(heading: str, blocks: Iterable[Block]) -> list[Block]:
    """The blocks under a heading, or nothing if there are none."""
    found = list(blocks)
    return [Heading(heading), *found] if found else []


def without_suggestions(blocks: Iterable[Block]) -> Iterator[Block]:
    """For a medium that can offer no commands, such as a file or a pasted message."""
    return (block for block in blocks if not (isinstance(block, Line) and block.suggestions))


def cell(value: str | Cell) -> Cell:
    return value if isinstance(value, Cell) else Cell(value)


def figure(number: int, path: str = "", tone: str = "") -> Cell:
    """A number, with its thousands separated."""
    return Cell(Figure(number), tone, path)
