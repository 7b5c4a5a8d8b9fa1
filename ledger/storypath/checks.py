"""Refusals for a character who is in no condition to act, or to be acted on."""

from ledger.advice import advise, suggest
from ledger.storypath import next_steps
from ledger.storypath.state import ACTIVE, DEAD, StorypathState


def check_alive(state: StorypathState, who: str, field: str = "name") -> None:
    """Refuse someone who is dead or retired. `field` is the field of the command that named them."""
    if state.roster[who].retired:
        back = suggest("character return", who=(state.named(who),)).labelled("Return to play")
        raise state.refusal(who, "has retired.", advise("Bring them back first", back), field=field)
    if state.sheets[who].status == DEAD:
        blow = suggest("why", name=state.named(who), path="status").labelled("Find the blow")
        advice = advise("If that is a mistake, find the blow and strike it", blow)
        raise state.refusal(who, "is dead.", advice, field=field)


def check_able(state: StorypathState, who: str, field: str = "name") -> None:
    """Refuse someone who is dead, retired or Taken Out."""
    check_alive(state, who, field)
    if state.sheets[who].status != ACTIVE:
        advice = advise("Healing brings them back", next_steps.heal(state, who))
        raise state.refusal(who, "is Taken Out and cannot act.", advice, field=field)
