"""What can go wrong, as data: the cause, the field at fault, and the next step."""

from collections.abc import Sequence
from typing import Self

from ledger.advice import TO_FILL, Advice, Named, Suggestion, advise, suggest
from ledger.confinement import concealed
from ledger.spans import FieldName, Location, joined, say, spans_of


class LedgerError(Exception):
    """Something that the user can mend. Nothing was stored.

    `str` words it for a Python caller. Unless the `field` is given, it is the first that the cause names, or that the
    advice would change. Any `particulars` are listed in the cause, under a colon. The `heading` is without them.
    """

    def __init__(
        self, cause: str, *advice: Advice | str, field: str = "", particulars: Sequence[str] = ()
    ) -> None:
        self.heading = cause = concealed(cause)
        particulars = [*map(concealed, particulars)]
        self.cause = joined("\n  ", [say(cause, ":"), *particulars]) if particulars else cause
        super().__init__(self.cause)
        self.advice = tuple(part if isinstance(part, Advice) else Advice(part) for part in advice)
        named = [str(span) for span in spans_of(self.cause) if isinstance(span, FieldName)]
        changed = [
            name for it in self.advice for way in it.suggestions if not way.verb for name in way.fields
        ]
        self.field = field or next(iter(named + changed), "")

    def __str__(self) -> str:
        return "\n".join([self.summary, *map(_for_python, self.advice)])

    @property
    def summary(self) -> str:
        """The cause alone, with each field under its Python name."""
        return str(self.cause)

    @property
    def sentences(self) -> list[str]:
        """The cause, and the advice that needs no command to follow it."""
        return [self.cause, *(advice.text for advice in self.advice if not advice.suggestions)]

    def calling_it(self, name: str) -> str:
        """The cause, with `name` in place of the campaign's path."""
        return say(*(name if isinstance(span, Location) else span for span in spans_of(self.cause)))

    def within(self, place: str, *advice: Advice | str) -> Self:
        """The same error, saying where it arose, such as in which file."""
        self.cause, self.heading = say(f"{place}: ", self.cause), say(f"{place}: ", self.heading)
        self.advice += tuple(part if isinstance(part, Advice) else Advice(part) for part in advice)
        return self


def _for_python(advice: Advice) -> str:
    if not advice.suggestions:
        return advice.text
    return f"{advice.text}: {' or '.join(map(_as_call, advice.suggestions))}."


def _as_call(suggestion: Suggestion) -> str:
    fields = ", ".join(f"{name}={_literal(value)}" for name, value in suggestion.fields.items())
    return f"{suggestion.verb}({fields})" if suggestion.verb else f"repeat it with {fields}"


def _literal(value: object) -> str:
    if type(value) is tuple:
        return f"[{', '.join(map(_literal, value))}]"
    return "..." if value is TO_FILL else repr(value.name if isinstance(value, Named) else value)


class Refusal(LedgerError):
    """The rules do not allow the command."""


class OpenQuestion(Refusal):
    """The rules leave the outcome to a person. If one is there it is asked, and otherwise this is a refusal.

    Each suggestion in the advice is an answer: a labelled change to the command at hand.
    """

    def __init__(self, cause: str, question: str, *advice: Advice, who: Named) -> None:
        super().__init__(cause, *advice)
        self.question = question
        self.who = who

    @property
    def answers(self) -> tuple[Suggestion, ...]:
        return tuple(answer for advice in self.advice for answer in advice.suggestions)


class Malformed(LedgerError):
    """The command is not written as the grammar asks."""


class Missing(Malformed):
    """The `field` must be given."""


class StoreError(LedgerError):
    """The campaign cannot be read or written."""


class Damaged(StoreError):
    """A stored entry is not what was written."""

    def __init__(self, number: int, fault: str) -> None:
        super().__init__(f"Entry {number} {fault}.", advise("See what is intact", suggest("verify")))
        self.number = number
        self.fault = fault


class Conflict(StoreError):
    """Another writer stored an entry first."""


class Unavailable(StoreError):
    """The store is busy or out of reach, so trying again may work."""


class Disconnected(Unavailable):
    """The connection broke, so a write that was on its way may have been stored."""


class Unreadable(StoreError):
    """The store's own structure is broken, as when a file is cut short."""


class NoRoom(StoreError):
    """The disk is full, or failing."""
