"""A campaign that imported its logs before they brought sessions gains those sessions, with a newer rule."""

from collections.abc import Mapping
from typing import Any

from ledger.advice import advise, retry
from ledger.campaign import Campaign, Receipt
from ledger.command import Command
from ledger.common.founding import SetRules
from ledger.common.recounting import RecountSessions
from ledger.common.refiling import refiled
from ledger.errors import Refusal
from ledger.importers.sessions import ANSWERS, APART, RULE, Series, Sighting
from ledger.log.history import History
from ledger.model.accounts import LOGGED


def adopts(history: History, command: SetRules) -> bool:
    rules = history.state.rules
    return not rules[RULE] and history.system.settings.changes(command.settings, rules).get(RULE) is True


def adopt(campaign: Campaign, command: SetRules, dry_run: bool, remarks: Mapping[str, Any]) -> Receipt:
    """Add the sessions and then set the rules, as one batch. Its receipt is that of the rules."""
    with campaign.staged(dry_run) as draft:
        first = draft.history().number + 1
        shared: dict[str, Any] = {"batch": first} | {name: remarks[name] for name in remarks.keys() & {"by"}}
        for part in (_numbered, _dated):
            series = Series(history := draft.history(), part(_sightings(history)))
            for step in _commands(series, command.sessions):
                draft.execute(step, **shared)
        if draft.history().number >= first:
            draft.execute(RecountSessions(), **shared)
        else:
            shared = {}
        if not dry_run:
            return draft.execute(command, **(shared | dict(remarks)))
    return campaign.execute(command, dry_run=True, **remarks)


def _commands(series: Series, answer: str | None) -> list[Command]:
    if (question := series.question()) and not answer:
        ways = (advise(label, retry(sessions=way).labelled(label)) for way, label in ANSWERS.items())
        raise Refusal(question, *ways)
    return list(series.commands(bool(question) and answer == APART, spare_logs=bool(series.stated)))


def _sightings(history: History) -> list[Sighting]:
    rows = (refiled(entry, history.state) for entry in history.entries(tag=LOGGED))
    found = (
        Sighting(row.command.get("for_session"), row.command.get("date", ""), who)
        for row in rows
        for who in row.names
        if who in history.state.careers
    )
    return [row for row in dict.fromkeys(found) if row.session is not None or row.day]


def _numbered(rows: list[Sighting]) -> list[Sighting]:
    """Those of the heroes whose logs have numbers, which come first."""
    numbering = {row.who for row in rows if row.session is not None}
    return [row for row in rows if row.who in numbering]


def _dated(rows: list[Sighting]) -> list[Sighting]:
    numbered = set(_numbered(rows))
    return [row for row in rows if row not in numbered]
