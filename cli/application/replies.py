"""The whole reply to a write: what it did, whom it reveals, any warnings, and the recap at a session's end."""

from collections.abc import Iterator, Sequence
from itertools import chain
from operator import gt, lt
from typing import Any

from ledger.advice import TO_FILL, Advice, advise, suggest
from ledger.campaign import Receipt
from ledger.common.cast import Introduced
from ledger.common.sessions import EndSession, SessionEdited, SessionStarted
from ledger.entry import Entry
from ledger.log.history import History
from ledger.names import counted, created_in, listed
from projections.document import Block, Lazy, Line, Report, advice_line
from projections.redaction.knowledge import Knowledge
from projections.view import View
from projections.wording.narration import reply

KEEP_THE_SEAL = "Players: keep the seal. With it, anyone can check that nothing before it has changed."


def whole_reply(view: View, receipt: Receipt, spare: Sequence[int], backup_warning: str = "") -> Report:
    """`view` is of the state just after the entry. `spare` are the faces that were given and not needed."""
    told = reply(view, receipt)
    data: dict[str, Any] = dict(told.data)
    added: list[Block] = []

    def warn(advice: Advice) -> None:
        line = advice_line(advice, "warn", indented=True)
        data["warnings"] = [*data.get("warnings", ()), line.text]
        added.append(line)

    for hero in () if view.players else receipt.entry.whisper or (None,):
        if names := _revealed(view, receipt, hero):
            if hero:
                data.setdefault("revealed_to", {})[view.name(hero)] = names
            else:
                data["revealed"] = names
            reveals = "would reveal" if receipt.dry_run else "reveals"
            whom = f"{view.name(hero)}'s player" if hero else "players"
            added.append(Line(f"This {reveals} {listed(names)} to {whom}.", "warn", indented=True))
    if not (view.players or receipt.entry.secret) and receipt.entry.events_of(Introduced):
        from cli.application.secret_words import descriptions_in

        for description in descriptions_in(view, receipt.entry):
            added.append(Line(f"Players can read {description}.", "warn", indented=True))
    for advice in _dates_out_of_order(view, receipt.entry):
        warn(advice)
    first = receipt.entry.batch if receipt.entry.verb == "rules set" else None
    if made := first and sum(session.past and session.first >= first for session in view.sessions):
        news = f"{counted(made, 'past session')} added: the next is {view.state.next_session}"
        added.append(Line(news, "good", indented=True))
    if spare:
        were = "dice were" if len(spare) > 1 else "die was"
        warn(Advice(f"The spare {were} not needed: {listed(map(str, spare[:10]))} dropped."))
    if receipt.entry.verb == EndSession.verb and not receipt.dry_run:
        from projections.story.recap import recap

        evening = recap(view, receipt.entry.session)
        data |= {"seal": evening.data["seal"], "recap": evening.data}
        added += [*evening.blocks, Line(KEEP_THE_SEAL, "dim")]
    if backup_warning:
        warn(Advice(backup_warning))
    return Report(data, Lazy(chain, told.blocks, added))


def _revealed(view: View, receipt: Receipt, hero: str | None) -> list[str]:
    """The secret characters, by their public names, and features that the entry shows a hero's player, or else all."""
    entry, roster = receipt.entry, view.state.roster
    opened = [view.history.entry(entry.command["entry"])] if entry.verb == "reveal" else []
    # Only `reveal` changes which entries are secret, so otherwise the earlier state need not be loaded.
    past = History(view.history.log, entry.number - 1, None if opened else view.state)
    before = Knowledge(past, past, hero)
    named = before.named_in(entry) if entry.audience.includes(hero) else []
    for earlier in opened:
        named += [
            *before.named_in(earlier),
            *(who for who in earlier.names if created_in(who) == earlier.number),
        ]
    after = before if receipt.dry_run else Knowledge(view.history, view.today, hero)
    names = [after.name(who, roster[who].name) for who in before.strangers(dict.fromkeys(named))]
    if entry.audience.includes(hero) and any(event.features() for event in entry.events):
        from projections.redaction.features import disclosed_features

        names += disclosed_features(entry, before)
    return names


def _dates_out_of_order(view: View, entry: Entry) -> Iterator[Advice]:
    for event in entry.events:
        if not (isinstance(event, SessionStarted | SessionEdited) and event.date):
            continue
        # A dry run's entry is not in the log.
        past = view.then(History(view.history.log, entry.number - 1, view.history.state))
        number, runs = event.number, view.state.played
        below = max((min(last, number - 1) for first, last in runs if first < number), default=None)
        above = min((max(first, number + 1) for first, last in runs if last > number), default=None)
        mend = suggest("session edit", number=number, date=TO_FILL).labelled("Change the date")
        for other, side, is_amiss in ((below, "before", lt), (above, "after", gt)):
            if other is not None and (date := past.session(other).date) and is_amiss(event.date, date):
                slip = f"Session {number} is dated {side} session {other}, of {date}"
                yield advise(f"{slip}. If that is a slip, mend it", mend)
