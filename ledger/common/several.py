"""Commands whose subject is one character, several, a group or the party (E7)."""

from typing import Annotated, Self

from ledger.command import Command, Past
from ledger.errors import Refusal
from ledger.grammar import Wording, arg

# One is stored alone and several as a tuple, because the first release stored only one.
OneOrSeveral = str | tuple[str, ...]


def each_of(value: OneOrSeveral) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else value


def typed_parts(value: OneOrSeveral) -> tuple[str, ...]:
    """What was typed, parted at its commas."""
    return tuple(part.strip() for text in each_of(value) for part in text.split(",") if part.strip())


def stored_form(ids: tuple[str, ...]) -> OneOrSeveral:
    return ids[0] if len(ids) == 1 else ids


class ForSeveral(Command):
    name: Annotated[OneOrSeveral, arg("WHO", refers="who"), Wording("Who")]

    def resolved(self, history: Past, today: str) -> Self:
        if not (texts := typed_parts(self.name)):
            raise Refusal("Name a character, a group or the party.", field="name")
        found = Command.resolved(self.model_copy(update={"name": texts}), history, today)
        return found.model_copy(update={"name": stored_form(each_of(found.name))})
