"""No secret comes out by accident at the table: a step keeps the audience of what it follows, and a reveal is asked."""

import datetime
from itertools import chain

from cli.application.rehearsal import rehearse
from cli.application.requests import Request, values_of
from ledger.advice import Question, Suggestion, retry
from ledger.command import Command, params, referring
from ledger.entry import Entry
from ledger.errors import LedgerError
from ledger.log.history import History
from ledger.log.working_state import copy_of
from ledger.names import ID, key, listed
from projections.pending import AT_THE_TABLE, for_its_audience, waiting
from projections.redaction.knowledge import Knowledge
from projections.story.fights import fighters_in_words
from projections.view import View


def following_in_secret(view: View, request: Request) -> Request:
    """A step that settles something which waits is for the audience of the entry that began it."""
    if _has_an_audience(request):
        return request
    if used := request.remarks.get("key"):
        # A repeat has to come out as it did at first, when the thing still waited.
        for first in view.history.entries(tag=f"key:{used}", struck=True):
            view = view.then(History(view.history.log, first.number - 1))
    cause = _cause(view, request.command)
    if cause is None or view.conceals(cause.number):
        return request
    return request._replace(remarks={**request.remarks, **values_of(retry(**for_its_audience(view, cause)))})


def reveal_question(view: View, request: Request) -> Question | None:
    """Asked of the Judge, if the entry would name a secret character to players. It raises the command's refusal."""
    command = request.command
    if "secret" in request.remarks or getattr(command, "reveal", False) or not referring(type(command)):
        return None
    if all(map(view.known.knows, _resolved(view, command).mentions())):
        return None
    # Without `reveal`, a group's name would leave its members as "someone".
    reveal = retry(reveal=True) if "reveal" in type(command).model_fields else retry(secret=False)
    trial = view.then(History(view.history.log, view.number, copy_of(view.state)))
    entry = rehearse(trial, request.changed(reveal)).entry
    named = view.known.named_in(entry)
    readers = entry.whisper if entry.secret else (None,)
    unknown = {hero: Knowledge(view.history, view.today, hero).strangers(named) for hero in readers}
    if not (strangers := list(dict.fromkeys(chain(*unknown.values())))):
        return None
    heroes = [view.name(hero) for hero in unknown if hero and unknown[hero]]
    whom = fighters_in_words(view, strangers)
    cause = f"{whom} will be news to {listed(heroes)}" if heroes else f"The players do not know of {whom} yet"
    return Question(
        f"{cause}. Reveal them?",
        (reveal.labelled("Reveal them"), retry(secret=True, whisper=None).labelled("Keep this secret")),
        yes_or_no=True,
    )


def _has_an_audience(request: Request) -> bool:
    """Whether the person has said whom it is for. That may be everyone."""
    return "secret" in request.remarks or bool(request.remarks.get("whisper"))


def _resolved(view: View, command: Command) -> Command:
    return command.resolved(view.history, datetime.date.today().isoformat())


def _cause(view: View, command: Command) -> Entry | None:
    """The entry that began whatever the command would settle."""
    for pending in waiting(view, *AT_THE_TABLE):
        if pending.began and any(_follows(view, command, way) for way in pending.advice.suggestions):
            entries = view.history.entries(tag=f"who:{pending.who}", newest_first=True)
            return next((entry for entry in entries if any(map(pending.began, entry.events))), None)
    return None


def _follows(view: View, command: Command, way: Suggestion) -> bool:
    """Whether it has the verb and the arguments of a suggestion, whatever its options."""
    if way.verb != command.verb:
        return False
    try:
        command = _resolved(view, command)
    except LedgerError:
        return False
    offered = values_of(way)
    naming = (param.name for param in params(type(command)) if param.positional and param.refers)
    return all(_agree(getattr(command, name), offered[name]) for name in naming if name in offered)


def _agree(given: str | tuple[str, ...], offered: str | tuple[str, ...]) -> bool:
    """Several agree if they share one. A name may be typed in part, but not an id."""
    ours, theirs = ((held,) if isinstance(held, str) else held for held in (given, offered))
    return any(
        one == other if ID.fullmatch(other) else key(other).startswith(key(one))
        for one in ours
        for other in theirs
    )
