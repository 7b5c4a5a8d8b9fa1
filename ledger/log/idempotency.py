"""A command sent again under the same key gets its first answer, and stores nothing."""

from ledger.command import Command
from ledger.common.remarks import Remarks, remarks_of
from ledger.errors import Refusal
from ledger.log.fold import evolve
from ledger.log.history import History
from ledger.log.transaction import Receipt, affected_by
from ledger.model.changes import ChangeTracker
from ledger.model.dice import ENTERED, Dice, TableDice
from ledger.spans import FieldName, say


def earlier_receipt(history: History, command: Command, dice: Dice, remarks: Remarks) -> Receipt | None:
    """None if there is no key or it is new. A key that was used for another command is refused."""
    if not (first := history.keyed(remarks.key)):
        return None
    past = History(history.log, first.number - 1)
    given = list(dice.given) if isinstance(dice, TableDice) else []
    entered = [die.face for die in first.dice if die.source == ENTERED]
    if isinstance(dice, TableDice) and dice.lenient:
        given = given[: len(first.dice)]
    try:
        # A release that decided otherwise may have written it.
        earlier = {"under": remarks_of(first).get("under", "")}
        command, audience = remarks.model_copy(update=earlier).resolve(command, past, first.day)
        same = (command, audience) == (past.command_of(first), (first.secret, first.whisper))
    except Refusal:
        same = False
    if not (same and given == entered[: len(given)]):
        raise Refusal(
            f'The key "{remarks.key}" belongs to entry {first.number}, which is a different command.',
            say("Give this one another ", FieldName("key"), "."),
            field="key",
        )
    tracker = ChangeTracker(past.system, past.state, affected_by(past, first) if first.amends else ())
    evolve(past.system, past.state, first, tracker)
    state = History(history.log, first.number).state if first.amends else past.state
    return Receipt(first, tracker.changes(state), state, repeated=True)
