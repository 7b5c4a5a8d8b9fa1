"""The base of every verb, and of those that write. One class is a verb's grammar, its help and its rule."""

from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Protocol, Self, get_args, get_origin

from msgspec.structs import replace
from pydantic import ValidationError

from ledger.audience import EVERYONE, Audience
from ledger.entry import Entry
from ledger.errors import Malformed, Refusal
from ledger.event import Frozen
from ledger.grammar import EntryNumber, Param, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.model.game import GameModel
from ledger.model.resolver import NameResolver
from ledger.model.state import State
from ledger.model.validation import check_text, explain
from ledger.names import ids_among
from ledger.spans import FieldName, joined, say


class Past(Protocol):
    """What a command may ask of the campaign that it is about to join. `History` provides it."""

    @property
    def system(self) -> GameModel[Any]: ...

    @property
    def number(self) -> int:
        """That of the last entry."""

    @property
    def state(self) -> State: ...

    @property
    def resolver(self) -> NameResolver: ...

    def state_after(self, number: int) -> State: ...

    def entry(self, number: int) -> Entry: ...

    def entries(
        self, after: int = 0, *, tag: str | None = None, newest_first: bool = False, struck: bool = False
    ) -> Iterator[Entry]: ...

    def command_of(self, entry: Entry) -> "Command": ...

    def command_from(self, stored: Mapping[str, Any]) -> "Command": ...

    def rehearse(self, command: "Command", note: str = "") -> None:
        """Decide a resolved command as far as its first die, on a copy of the state. It may refuse."""

    def stands(self, number: int) -> bool:
        """Whether the entry counts, that is, has not been struck."""

    def audience(self, entry: Entry) -> Audience: ...

    def session_span(self, number: int) -> tuple[int, int]: ...

    def conflicts(self, verdicts: Mapping[int, bool]) -> Iterator[tuple[int, str]]:
        """The later entries that would not hold if these were restored (True) or struck, with the reasons."""


class Declaration(Frozen):
    """A verb. The docstring of a subclass is its help, and its fields that have a `Param` are its grammar."""

    verb: ClassVar[str]
    section: ClassVar[str]
    example: ClassVar[str] = ""  # Unless the verb alone will do.
    # Groups of options of which at most one may be given.
    exclusive: ClassVar[tuple[tuple[str, ...], ...]] = ()

    def __init__(self, /, **fields: object) -> None:
        """Raises a `LedgerError` that names the field at fault, however the command is built."""
        try:
            super().__init__(**fields)
        except ValidationError as error:
            raise explain(error, self.verb, [param.name for param in params(type(self))]) from None

    def model_post_init(self, context: Any, /) -> None:
        for group in self.exclusive:
            if self.model_fields_set.isdisjoint(group):
                continue
            given = [name for name in group if getattr(self, name) not in (None, False, (), "")]
            if len(given) > 1:
                fields = joined(" and ", map(FieldName, given))
                raise Malformed(say(fields, " cannot be used together."), "Choose one.")

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """The command from values of any type, such as the words of a line."""
        return cls(**values)

    def fields_given(self, among: Container[str]) -> dict[str, Any]:
        """The values of those of these fields that were given."""
        return {name: value for name, value in self if name in among and name in self.model_fields_set}

    def check_texts(self) -> None:
        """Refuse text that an entry cannot hold."""
        for param in params(type(self)):
            for word in _words(getattr(self, param.name)):
                check_text(param.name, word)


class Command(Declaration):
    """A verb that writes. A field without a `Param` is filled in by `resolved`."""

    # What a button calls it, if not its verb turned about, as "Join pool" for `pool join`.
    caption: ClassVar[str] = ""
    # How its form asks for any of the `Remarks`, if in a way of its own.
    remarks_wording: ClassVar[Mapping[str, Wording]] = {}
    # Fields that players never see.
    secret_fields: ClassVar[tuple[str, ...]] = ()
    # Those of them that keep the entry's note from players too, since it is likely to be about them.
    hiding_the_note: ClassVar[tuple[str, ...]] = ()
    # The options that a player may give, or None if only the Judge may use the verb.
    # A player's first argument is always their own hero.
    player_options: ClassVar[tuple[str, ...] | None] = None
    # Whether naming a secret character in it, in public, makes that character known to players.
    reveals: ClassVar[bool] = True
    # What a player asks for by requesting it, with fields in braces. Without this it cannot be requested.
    requested_as: ClassVar[str] = ""
    # What stands there for a field that is left out.
    requested_defaults: ClassVar[Mapping[str, str]] = {}
    # True if it is no move in the game, so that a roll which holds up play does not hold it up.
    aside: ClassVar[bool] = False

    @classmethod
    def titled(cls) -> str:
        """What a button calls it."""
        return cls.caption or " ".join(reversed(cls.verb.split())).capitalize()

    def decide(self, decision: Decision[Any]) -> None:
        """Apply the rules: emit events or raise a `Refusal`. No clock, no I/O, no dice but `decision`'s."""
        raise NotImplementedError

    def resolved(self, history: Past, today: str) -> Self:
        """The command as it is stored: ids for names, and nothing left to the moment of writing."""
        ids = {}
        for param in params(type(self)):
            if param.refers and ((value := getattr(self, param.name)) or (param.required and value == "")):
                try:
                    ids[param.name] = history.resolver.with_people(param.people).resolve(param.refers, value)
                except Refusal as refusal:
                    refusal.field = param.name
                    raise
        return self.model_copy(update=ids) if ids else self

    def with_groups_read(self, resolver: NameResolver) -> Self:
        """The command with whatever depends on a group's having been named, which its members' ids will not show."""
        return self

    def try_out(self, history: Past, stored: Self, note: str) -> None:
        """A check that is made when the command is written, and never again. `stored` is what `resolved` gave."""

    def usual_values(self, state: Any) -> dict[str, int]:
        """By field, what the rules would put there. A request tells the Judge where it asks for something else."""
        return {}

    def stored(self) -> dict[str, Any]:
        """Its form in an entry."""
        return {"verb": self.verb, **self.model_dump(mode="json", exclude_defaults=True)}

    def mentions(self) -> Iterator[str]:
        """The ids in a resolved command."""
        return iter(ids_among(map(vars(self).get, referring(type(self)))))

    def needs_stats_of(self) -> list[str]:
        """Those of its `mentions` that have to have a sheet."""
        return list(ids_among(map(vars(self).get, needing_stats(type(self)))))

    def relies_on(self) -> int | None:
        """An earlier entry that has to stand for as long as this command does."""
        return None

    def default_audience(self, history: Past) -> Audience:
        """Whom it is for unless the Judge says. One that would give an earlier entry away has that one's audience."""
        return EVERYONE

    def earlier_audience(self, history: Past) -> Audience:
        """`default_audience` for an entry of a release before whispers, so that a copy of it comes out the same."""
        return self.default_audience(history)

    def whispered_to(self, heroes: tuple[str, ...]) -> Self:
        """The command, if what it does depends on those to whom the Judge whispers it. It is not resolved yet."""
        return self

    def check_for_player(self, history: Past) -> None:
        """Refuses a value that is the Judge's to give, in an option that players have. Its names are ids by now."""

    def from_player(self, state: State) -> Self:
        """The command so that it needs no choice among things that its player cannot see in `state`."""
        return self

    def unattended(self, history: Past) -> Self:
        """The command so that it leaves no decision that holds up play. Nobody could make one in a what-if."""
        return self

    def at_session_end(self, state: Any) -> Self:
        """The command as End session gives it under this state's rules."""
        return self

    def making_do(self, state: Any) -> Iterable[tuple[Self, str, str]]:
        """What a what-if may do if the command is refused there, each with who then goes without what."""
        return ()

    def divides(self, state: Any, loss: bool) -> bool:
        """Whether its award, or its loss, is shared out rather than given whole to each."""
        return False


class Sequel(Command):
    """A command about an earlier entry, which it rests on and would give away."""

    entry: Annotated[EntryNumber, arg("N")]

    def relies_on(self) -> int:
        return self.entry

    def default_audience(self, history: Past) -> Audience:
        return history.audience(history.entry(self.entry))


class FollowUp(Command):
    """A command that may settle what an earlier entry began. It is then for that entry's audience."""

    # It would tell players that a secret came before.
    secret_fields: ClassVar[tuple[str, ...]] = ("everyone",)

    everyone: Annotated[
        bool, opt("Tell everyone, even if it follows from a secret."), Wording("Tell everyone")
    ] = False

    def audience_followed(self, history: Past) -> Audience:
        """That of whatever it settles, or everyone if it settles nothing. It refuses nothing."""
        raise NotImplementedError

    def default_audience(self, history: Past) -> Audience:
        return EVERYONE if self.everyone else self.audience_followed(history)

    def earlier_audience(self, history: Past) -> Audience:
        return EVERYONE

    def whispered_to(self, heroes: tuple[str, ...]) -> Self:
        if heroes and self.everyone:
            raise Refusal("A whisper is not told to everyone.", "Choose one.", field="everyone")
        return self


@cache
def params(verb: type[Declaration]) -> tuple[Param, ...]:
    """The fields that a user gives, in the order declared."""
    found = []
    for name, field in verb.model_fields.items():
        # Of a shared type's annotation and the field's own, the later counts.
        declared = {type(annotation): annotation for annotation in field.metadata}
        if param := declared.get(Param):
            choices = param.choices or _literals(field.annotation)
            wording = declared.get(Wording, Wording())
            found.append(
                replace(param, name=name, required=field.is_required(), choices=choices, wording=wording)
            )
    return tuple(found)


@cache
def referring(command: type[Command]) -> tuple[str, ...]:
    """The fields that name something."""
    return tuple(param.name for param in params(command) if param.refers)


@cache
def needing_stats(command: type[Command]) -> tuple[str, ...]:
    return tuple(param.name for param in params(command) if param.refers and not param.people)


def _words(value: object) -> list[str]:
    return [word for inner in value for word in _words(inner)] if isinstance(value, tuple) else [str(value)]


def _literals(annotation: object) -> tuple[str, ...]:
    literals = (part for part in within(annotation) if get_origin(part) is Literal)
    return tuple(choice for literal in literals for choice in get_args(literal))


def within(annotation: object) -> list[object]:
    """A field's type, and every type and annotation that it is made of."""
    return [annotation, *(part for inner in get_args(annotation) for part in within(inner))]
