"""A button is bound to the roll, price or entry that it named when it was drawn."""

from cli.application.outcomes import Stale
from cli.application.rehearsal import rehearse
from cli.application.requests import Request
from ledger.errors import Malformed, Refusal
from ledger.log.history import History
from ledger.log.working_state import copy_of
from projections.view import View


def check_fresh(now: View, request: Request, seen: int) -> None:
    """Refuses a request unless it comes to the same now as after entry `seen`, as far as its first die."""
    if seen == now.number:
        return
    if not 1 <= seen < now.number:
        raise Stale
    number = now.number + 1
    current = _effect(
        now.then(History(now.history.log, now.number, copy_of(now.history.state))), request, number
    )
    # One that is refused now gets the rule's own refusal, which says more.
    if current is not None and current != _effect(now.then(History(now.history.log, seen)), request, number):
        raise Stale


def _effect(view: View, request: Request, number: int) -> object:
    """What the request would do as entry `number`, or None if it would be refused. It changes the view's state."""
    try:
        receipt = rehearse(view, request._replace(dice=()), number=number)
    except (Refusal, Malformed):
        return None
    return receipt.entry.events, receipt.quotes
