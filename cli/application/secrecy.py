"""No secret comes out by accident at the table: a reveal is asked."""

import datetime

from cli.application.rehearsal import rehearse
from cli.application.requests import Request
from cli.application.secret_words import describes_unwarned, descriptions_in, real_names_in
from ledger.advice import Question, Suggestion, retry
from ledger.command import Command, referring
from ledger.entry import Entry
from ledger.errors import Malformed, Refusal
from ledger.log.history import History
from ledger.log.working_state import copy_of
from ledger.model.dice import TableDice
from ledger.names import listed
from ledger.story.requests import RequestApproved
from projections.redaction.features import disclosed_features
from projections.redaction.knowledge import Knowledge
from projections.turns import fighters_in_words
from projections.view import View


def reveal_question(view: View, request: Request, by_naming: bool, in_words: bool) -> Question | None:
    """Asked of the Judge, if the entry would show players a secret. It raises the command's refusal.

    It looks for secrets among the things that the command names, in its free text, or both.
    """
    command = request.command
    by_naming = by_naming and _names_a_secret(view, command)
    if not (by_naming or in_words):
        return None
    reveal = retry(secret=False)
    if by_naming and "reveal" in type(command).model_fields:
        # Without it, a group's name would leave its members as "someone".
        reveal = retry(secret=False, reveal=True)
    trial = view.then(History(view.history.log, view.number, copy_of(view.state)))
    entry = _played_through(trial, request.changed(reveal))
    named = view.known.named_in(entry)
    strangers, features, heroes = [], [], []
    for hero in entry.whisper if entry.secret else (None,):
        known = Knowledge(view.history, view.today, hero)
        unmet, unseen = (known.strangers(named), disclosed_features(entry, known)) if by_naming else ([], [])
        if in_words:
            unseen += real_names_in(trial, entry, hero)
            unseen += descriptions_in(trial, entry) if describes_unwarned(request) and not hero else ()
        strangers += unmet
        features += unseen
        heroes += [view.name(hero)] if hero and (unmet or unseen) else []
    if not (strangers or features):
        return None
    whom = [fighters_in_words(view, list(dict.fromkeys(strangers)))] if strangers else []
    news = listed(dict.fromkeys((*whom, *features)))
    cause = f"{news} will be news to {listed(heroes)}" if heroes else f"The players do not know of {news} yet"
    them = "them" if strangers or len(set(features)) > 1 else "it"
    return Question(
        f"{cause}. Reveal {them}?",
        (reveal.labelled(f"Reveal {them}"), _keeping(view, entry).labelled("Keep this secret")),
        yes_or_no=True,
    )


def kept_to_player(view: View, request: Request) -> Request:
    """A player's request, as a whisper if it uses something on their sheet that they know of and the table does not."""
    hero, history = view.hero, view.history
    if not hero or "whisper" in request.remarks or not view.known.has_secret_features(hero):
        return request
    # A repeat is judged as its first sending was.
    if first := history.keyed(request.remarks.get("key")):
        history = History(history.log, first.number - 1)
    try:
        entry = _played_through(view.then(history), request)
    except (Refusal, Malformed):
        return request  # It is refused again when it is decided.
    to_all, to_them = (disclosed_features(entry, Knowledge(history, view.today, who)) for who in (None, hero))
    if entry.secret or set(to_all) <= set(to_them):
        return request
    return request._replace(remarks={**request.remarks, "whisper": (hero,)})


def _names_a_secret(view: View, command: Command) -> bool:
    if getattr(command, "reveal", False) or not referring(type(command)):
        return False
    return any(_has_secrets(view.known, who) for who in _resolved(view, command).mentions())


def _has_secrets(known: Knowledge, who: str) -> bool:
    return known.has_secret_features(who) if known.sees(who) else not known.knows(who)


def _played_through(view: View, request: Request) -> Entry:
    """A roll names what it uses only once its dice have fallen, so any that are missing are made up."""
    dice = TableDice(request.dice, lambda wanted: (wanted.sides + 1) // 2, lenient=True)
    return rehearse(view, request, dice).entry


def _keeping(view: View, entry: Entry) -> Suggestion:
    """Whoever asked for something is told that it is approved."""
    if approvals := entry.events_of(RequestApproved):
        return retry(secret=False, everyone=None, whisper=(view.state.named(approvals[0].who),))
    return retry(secret=True, whisper=None)


def _resolved(view: View, command: Command) -> Command:
    return command.resolved(view.history, datetime.date.today().isoformat())
