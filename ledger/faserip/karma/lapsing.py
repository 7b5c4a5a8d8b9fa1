"""Earned Karma that lapses when the session ends (U7)."""

from ledger.common import sessions
from ledger.common.amending.lapses import Spared
from ledger.faserip.state import Faserip
from ledger.model.accounts import LAPSE, LAPSED
from ledger.model.decision import Decision


def lapses(state: Faserip) -> bool:
    return state.word("karma.lapses") == "session"


def about_to_lapse(state: Faserip) -> dict[str, int]:
    """What each hero would be without, if the session ended now."""
    return unprotected(state) if lapses(state) else {}


def unprotected(state: Faserip) -> dict[str, int]:
    """The Karma that a lapse would reach."""
    # An evening that is recorded late must leave the latest one what it had.
    held = state.interrupted.held if state.interrupted else {}
    amounts = {
        who: state.balance(who, "earned") - state.careers[who].spared - held.get(f"{who}:earned", 0)
        for who in state.in_play()
        if not state.roster[who].npc
    }
    return {who: amount for who, amount in amounts.items() if amount > 0}


class EndSession(sessions.EndSession):
    """End the evening, and print the seal for the players to keep."""

    verb = "session end"

    def decide(self, decision: Decision[Faserip]) -> None:
        state = decision.state
        lapsing = about_to_lapse(state)
        super().decide(decision)
        for who, amount in lapsing.items():
            decision.move(f"{who}:earned", LAPSED, amount, LAPSE, "the session's end")
        for who in state.in_play():
            if (career := state.careers.get(who)) and career.spared:
                decision.emit(Spared(who=who, amount=-career.spared))
