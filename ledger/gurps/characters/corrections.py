"""What a correction does to a character's points, beyond the balance."""

from ledger.common.amending.corrections import AmountCorrected
from ledger.gurps.characters.points import PointsInvested
from ledger.gurps.state import GurpsDecision


def follow_corrections(decision: GurpsDecision) -> None:
    """A payment that is corrected leaves the character's total as it was."""
    for event in list(decision.events):
        if not isinstance(event, AmountCorrected) or event.counter:
            continue
        if event.payment and decision.state.rules["points.keep_total"]:
            decision.emit(PointsInvested(who=event.who, amount=event.amount - event.was))
