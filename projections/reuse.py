"""Making something from a view again only if what it read has changed.

It is made from a view that notes each question put to it, with the answer. It holds for any later view that gives the
same answers. So nothing declares what it depends on, and a player's answers have been through the redaction.
"""

import datetime
import pickle
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, reduce
from hashlib import blake2b
from inspect import isclass
from typing import Any, TypeVar, cast

from msgspec import Struct, structs

from ledger.log.entries import Log
from ledger.log.history import History
from ledger.model.archive import LazyTable, archivable_fields, loaded
from ledger.model.state import CHARACTER, State
from projections.redaction.lazy import lazy_record, lazy_state
from projections.redaction.tables import SCALARS, RedactedTable, redacted
from projections.view import View

T = TypeVar("T")
# Whether it is put to the onlookers' view in place of the reader's own, a function of a view, and further arguments.
Question = tuple[Any, ...]
# For one open campaign.
MOST_KEPT = 512


class _Answers(dict[Question, object]):
    """Those of one view, each worked out when it is first wanted."""

    def __init__(self, view: View) -> None:
        self.views = (view, view.for_players())

    def __missing__(self, question: Question) -> object:
        public, ask, *arguments = question
        subject = Reuse(self.views[public], self) if ask is Reuse.step else self.views[public]
        answer = self[question] = ask(subject, *arguments)
        return answer


@dataclass
class _Notes:
    answers: dict[Question, object] = field(default_factory=dict)
    # By the question about a whole row, those about the fields that were read. Only these have to stay the same.
    details: dict[Question, dict[Question, object]] = field(default_factory=dict)
    # Whatever leads to the log, or tells how long it is, cannot be noted. What is made from that is not kept.
    is_complete: bool = True

    def hold(self, now: _Answers) -> bool:
        for asked, answer in self.answers.items():
            if now[asked] != answer:
                details = self.details.get(asked)
                if not details or any(now[detail] != before for detail, before in details.items()):
                    return False
        if self.details:
            self.answers |= {row: now[row] for row in self.details}  # So that the next check is short.
        return True

    def add(self, other: "_Notes") -> None:
        self.answers |= other.answers
        for row, details in other.details.items():
            self.details.setdefault(row, {}).update(details)
        self.is_complete &= other.is_complete


class Reuse:
    """For one view, which must stay as it is. What is made is kept with the open campaign, under its reader."""

    def __init__(self, view: View, answers: _Answers | None = None) -> None:
        # What is made as a step of something else is read on behalf of that too.
        self._outer = view if isinstance(view, _Watched) and not view.public else None
        answers = self._outer.answers if self._outer else answers
        self._answers: _Answers = _Answers(view) if answers is None else answers

    def step(self, make: Callable[..., T], *arguments: Hashable) -> T:
        """As `made`, for a function of a view and these. What it is a step of holds while its result is equal."""
        if self._outer:
            return cast(T, self._outer.ask(Reuse.step, make, *arguments))
        return self.made((make, *arguments), lambda view: make(view, *arguments))

    def made(self, key: Hashable, make: Callable[[View], T]) -> T:
        """`key` must hold whatever `make` goes by besides its view. The result is shared, so it must not be changed."""
        answers, view = self._answers, self._answers.views[0]
        shelf, key = view.history.log.derived, (view.players, view.hero, key)
        value, notes = shelf.pop(key, (None, None))
        if not (notes and notes.hold(answers)):
            notes = _Notes()
            value = make(_Watched(answers, notes))
        if notes.is_complete:
            shelf[key] = value, notes
            if len(shelf) > MOST_KEPT:
                del shelf[next(iter(shelf))]
        if self._outer:
            self._outer.notes.add(notes)
        return cast(T, value)


class _Watched(View):
    def __init__(self, answers: _Answers, notes: _Notes, public: bool = False) -> None:
        self.answers, self.notes, self.public = answers, notes, public
        self._view = answers.views[public]
        self.players, self.hero, self.system = self._view.players, self._view.hero, self._view.system
        self.state = lazy_state(self.system.state_type, self._field)

    def __getattr__(self, name: str) -> Any:
        """Such as `history` and `number`."""
        self.notes.is_complete = False
        return getattr(self._view, name)

    def ask(self, *question: object) -> Any:
        question = (self.public, *question)
        answer = self.notes.answers[question] = self.answers[question]
        return answer

    def for_players(self) -> View:
        return _Watched(self.answers, self.notes, public=True)

    def with_state(self, state: State) -> History:
        self.ask(_date)  # A command is told what day it is.
        return History(cast(Log, _WatchedLog(self)), self._view.number, state)

    def listed(self, sort: str = CHARACTER) -> list[str]:
        return list(self.ask(View.listed, sort))

    def in_play(self) -> list[str]:
        return list(self.ask(View.in_play))

    def sees(self, who: str) -> bool:
        return bool(self.ask(View.sees, who))

    def conceals(self, number: int) -> bool:
        return bool(self.ask(View.conceals, number))

    def _field(self, name: str) -> object:
        value = getattr(self._view.state, name)
        if isinstance(value, RedactedTable):
            return redacted(_Rows(self, name, value), bool, stand_in=value.stand_in)
        if name in archivable_fields(self.system.state_type):
            return redacted(_Rows(self, name, value), bool)
        self.ask(_whole, name)
        return value


class _WatchedLog:
    def __init__(self, view: _Watched) -> None:
        self._view = view
        self.system = view.system

    def __getattr__(self, name: str) -> Any:
        return getattr(self._view.history.log, name)


class _Rows(LazyTable[Any]):
    """A table of the state, of which only the rows that are read count."""

    def __init__(self, view: _Watched, name: str, rows: Mapping[str, Any]) -> None:
        self._view = view
        self._name = name
        self._rows = rows

    def __contains__(self, key: object) -> bool:
        return bool(self._view.ask(_has_row, self._name, key))

    def __getitem__(self, key: str) -> Any:
        self._view.ask(_row, self._name, key)
        row = self._rows[key]
        return self._traced(row, key) if isinstance(row, Struct) else row

    def _traced(self, value: Struct, key: str, *path: str) -> Any:
        """A wound changes one number of a sheet, which most of what reads the sheet never looks at."""
        view, kind = self._view, type(value)
        details = view.notes.details.setdefault((view.public, _row, self._name, key), {})

        def note(ask: Callable[..., object], *path: str) -> None:
            asked = (view.public, ask, self._name, key, path)
            details[asked] = view.answers[asked]

        def read(name: str) -> object:
            if name in _parts_of(kind):
                return self._traced(getattr(value, name), key, *path, name)
            note(_detail, *path, name)
            return getattr(value, name)

        note(_kind, *path)
        return lazy_record(kind, read)

    def __iter__(self) -> Iterator[str]:
        yield from self._view.ask(_keys, self._name)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __setitem__(self, key: str, value: object) -> None:
        raise TypeError("A view's state is only read.")

    def __delitem__(self, key: str) -> None:
        raise TypeError("A view's state is only read.")

    def loaded(self) -> Mapping[str, Any]:
        return {key: self[key] for key in self._view.ask(_loaded_keys, self._name)}


def _date(view: View) -> datetime.date:
    return datetime.date.today()


def _whole(view: View, name: str) -> bytes:
    return _digest(getattr(view.state, name))


def _row(view: View, table: str, key: str) -> bytes:
    return _digest(getattr(view.state, table).get(key))


def _detail(view: View, table: str, key: str, path: tuple[str, ...]) -> object:
    value = _within(view, table, key, path)
    return (type(value), value) if type(value) in SCALARS else _digest(value)


def _kind(view: View, table: str, key: str, path: tuple[str, ...]) -> type:
    return type(_within(view, table, key, path))


def _within(view: View, table: str, key: str, path: tuple[str, ...]) -> object:
    return reduce(lambda record, name: getattr(record, name, None), path, getattr(view.state, table).get(key))


@cache
def _parts_of(kind: type[Struct]) -> frozenset[str]:
    """The records that one always has. Rules change these in place, but may hand any other to msgspec's `replace`."""
    return frozenset(
        part.name for part in structs.fields(kind) if isclass(part.type) and issubclass(part.type, Struct)
    )


def _has_row(view: View, table: str, key: object) -> bool:
    return key in getattr(view.state, table)


def _keys(view: View, table: str) -> list[str]:
    return list(getattr(view.state, table))


def _loaded_keys(view: View, table: str) -> list[str]:
    return list(loaded(getattr(view.state, table)))


def _digest(value: object) -> bytes:
    return blake2b(pickle.dumps(value), digest_size=16).digest()
