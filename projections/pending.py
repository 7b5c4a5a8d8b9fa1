"""Whatever waits to be settled, on its one road to replies, the prompt, the page, Discord and the briefing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypedDict

from ledger.advice import Advice, advise, suggest
from ledger.entry import Entry
from ledger.event import left_waiting
from ledger.log.history import History
from projections.document import Block, Lazy, Line, Report, advice_line
from projections.lens import Pending, Urgency, lens_of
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
    finders = {**lens_of(view).pending, _requests: Urgency.OPEN}
    for urgency in urgencies:
        for find, its in finders.items():
            if its is urgency:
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
    if any(event.drafting or event.kind == "session_ended" for event in entry.events):
        yield from latest_drafts(view)
    yield from lens_of(view).hints(view, entry)


def to_ask(view: View, entry: Entry) -> list[str]:
    """Those whom an entry leaves with a question: whom it holds up, or who can go on now that nobody is held."""
    if held := left_waiting(entry.events):
        return held
    if not any(event.holds() for event in entry.events) or any(waiting(view, Urgency.HOLDS)):
        return []
    return [pending.who for pending in waiting(view, Urgency.URGENT) if pending.question]


def for_its_audience(view: View, entry: Entry) -> dict[str, object]:
    """The fields that make a suggestion as secret as an entry is."""
    secret, heroes = view.known.audience(entry)
    listeners = tuple(view.state.named(who) for who in view.player_characters() if who in heroes)
    return {"whisper": listeners} if listeners else {"secret": True} if secret else {}


def _requests(view: View) -> Iterator[Pending]:
    if view.state.answered if view.players else view.state.requests:
        from projections.verdicts import to_decide, to_read

        yield from to_read(view) if view.players else to_decide(view)


def latest_drafts(view: View, most: int = MOST_DRAFTS_SHOWN) -> Iterator[Advice]:
    """A few, however many wait, and then the way to the others."""
    latest = list(islice(waiting(view, Urgency.DRAFT), most + 1))
    yield from (pending.advice for pending in latest[:most])
    if len(latest) > most or view.state.shelved:
        yield _to_the_rest(view)


def _to_the_rest(view: View) -> Advice:
    everything = {"every": True} if view.state.shelved else {}
    return advise("More is still to award", suggest("pending", **everything).labelled("See it all"))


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
    for pending in found:
        yield advice_line(pending.advice) if pending.offered else Line(pending.advice.text)
    if view.state.shelved:
        yield advice_line(_to_the_rest(view))
    elif not found:
        yield Line("Nothing is waiting.")
    if (dismiss := lens_of(view).dismiss_all) and (view.state.shelved or len(view.state.drafts) > 1):
        yield advice_line(advise("To award none of the drafts", dismiss), "dim")
