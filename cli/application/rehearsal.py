"""Trying a request on another state: the players', which holds no secret, or that in which its button was drawn."""

from functools import partial

from cli.application.outcomes import Stale
from cli.application.requests import Request
from ledger.command import Command
from ledger.common.remarks import Remarks
from ledger.errors import Malformed, Refusal
from ledger.log.history import History
from ledger.log.transaction import Receipt, propose
from ledger.log.working_state import copy_of, decide
from ledger.model.decision import Occasion
from ledger.model.dice import Dice, TableDice
from projections.redaction.state import players_state
from projections.view import View


class _PlayersHistory(History):
    """The past as a player's command is given it, with the players' state in place of the true one."""

    def __init__(self, view: View) -> None:
        super().__init__(view.history.log, view.number, view.state)
        self._knowledge = view.known

    def rehearse(self, command: Command, note: str = "") -> None:
        state = players_state(self._knowledge, writable=True)
        decide(self.system, state, command, Occasion(self.number + 1, note), TableDice(dry=True))


def rehearse(view: View, request: Request, supply: Dice | None = None, number: int | None = None) -> Receipt:
    """A dry run on the state of a view, which it changes. It stops at the first die that is not given."""
    if view.players:
        view.state = players_state(view.known, writable=True)
    receipt = propose(
        _PlayersHistory(view) if view.players else view.history,
        request.command,
        supply or request.supply(dry=True),
        Remarks.of(request.remarks),
        number or view.number + 1,
        partial(decide, view.system, view.state),
    )
    return receipt._replace(dry_run=True)


def check_on_players_state(view: View, request: Request, asks: bool) -> None:
    """Raises the refusal that a player is given. `asks` says whether they will be asked for a missing die."""
    rehearse(view, request, request.supply(dry=asks or view.state.rules.get("dice") != "ask"))


def check_fresh(now: View, request: Request, seen: int) -> None:
    """Refuses a request unless it comes to the same now as after entry `seen`, as far as its first die."""
    if seen == now.number:
        return
    if not 1 <= seen < now.number:
        raise Stale
    number = now.number + 1
    history = now.history
    current = _effect(now.then(History(history.log, now.number, copy_of(history.state))), request, number)
    # One that is refused now gets the rule's own refusal, which says more.
    if current is not None and current != _effect(now.then(History(history.log, seen)), request, number):
        raise Stale


def would_work(view: View, request: Request) -> bool:
    """Whether the rules would take a request now, as far as its first die."""
    history = History(view.history.log, view.number, copy_of(view.history.state))
    return _effect(view.then(history), request, view.number + 1) is not None


def _effect(view: View, request: Request, number: int) -> object:
    """What the request would do as entry `number`, or None if it would be refused. It changes the view's state."""
    try:
        receipt = rehearse(view, request._replace(dice=()), number=number)
    except (Refusal, Malformed):
        return None
    return receipt.entry.events, receipt.quotes
