"""The base of every verb that writes. One class is its grammar, its help and its rule."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, get_args, get_origin

from pydantic import ValidationError

from ledger.errors import LedgerError, Malformed, Refusal
from ledger.event import Frozen
from ledger.grammar import Param
from ledger.names import ID, listed

if TYPE_CHECKING:
    from ledger.log.history import History
    from ledger.model.decision import Decision


class Command(Frozen):
    """The docstring of a subclass is its help. A field without a `Param` is filled in by `resolved`."""

    verb: ClassVar[str]
    section: ClassVar[str]
    example: ClassVar[str]
    # Fields that players never see.
    secret_fields: ClassVar[tuple[str, ...]] = ()
    # The options that a player may give, or None if only the Judge may use the verb.
    # A player's first argument is always their own hero.
    player_options: ClassVar[tuple[str, ...] | None] = None
    # Groups of options of which at most one may be given.
    exclusive: ClassVar[tuple[tuple[str, ...], ...]] = ()

    def decide(self, decision: "Decision[Any]") -> None:
        """Apply the rules: emit events or raise a `Refusal`. No clock, no I/O, no dice but `decision`'s."""
        raise NotImplementedError

    def resolved(self, history: "History", today: str) -> Self:
        """The command as it is stored: ids for names, and nothing left to the moment of writing."""
        ids = {
            param.name: history.resolver.resolve(param.refers, value)
            for param in params(type(self))
            if param.refers and ((value := getattr(self, param.name)) or (param.required and value == ""))
        }
        return self.model_copy(update=ids) if ids else self

    def mentions(self) -> Iterator[str]:
        """The ids in a resolved command."""
        for param in params(type(self)):
            if param.refers and (value := getattr(self, param.name)):
                for word in _words(value):
                    # A trait may have an @ in its name, so only a whole side of an = counts.
                    yield from filter(ID.fullmatch, word.rsplit("=", 1))

    def relies_on(self) -> int | None:
        """An earlier entry that has to stand for as long as this command does."""
        return None

    def continues_a_secret(self, history: "History") -> bool:
        """Whether it would give away an earlier secret entry, and so is secret itself."""
        return False

    def divides(self, state: Any, loss: bool) -> bool:
        """Whether its award, or its loss, is shared out rather than given whole to each."""
        return False

    def model_post_init(self, context: Any, /) -> None:
        for group in self.exclusive:
            given = [name for name in group if getattr(self, name) not in (None, False, (), "")]
            if len(given) > 1:
                options = [param.option for param in params(type(self)) if param.name in given]
                raise Malformed(f"{listed(options)} cannot be used together. Choose one.")

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """Build the command from typed words, with errors in the user's terms."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise _explain(cls, error) from None


@cache
def params(command: type[Command]) -> tuple[Param, ...]:
    found = []
    for name, field in command.model_fields.items():
        for param in field.metadata:
            if isinstance(param, Param):
                choices = param.choices or _literals(field.annotation)
                found.append(replace(param, name=name, required=field.is_required(), choices=choices))
    return tuple(found)


def _words(value: object) -> list[str]:
    return [word for inner in value for word in _words(inner)] if isinstance(value, tuple) else [str(value)]


def _literals(annotation: object) -> tuple[str, ...]:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return tuple(choice for inner in get_args(annotation) for choice in _literals(inner))


def _explain(command: type[Command], error: ValidationError) -> LedgerError:
    fault = error.errors()[0]
    field = str(fault["loc"][0]) if fault["loc"] else command.verb
    label = next((param.label for param in params(command) if param.name == field), field)
    limit = next(iter(fault.get("ctx", {}).values()), "")
    given = str(fault["input"]).encode(errors="replace").decode()[:40]
    advice = f"\nFor example: {command.example}"
    match fault["type"]:
        case "greater_than_equal":
            return Refusal(f"{label} must be at least {limit:,}, not {given}.{advice}")
        case "less_than_equal":
            return Refusal(f"{label} can be at most {limit:,}, not {given}.{advice}")
        case "string_too_long":
            return Refusal(f"{label} can be at most {limit:,} characters long. Shorten it.")
        case "too_long":
            return Refusal(f"{label} can be given at most {fault['ctx']['max_length']} times.")
        case "string_unicode":
            return Refusal(f"{label} is not valid text. Set the terminal to UTF-8 and type it again.")
        case "value_error":
            return Refusal(f"{label} {limit}.{advice}")
        case "int_parsing" | "int_parsing_size" | "int_from_float":
            return Malformed(f'{label} must be a whole number, not "{given}".{advice}')
        case "literal_error":
            return Malformed(f'{label} must be {limit}, not "{given}".{advice}')
        case "missing" | "too_short":
            return Malformed(f"{command.verb} needs {label}.{advice}")
    return Malformed(f"{label}: {fault['msg']}.{advice}")
