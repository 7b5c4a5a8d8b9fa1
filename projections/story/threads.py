"""Loose ends and promises. Each is read from its own entries, as the reader may see them."""

from collections.abc import Iterable, Iterator
from typing import TypedDict

from ledger.advice import TO_FILL, Suggestion, suggest
from ledger.common.clock import span
from ledger.entry import events_in
from ledger.names import listed
from ledger.spans import EntryLink, say
from ledger.story.threads import ThreadClosed, ThreadNoted, ThreadOpened
from projections.document import Block, Heading, Lazy, Line, Report
from projections.view import View
from projections.wording.secrets import noting_audience

CLOSED = "Closed"


class ToldJson(TypedDict):
    entry: int
    session: int | None
    text: str


class ThreadJson(TypedDict):
    """`due` is a time on the game clock, known while the thread is open. `outcome` is closed, kept or broken."""

    entry: int
    title: str
    open: bool
    overdue: bool
    due: int | None
    outcome: str
    promise: list[str]
    about: list[str]
    # Where it stands, in words: "promised by Ada, due in 2 days".
    status: str
    entries: list[int]
    notes: list[ToldJson]


class ThreadsJson(TypedDict):
    threads: list[ThreadJson]


def threads(view: View, closed: bool = False) -> Report[ThreadsJson]:
    """The open threads, oldest first, or with `closed` all of them."""
    numbers: Iterable[int] = view.state.threads
    if closed:
        numbers = (entry.number for entry in view.entries(tag=f"kind:{ThreadOpened.kind}"))
    found = read_threads(view, numbers)
    return Report({"threads": found}, Lazy(_page, view, found))


def read_threads(view: View, numbers: Iterable[int]) -> list[ThreadJson]:
    """The threads that these entries opened, less those that are kept from the reader."""
    return [thread for number in numbers if (thread := _read(view, number))]


def _read(view: View, number: int) -> ThreadJson | None:
    entries = list(view.entries(number - 1, tag=f"thread:{number}"))
    opened = next((event for _, event in events_in(entries, ThreadOpened)), None)
    if not opened:
        return None
    live = view.state.threads.get(number)
    due = live.due if live else None
    outcome = next((event.outcome for _, event in events_in(entries, ThreadClosed)), "closed")
    thread: ThreadJson = {
        "entry": number,
        "title": opened.title,
        "open": live is not None,
        "overdue": due is not None and view.state.clock > due,
        "due": due,
        "outcome": "" if live else outcome,
        "promise": [view.name(who) for who in opened.promise],
        "about": [view.name(who) for who in opened.about],
        "status": "",
        "entries": [entry.number for entry in entries],
        "notes": [
            {"entry": entry.number, "session": entry.session, "text": event.text}
            for entry, event in events_in(entries, ThreadNoted)
        ],
    }
    thread["status"] = _status(thread, view.state.clock, view.is_secret(entries[0]))
    return thread


def _status(thread: ThreadJson, clock: int, secret: bool) -> str:
    parts = []
    if thread["promise"]:
        parts.append(f"promised by {listed(thread['promise'])}")
    if thread["about"]:
        parts.append(f"about {listed(thread['about'])}")
    if (due := thread["due"]) == clock:
        parts.append("due now")
    elif due is not None:
        parts.append(f"overdue by {span(clock - due)}" if clock > due else f"due in {span(due - clock)}")
    if thread["outcome"]:
        parts.append(thread["outcome"])
    if secret:
        parts.append("secret")
    return ", ".join(parts)


def closings(thread: ThreadJson) -> tuple[Suggestion, ...]:
    """The ways in which the Judge can close an open thread."""
    title = thread["title"]
    if not thread["promise"]:
        return (suggest("thread close", title=title).labelled("Close"),)
    return (
        suggest("thread close", title=title, kept=True).labelled("Kept"),
        suggest("thread close", title=title, broken=True).labelled("Broken"),
    )


def grouped(found: Iterable[ThreadJson]) -> dict[str, list[ThreadJson]]:
    """By heading, without the headings that have none."""
    groups: dict[str, list[ThreadJson]] = {"Promises": [], "Loose ends": [], CLOSED: []}
    for thread in found:
        groups[CLOSED if not thread["open"] else "Promises" if thread["promise"] else "Loose ends"].append(
            thread
        )
    return {heading: group for heading, group in groups.items() if group}


def thread_lines(view: View, thread: ThreadJson) -> Iterator[Line]:
    text = f"{thread['title']} ({thread['status']})" if thread["status"] else thread["title"]
    yield Line(text, "warn" if thread["overdue"] else "" if thread["open"] else "dim", thread["entry"])
    for note in thread["notes"]:
        text = say(f"{note['text']} (", EntryLink(note["entry"]), ")")
        yield Line(noting_audience(view, note["entry"], text), indented=True)


def _page(view: View, found: list[ThreadJson]) -> Iterator[Block]:
    if not found and not view.players:
        opening = suggest("thread open", title=TO_FILL).labelled("Open a thread")
        yield Line("No thread is open. Write down a loose end or a promise", suggestions=(opening,))
    elif not found:
        yield Line("No thread is open.")
    for heading, group in grouped(found).items():
        yield Heading(heading)
        for thread in group:
            yield from thread_lines(view, thread)
            if not view.players and thread["overdue"]:
                yield Line("Settle it", "dim", indented=True, suggestions=closings(thread))
