"""For commands whose fields depend on what is bought or done."""

from collections.abc import Container, Iterable
from inspect import get_annotations

from ledger.advice import advise, retry
from ledger.command import Command
from ledger.errors import Refusal
from ledger.spans import FieldName, joined, say


def check_not_given(command: Command, fields: Iterable[str], subject: str) -> None:
    """Refuses the command if any of these fields is filled in, because `subject` has no use for them."""
    if given := [name for name in fields if getattr(command, name)]:
        raise Refusal(
            say(f"{subject} has no use for ", joined(" or ", map(FieldName, given)), "."),
            advise("Try again", retry(**dict.fromkeys(given)).labelled("Leave that out")),
        )


def check_only(command: Command, allowed: Container[str], subject: str) -> None:
    """The same for every field that the command's own class declares, but those `allowed`."""
    check_not_given(
        command, (name for name in get_annotations(type(command)) if name not in allowed), subject
    )
