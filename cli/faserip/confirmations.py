"""What a person confirms before it is stored."""

from cli.verbs.games import Rehearse
from ledger.advice import Question, retry
from ledger.command import Command
from ledger.faserip.karma.advancement import Advance
from ledger.faserip.ranks import named_rank
from ledger.names import listed


def confirm_standard_number(command: Command, rehearse: Rehearse) -> Question | None:
    """A rank's bare name buys more than the start of that rank, so a person is told first (E6)."""
    if not isinstance(command, Advance) or named_rank(command.to) is None:
        return None
    if not (quotes := rehearse(command).quotes):
        return None  # It repeats a command that is already stored.
    answers = tuple(
        retry(to=str(it["number"])).labelled(f"Raise it to {it['number']}", it["price"])
        for it in quotes[0]["prices"]
    )
    numbers = listed((str(it["number"]) for it in quotes[0]["prices"]), "or")
    return Question(
        f"{quotes[0]['text']} Raise it to {numbers}?", answers, expected=answers[0], may_give_up=True
    )
