"""What waits on either side of a request: the Judge's verdict, and the player's reading of it."""

from collections import Counter
from collections.abc import Iterator

from ledger.advice import Advice, Suggestion, advise, suggest
from ledger.common.career import unit_of
from ledger.entry import events_in
from ledger.errors import Malformed, Refusal
from ledger.log.history import History
from ledger.log.working_state import copy_of, decide
from ledger.model.accounts import GIFT, DebtIncurred, DebtRepaid, Transfer, owner
from ledger.model.decision import Occasion
from ledger.model.dice import TableDice
from ledger.names import listed
from ledger.story.requests import Approve, RequestApproved, RequestSettled
from projections.lens import Pending
from projections.view import View

MOST_ANSWERS_SHOWN = 3


def verdicts(view: View, request: int, price: int | None) -> tuple[Suggestion, ...]:
    """The Judge's answers to the request that an entry made."""
    ways = [suggest("approve", entry=request).labelled("Approve", price)]
    if view.history.entry(request).command["asked"]["verb"] == "note":
        ways.append(suggest("approve", entry=request, everyone=True).labelled("Approve and tell everyone"))
    return (*ways, suggest("decline", entry=request).labelled("Decline"))


def terms_of(view: View, request: int) -> tuple[int | None, str]:
    """The price of approving now, and in words what it costs or gives. Players get none: it may rest on a secret."""
    try:
        costs = {} if view.players else _costs(view, request)
    except (Refusal, Malformed):
        costs = {}
    terms = [f"{'costs' if cost > 0 else 'gives'} {abs(cost):,} {unit}" for unit, cost in costs.items()]
    return next((cost for cost in costs.values() if cost > 0), None), f"It {listed(terms)}" if terms else ""


def _costs(view: View, request: int) -> dict[str, int]:
    """By unit, what approving would take from the hero, as far as its first die. A gain is negative."""
    approval, state = Approve(entry=request).resolved(view.history, ""), view.history.state
    occasion = Occasion(view.number + 1, session=state.open_session)
    own, costs = unit_of(view.system), Counter[str]()
    for event in decide(view.system, copy_of(state), approval, occasion, TableDice(dry=True)).events:
        if isinstance(event, Transfer) and (event.unit == own or view.system.counter_in(event.unit)):
            sides = event.postings()
            # A gift goes to another hero. What is banked or pooled stays within reach.
            mine = (change for side, change in sides if owner(side) and (change < 0 or event.cause != GIFT))
            costs[event.unit] -= sum(mine)
        elif isinstance(event, DebtIncurred | DebtRepaid):
            costs[event.counter or own] += event.amount if isinstance(event, DebtIncurred) else -event.amount
    return {unit: cost for unit, cost in costs.items() if cost}


def repeated_requests(history: History) -> dict[int, int]:
    """For each waiting request that asks for the same as an earlier one of its hero's, the first of them."""
    first: dict[tuple[str, str], int] = {}
    return {
        number: earlier
        for number, hero in sorted(history.state.requests.items())
        for words in [history.entry(number).command["words"].casefold()]
        if (earlier := first.setdefault((hero, words), number)) != number
    }


def to_decide(view: View) -> Iterator[Pending]:
    repeated = repeated_requests(view.history)
    for number, hero in sorted(view.state.requests.items()):
        entry, (price, terms) = view.entry(number), terms_of(view, number)
        ways = verdicts(view, number, price)
        why = f" ({entry.note})" if entry.note else ""
        asks = "asks again" if number in repeated else "asks"
        text = f"{view.name(hero)} {asks} for {entry.command['words']}{why}"
        yield Pending(hero, Advice(f"{text}. {terms}" if terms else text, ways), entries=(number,))


def to_read(view: View) -> Iterator[Pending]:
    """The answers that the reader has not dismissed, the latest first."""
    if not view.hero:
        return
    own = [request for request, who in reversed(view.state.answered.items()) if who == view.hero]
    settling = (entry for request in own for entry in view.entries(request, tag=f"settles:{request}"))
    answers = list(events_in(settling, RequestSettled))

    def dismissing(text: str, label: str, *requests: int) -> Pending:
        hero = view.state.named(answers[0][1].who)
        way = suggest("acknowledge", name=hero, requests=requests).labelled(label)
        return Pending(hero.id, advise(text, way), entries=requests)

    for entry, answer in answers[:MOST_ANSWERS_SHOWN]:
        verdict = (
            f"The Judge {'approved' if isinstance(answer, RequestApproved) else 'declined'} {answer.words}"
        )
        rolls = filter(None, (event.as_roll() for event in entry.events))
        if any(roll.get("success") is False for roll in rolls):
            verdict += ", but the roll failed"
        yield dismissing(": ".join(filter(None, (verdict, entry.note))), "Dismiss", answer.request)
    if older := answers[MOST_ANSWERS_SHOWN:]:
        requests = (answer.request for _, answer in answers)
        yield dismissing(f"Earlier answers not yet read: {len(older)}", "Dismiss them all", *requests)
