"""A command with its options, as a front end hands it in."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any, NamedTuple, Self

from cli.verbs.verb import Values
from ledger.advice import TO_FILL, Named, Suggestion
from ledger.command import Command, params
from ledger.common.remarks import Remarks
from ledger.model.dice import Ask, TableDice, parse_faces


class Presence(Enum):
    """Who is there while a request is decided."""

    # A script or a program. Whatever is missing or spare is refused.
    NOBODY = auto()
    # A person who reads the reply but cannot be asked anything, as in a post to `do`.
    READER = auto()
    # A person who typed one command in a shell. They are asked for what is missing, but it plays as in a script.
    SHELL = auto()
    # A person at the prompt, on the page or in Discord.
    TABLE = auto()

    @property
    def can_be_asked(self) -> bool:
        return self in (Presence.SHELL, Presence.TABLE)


class Request(NamedTuple):
    command: Command
    # Faces from real dice, in the order that the rules ask for them.
    dice: tuple[int, ...] = ()
    # The fields of `Remarks`: note, by, secret, whisper and key.
    remarks: Mapping[str, Any] = {}
    dry_run: bool = False
    presence: Presence = Presence.NOBODY
    # Whether the person has declined to declare anything before the die.
    declined: bool = False
    # The last entry when its button was drawn. It is refused if it would now do something else.
    seen: int | None = None
    # Whether it comes from a button, so that nobody typed the names in it.
    tapped: bool = False

    @classmethod
    def of(cls, command: type[Command], values: Values, presence: Presence = Presence.NOBODY) -> Self:
        """From what was typed into a line or a form."""
        fields = dict(values)
        remarks = {param.name: fields.pop(param.name) for param in params(Remarks) if param.name in fields}
        dice = parse_faces(fields.pop("dice")) if "dice" in fields else ()
        dry_run = bool(fields.pop("dry_run", False))
        return cls(command.of(fields), dice, remarks, dry_run, presence)

    def supply(self, ask: Ask | None = None, dry: bool = False) -> TableDice:
        """Its dice. A spare face is dropped if a person is there to be told, and refused otherwise."""
        lenient = self.presence in (Presence.READER, Presence.TABLE)
        return TableDice(self.dice, ask, dry, lenient)

    def given(self) -> list[str]:
        """The names of the fields and options that are filled in."""
        return [*self.command.model_fields_set, *self.remarks, *(["dice"] if self.dice else [])]

    def asked_by(self, hero: str) -> Self:
        """The same command, put to the Judge for approval instead of being carried out."""
        from ledger.story import requests

        return self._replace(command=requests.Ask.of({"name": hero, "asked": self.command}))

    def changed(self, answer: Suggestion) -> Self:
        """The same request, with the fields and remarks that an answer changes."""
        command, values = self.command, values_of(answer)
        kept = {
            name: getattr(command, name) for name in command.model_fields_set if name not in answer.fields
        }
        remarks = {param.name: values.pop(param.name) for param in params(Remarks) if param.name in values}
        unchanged = {name: value for name, value in self.remarks.items() if name not in answer.fields}
        return self._replace(command=command.of(kept | values), remarks=unchanged | remarks)


def values_of(suggestion: Suggestion) -> Values:
    """The fields that a suggestion fills in, with ids for the things that it names."""
    return {
        name: _with_ids(value)
        for name, value in suggestion.fields.items()
        if value is not None and value is not TO_FILL
    }


def _with_ids(value: object) -> object:
    if isinstance(value, Named):
        return value.id
    return tuple(map(_with_ids, value)) if isinstance(value, tuple) else value
