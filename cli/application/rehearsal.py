"""Trying a request on another state: the players', which holds no secret, or that in which its button was drawn."""

from functools import partial

from cli.application.actors import Actor, as_player
from cli.application.outcomes import Stale
from cli.application.requests import Request
from cli.verbs.games import game_of
from ledger import progress
from ledger.command import Command
from ledger.common.remarks import Remarks
from ledger.errors import LedgerError, Malformed, Refusal
from ledger.log.history import History
from ledger.log.transaction import Receipt, propose
from ledger.log.working_state import copy_of, decide
from ledger.model.decision import Occasion
from ledger.model.dice import Dice, TableDice
from projections.redaction.state import writable
from projections.view import View


class _TrialHistory(History):
    """The past as a rehearsed command is given it, with a copy of its reader's state."""

    def __init__(self, view: View) -> None:
        self._untouched = view.state
        past = view.with_state(view.state)
        super().__init__(past.log, past.number, writable(view.state, view.system))

    def rehearse(self, command: Command, note: str = "") -> None:
        state = writable(self._untouched, self.system)
        decide(
            self.system, state, command, Occasion(self.number + 1, note), TableDice(dry=True), tracking=False
        )


def rehearse(view: View, request: Request, supply: Dice | None = None, number: int | None = None) -> Receipt:
    """A dry run on the state of a view, which it changes. It stops at the first die that is not given."""
    past = _TrialHistory(view) if view.players else view.history
    view.state = past.state
    receipt = propose(
        past,
        request.command,
        supply or request.supply(dry=True),
        Remarks.of(request.remarks),
        number or view.number + 1,
        partial(decide, view.system, view.state),
    )
    return receipt._replace(dry_run=True)


class Trials:
    """Rehearses any number of an actor's requests, each on the state of one view, which stays as it is."""

    def __init__(self, actor: Actor, view: View) -> None:
        self.actor = actor
        self.view = view

    def refusal(self, request: Request) -> LedgerError | None:
        """The one that the request would meet before its first missing die."""
        progress.give_way()
        try:
            self._run(request)
        except (Refusal, Malformed) as error:
            return error
        return None

    def _run(self, request: Request) -> None:
        actor, view = self.actor, self.view
        if actor.judge:
            request = request._replace(command=game_of(view.system.name).at_the_table(request.command))
        else:
            request = as_player(request, actor.hero or "", view)
        past, dice = _TrialHistory(view), request.supply(dry=True)
        rule = partial(decide, view.system, past.state, tracking=False)
        propose(past, request.command, dice, Remarks.of(request.remarks), past.number + 1, rule)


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


def _effect(view: View, request: Request, number: int) -> object:
    """What the request would do as entry `number`, or None if it would be refused. It changes the view's state."""
    try:
        receipt = rehearse(view, request._replace(dice=()), number=number)
    except (Refusal, Malformed):
        return None
    return receipt.entry.events, receipt.quotes
