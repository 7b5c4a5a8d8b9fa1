"""No secret character comes out by accident at the table: a reveal is asked."""

import datetime
from itertools import chain

from cli.application.rehearsal import rehearse
from cli.application.requests import Request
from ledger.advice import Question, retry
from ledger.command import Command, referring
from ledger.log.history import History
from ledger.log.working_state import copy_of
from ledger.names import listed
from projections.redaction.knowledge import Knowledge
from projections.story.fights import fighters_in_words
from projections.view import View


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


def _resolved(view: View, command: Command) -> Command:
    return command.resolved(view.history, datetime.date.today().isoformat())
