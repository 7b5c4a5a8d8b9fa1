"""What players have asked for, and the Judge's latest answers. A player reads only their own."""

from collections.abc import Iterator
from itertools import islice
from typing import TypedDict

from ledger.entry import events_in
from ledger.story.requests import RequestApproved, RequestMade, RequestSettled
from projections.document import Block, Heading, Lazy, Line, Report
from projections.verdicts import terms_of, verdicts
from projections.view import View

LATEST_ANSWERS = 5


class RequestJson(TypedDict):
    """`text` is the whole sentence, `what` only the thing asked for, and `note` the player's own reason.

    For the Judge, `price` is what approving would cost now, and `terms` says what it costs or gives.
    """

    entry: int
    name: str
    what: str
    text: str
    note: str
    by: str
    price: int | None
    terms: str


class AnswerJson(TypedDict):
    """`entry` is the request's, `answer` the Judge's, and `note` the Judge's reason."""

    entry: int
    answer: int
    name: str
    what: str
    approved: bool
    text: str
    note: str


class RequestsJson(TypedDict):
    requests: list[RequestJson]
    answered: list[AnswerJson]


def requests(view: View) -> Report[RequestsJson]:
    """Those that wait, oldest first, and the latest answers, newest first."""
    data: RequestsJson = {
        "requests": waiting_requests(view),
        "answered": list(islice(answers(view), LATEST_ANSWERS)),
    }
    return Report(data, Lazy(_page, view, data))


def waiting_requests(view: View) -> list[RequestJson]:
    return [
        {
            "entry": entry.number,
            "name": view.name(event.who),
            "what": event.words,
            "text": f"{view.name(event.who)} asks for {event.words}",
            "note": entry.note,
            "by": entry.by,
            "price": price,
            "terms": terms,
        }
        for entry, event in events_in(map(view.entry, sorted(view.state.requests)), RequestMade)
        for price, terms in [terms_of(view, entry.number)]
    ]


def answers(view: View) -> Iterator[AnswerJson]:
    """Newest first."""
    tag = f"answers:{view.hero}" if view.players else "answers"
    for entry, event in events_in(view.entries(tag=tag, newest_first=True), RequestSettled):
        approved, name = isinstance(event, RequestApproved), view.name(event.who)
        yield {
            "entry": event.request,
            "answer": entry.number,
            "name": name,
            "what": event.words,
            "approved": approved,
            "text": f"{'Approved' if approved else 'Declined'} for {name}: {event.words}",
            "note": entry.note,
        }


def request_lines(view: View, request: RequestJson) -> Iterator[Line]:
    yield Line(request["text"], entry=request["entry"])
    if request["note"]:
        yield Line(f"note: {request['note']}", "dim", indented=True)
    if request["terms"]:
        yield Line(request["terms"], indented=True)
    if not view.players:
        yield Line(
            "Answer it", "dim", indented=True, suggestions=verdicts(view, request["entry"], request["price"])
        )


def _page(view: View, data: RequestsJson) -> Iterator[Block]:
    yield Heading("Waiting for the Judge") if data["requests"] else Line("No request is waiting.")
    for request in data["requests"]:
        yield from request_lines(view, request)
    if data["answered"]:
        yield Heading("Latest answers")
    for answer in data["answered"]:
        yield Line(answer["text"], "good" if answer["approved"] else "warn", answer["answer"])
        if answer["note"]:
            yield Line(f"note: {answer['note']}", "dim", indented=True)
