"""A player's command is tried on the players' state, so that its preview or refusal can hold no secret."""

from contextlib import suppress

from cli.application.requests import Request
from ledger.campaign import Receipt
from ledger.command import Command
from ledger.common.remarks import Remarks
from ledger.entry import Entry
from ledger.log.history import History
from ledger.model.decision import Decision
from ledger.model.dice import Dice, TableDice, Unrolled
from projections.view import View


class _PlayersHistory(History):
    """The past as a player's command is given it, with the players' state in place of the true one."""

    def __init__(self, view: View) -> None:
        super().__init__(view.history.log, view.number, view.state)
        self._knowledge = view.known

    def rehearse(self, command: Command, note: str = "") -> None:
        from projections.redaction.state import players_state

        decision = Decision(
            self.system, players_state(self._knowledge), self.number + 1, TableDice(dry=True), note
        )
        with suppress(Unrolled):
            self.system.decide(decision, command)


def rehearse(view: View, request: Request, supply: Dice | None = None, number: int | None = None) -> Receipt:
    """A dry run on the state of a view, which it changes. It stops at the first die that is not given."""
    remarks = Remarks.of(request.remarks)
    request.command.check_texts()
    past = _PlayersHistory(view) if view.players else view.history
    command = request.command.resolved(past, "")
    request.command.try_out(past, command, remarks.note)
    supply = supply or request.supply(dry=True)
    decision = Decision(view.system, view.state, number or view.number + 1, supply, remarks.note)
    try:
        view.system.decide(decision, command)
        supply.finish(len(decision.dice))
    except Unrolled:
        pass
    involved = [*command.mentions(), *(who for event in decision.events for who in event.involves())]
    entry = Entry(
        campaign="",
        number=decision.number,
        time="",
        day="",
        command=command.stored(),
        events=tuple(decision.events),
        dice=tuple(decision.dice),
        names={who: view.name(who) for who in involved},
    )
    return Receipt(entry, decision.tracker.changes(), view.state, decision.quotes, dry_run=True)


def check_on_players_state(view: View, request: Request, asks: bool) -> None:
    """Raises the refusal that a player is given. `asks` says whether they will be asked for a missing die."""
    real_only = view.state.rules.get("dice") == "ask" and not asks
    supply = request.supply(dry=not real_only)
    supply.real_only = real_only
    rehearse(view, request, supply)
