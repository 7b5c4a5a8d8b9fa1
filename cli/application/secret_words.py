"""Secrets in the words that the Judge writes. Every write at the table is looked through, so this reads little."""

import re
from collections.abc import Iterable, Iterator

from cli.application.requests import Request
from ledger.common.cast import Introduced
from ledger.entry import Entry
from ledger.names import key
from projections.lens import lens_of
from projections.view import View


def may_hold_a_secret(view: View, request: Request) -> bool:
    """Whether it holds a hero's real name, or is a description of someone without stats that needs a question."""
    if describes_unwarned(request):
        return True
    command = request.command
    fields = dict(command)
    names = [*lens_of(view).real_names(view).values(), fields.pop("real_name", None) or ""]
    if command.verb == "approve" and 1 <= fields["entry"] <= view.number:
        asked = view.history.entry(fields["entry"])
        fields["asked"] = (asked.command, asked.note)
    return any(names) and _holds([fields, request.remarks.get("note")], names)


def describes_unwarned(request: Request) -> bool:
    """A form says who can read a description. A line does not, and "one of the Judge's" suggests that nobody can."""
    fields = vars(request.command)
    is_described = isinstance(fields.get("about"), str) and fields["about"]
    return bool(is_described and (not request.tapped or fields.get("npc")))


def descriptions_in(view: View, entry: Entry) -> list[str]:
    """Those of people without stats. `view` is of the state after the entry."""
    described = (event.who for event in entry.events_of(Introduced) if event.text)
    return [f"{view.name(who)}'s description" for who in described if view.state.is_person(who)]


def real_names_in(view: View, entry: Entry, hero: str | None) -> list[str]:
    """The secret ones that a hero's player, or else an onlooker, would read in an entry. `view` is of just after it."""
    reader, lens = View(view.history, True, hero=hero), lens_of(view)
    shown, known = reader.shown(entry), lens.real_names(reader)
    words = [shown.command, shown.note, [event.model_dump() for event in shown.events]]
    return [
        f"{view.name(who)}'s real name"
        for who, name in lens.real_names(view).items()
        if known.get(who) != name and _holds(words, [name]) and not _holds(reader.name(who), [name])
    ]


def _holds(value: object, names: Iterable[str]) -> bool:
    """Only ASCII letters bound a name, since not every script parts its words."""
    spellings = "|".join(re.escape(key(name)) for name in names if name)
    return any(re.search(rf"(?<![a-z0-9])(?:{spellings})(?![a-z0-9])", key(text)) for text in _texts(value))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
