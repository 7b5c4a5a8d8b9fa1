"""For commands whose fields depend on what is bought or done."""

from collections.abc import Iterable

from ledger.advice import FieldName, advise, retry
from ledger.command import Command
from ledger.errors import Refusal


def check_not_given(command: Command, fields: Iterable[str], subject: str) -> None:
    """Refuses the command if any of these fields is filled in, because `subject` has no use for them."""
    if given := [name for name in fields if getattr(command, name)]:
        words: list[str | FieldName] = []
        for name in given:
            words += [" or ", FieldName(name)]
        raise Refusal(
            (f"{subject} has no use for ", *words[1:], "."),
            advise("Try again", retry(**dict.fromkeys(given)).labelled("Leave that out")),
        )
