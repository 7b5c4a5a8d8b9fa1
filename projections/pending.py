"""Whatever waits to be settled, on its one road to replies, the prompt, the page, Discord and the briefing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, islice
from typing import Any, NamedTuple, TypedDict

from ledger.advice import Advice, Named, Suggestion, advise, suggest
from ledger.common.sessions import SessionEnded
from ledger.entry import Entry
from ledger.event import left_waiting
from ledger.log.history import History
from ledger.model.story import Draft
from ledger.names import creation_order
from ledger.spans import say
from projections.document import Block, Lazy, Line, Report, advice_line
from projections.lens import Finder, Pending, Urgency, lens_of
from projections.view import View

# Whatever is not a draft needs an answer at the table.
AT_THE_TABLE = tuple(urgency for urgency in Urgency if urgency is not Urgency.DRAFT)
MOST_DRAFTS_SHOWN = 5


class PendingJson(TypedDict):
    """`entries` are what `dismiss`, or `approve` and `decline`, take."""

    name: str
    text: str
    urgency: str
    entries: list[int]


class PendingsJson(TypedDict):
    """`shelved` is whether older drafts may wait than are listed."""

    pending: list[PendingJson]
    shelved: bool


def waiting(view: View, *urgencies: Urgency) -> Iterator[Pending]:
    """What this reader knows to wait, in the order of these urgencies."""
    finders = lens_of(view).pending()
    for urgency in urgencies:
        for find in [_requests] if urgency is Urgency.ASKED else finders:
            if finders.get(find, urgency) is urgency:
                yield from find(view)


def offered(view: View) -> Iterator[Pending]:
    """What can be answered now, the drafts apart."""
    return (pending for pending in waiting(view, *AT_THE_TABLE) if pending.offered)


def reminders(view: View, entry: Entry) -> Iterator[Advice]:
    """What is said after the reply to an entry. A player is not told of what holds up someone else."""
    for pending in waiting(view, Urgency.HOLDS):
        if not view.players or pending.who in entry.names:
            yield pending.advice
    # An import of thousands must not look at every sheet for each of them.
    if entry.batch is None:
        yield from (pending.advice for pending in waiting(view, Urgency.URGENT))
        yield from (owed.advice for owed in waiting(view, Urgency.OWED) if owed.who in entry.names)
    if any(event.drafting or isinstance(event, SessionEnded) for event in entry.events):
        yield from latest_drafts(view)
    yield from lens_of(view).hints(view, entry)


def to_ask(view: View, entry: Entry) -> list[str]:
    """Those whom an entry leaves with a question: whom it holds up, or who can go on now that nobody is held."""
    if held := left_waiting(entry.events):
        return held
    if not any(event.holds() for event in entry.events) or any(waiting(view, Urgency.HOLDS)):
        return []
    return [pending.who for pending in waiting(view, Urgency.URGENT) if pending.question]


def verdicts(request: int) -> tuple[Suggestion, Suggestion]:
    """The Judge's two answers to the request that an entry made."""
    return suggest("approve", entry=request).labelled("Approve"), suggest("decline", entry=request).labelled(
        "Decline"
    )


def _requests(view: View) -> Iterator[Pending]:
    for number, hero in sorted(view.state.requests.items()) if not view.players else ():
        entry = view.entry(number)
        why = f" ({entry.note})" if entry.note else ""
        text = f"{view.name(hero)} asks for {entry.command['words']}{why}"
        yield Pending(hero, Advice(text, verdicts(number)), entries=(number,))


class Proposal(NamedTuple):
    """Drafts that are settled together, such as the victories over thugs who fell one by one."""

    verb: str
    subjects: tuple[str, ...]
    heroes: tuple[str, ...]
    session: int | None
    entries: tuple[int, ...]


def drafted(**wordings: Callable[[View[Any], Proposal], Advice]) -> Finder:
    """Finds a game's drafts. By verb, a wording gives the text and the ways to record one."""
    return partial(_drafts, wordings)


def _drafts(wordings: dict[str, Callable[[View[Any], Proposal], Advice]], view: View) -> Iterator[Pending]:
    """Each way is bound to its drafts, and is secret if they were. Dismiss comes after them."""
    state = view.state
    for proposal in _proposals(view):
        text, ways = wordings[proposal.verb](view, proposal)
        bound: dict[str, object] = {"drafts": proposal.entries}
        if proposal.session not in (None, state.session and state.session.number):
            text, bound["for_session"] = say(text, f", in session {proposal.session}"), proposal.session
        if _is_secret(view, proposal):
            bound["secret"] = True
        ways = tuple(way._replace(fields={**way.fields, **bound}) for way in ways)
        dismiss = suggest("dismiss", entries=proposal.entries, about=as_typed(view, proposal.subjects))
        advice = advise(text, *ways, dismiss.labelled("Dismiss"))
        yield Pending(proposal.subjects[0], advice, entries=proposal.entries)


def _is_secret(view: View, proposal: Proposal) -> bool:
    hidden = any(view.is_secret(view.history.entry(number)) for number in proposal.entries)
    return hidden or not all(map(view.known.knows, proposal.subjects))


def _proposals(view: View) -> Iterator[Proposal]:
    """Newest first, a session at a time, so that showing the latest reads none of the retired of long ago."""
    newest_first = sorted(view.state.drafts, key=lambda draft: -draft.entry)
    for session, drafts in groupby(newest_first, lambda draft: draft.session):
        runs: list[list[Draft]] = []
        for draft in drafts:
            if run := next((run for run in runs if _goes_with(view, draft, run)), None):
                run.append(draft)
            else:
                runs.append([draft])
        for run in runs:
            subjects = sorted((who for draft in run for who in draft.subjects), key=creation_order)
            entries = sorted({draft.entry for draft in run})
            yield Proposal(run[0].verb, tuple(subjects), run[0].heroes, session, tuple(entries))


def _goes_with(view: View, draft: Draft, run: Sequence[Draft]) -> bool:
    """Whether it is the same for other members of one group."""
    first, roster = run[0], view.state.roster
    return (
        (draft.verb, draft.heroes) == (first.verb, first.heroes)
        and roster[draft.subjects[0]].group == roster[first.subjects[0]].group != ""
        and all(set(draft.subjects).isdisjoint(other.subjects) for other in run)
    )


def as_typed(view: View, characters: Sequence[str]) -> Named:
    """Characters for a suggestion. A button sends their ids, and a line has the shortest words that mean them now."""
    resolver, group = view.resolver, view.state.roster[characters[0]].group
    # The name of a retired minion may have been taken again.
    words = ",".join(view.name(who) if resolver.exactly(view.name(who)) == who else who for who in characters)
    if len(characters) > 1 and resolver.groups().get(group) == list(characters):
        words = group
    return Named(",".join(characters), words)


def latest_drafts(view: View) -> Iterator[Advice]:
    """A few, however many wait, and then the way to the others."""
    latest = list(islice(waiting(view, Urgency.DRAFT), MOST_DRAFTS_SHOWN + 1))
    yield from (pending.advice for pending in latest[:MOST_DRAFTS_SHOWN])
    if len(latest) > MOST_DRAFTS_SHOWN or view.state.shelved:
        everything = {"every": True} if view.state.shelved else {}
        yield advise("More is still to award", suggest("pending", **everything).labelled("See it all"))


def pending_report(view: View, every: bool = False) -> Report[PendingsJson]:
    """With `every`, the shelved drafts are read from the log."""
    if every and view.state.shelved:
        from ledger.story.drafts import every_draft

        state = replace(view.state, drafts=every_draft(view.history), shelved=0)
        view = view.then(History(view.history.log, view.number, state))
    found = [(urgency, pending) for urgency in Urgency for pending in waiting(view, urgency)]
    data: PendingsJson = {
        "pending": [
            {
                "name": view.name(pending.who),
                "text": pending.advice.text,
                "urgency": urgency.value,
                "entries": list(pending.entries),
            }
            for urgency, pending in found
        ],
        "shelved": bool(view.state.shelved),
    }
    return Report(data, Lazy(_page, view, [pending for _, pending in found]))


def _page(view: View, found: Sequence[Pending]) -> Iterator[Block]:
    yield from (
        advice_line(pending.advice) if pending.offered else Line(pending.advice.text) for pending in found
    )
    if view.state.shelved:
        yield advice_line(
            advise("Older drafts are kept in the log", suggest("pending", every=True).labelled("See them"))
        )
    elif not found:
        yield Line("Nothing is waiting.")
    if view.state.shelved or len(view.state.drafts) > 1:
        yield advice_line(
            advise("To award none of the drafts", suggest("dismiss", every=True).labelled("Dismiss all")),
            "dim",
        )
