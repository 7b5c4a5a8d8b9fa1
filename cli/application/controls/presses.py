"""What a tap sends. Nothing is kept between taps, so a press holds all that was chosen so far."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from pydantic import TypeAdapter, ValidationError

from cli.application.requests import Presence, Request, values_of
from cli.application.service import Application
from cli.verbs.catalog import Catalog
from cli.verbs.verb import WRITE_OPTIONS, write_verb
from ledger.advice import TO_FILL, Suggestion
from ledger.command import Command
from ledger.errors import Malformed
from ledger.grammar import COMMAND

# Dice, secrecy, the note and the key belong to the conversation, whichever verb it ends in.
_OF_ANY_VERB = frozenset(param.name for param in WRITE_OPTIONS)
_AUDIENCE = ("secret", "whisper")


@dataclass(frozen=True)
class Press:
    """A command in the making, or else the `menu` to open for `who`."""

    verb: str = ""
    values: Mapping[str, bool | int | str | tuple[int | str, ...]] = field(default_factory=dict)
    # The fields still to be asked for.
    blanks: tuple[str, ...] = ()
    # What was chosen so far, in words.
    trail: tuple[str, ...] = ()
    # The entry at which it was drawn, if it names a roll, a price or an entry.
    seen: int | None = None
    # Whether the verb's whole form opens first.
    form: bool = False
    # Whether the chance to declare something before the die was passed over.
    declined: bool = False
    menu: str = ""
    who: str = ""

    def encoded(self) -> str:
        return json.dumps({name: value for name, value in vars(self).items() if value}, separators=(",", ":"))

    @classmethod
    def decoded(cls, text: str) -> "Press":
        try:
            return _PRESS.validate_json(text)
        except ValidationError:
            raise Malformed("That button cannot be read.", "Use a newer one.") from None

    @property
    def dice(self) -> str:
        """The faces of the real dice that were entered so far."""
        return str(self.values.get("dice", ""))

    @property
    def carried(self) -> dict[str, Any]:
        """The values that go along to another menu or verb."""
        return {name: value for name, value in self.values.items() if name in _OF_ANY_VERB}

    def then(self, suggestion: Suggestion) -> "Press":
        """After following a suggestion: a change to this command, or another command."""
        start = Press(suggestion.verb, self.carried) if suggestion.verb else self
        # Its own blanks come first, since a keypad beside it fills the first.
        blanks = [name for name, value in suggestion.fields.items() if value is TO_FILL]
        blanks += [name for name in start.blanks if name not in suggestion.fields]
        return replace(
            start,
            values=start._values_with(values_of(suggestion), dropping=suggestion.fields),
            blanks=tuple(blanks),
            trail=(*start.trail, suggestion.label) if suggestion.label else start.trail,
            form=False,
        )

    def filled(self, values: Mapping[str, Any]) -> Self:
        blanks = tuple(name for name in self.blanks if name not in values)
        return replace(self, values=self._values_with(values), blanks=blanks)

    def _values_with(self, values: Mapping[str, Any], dropping: Iterable[str] = ()) -> dict[str, Any]:
        # An audience that is chosen takes the place of the one that was carried along.
        gone = {*dropping, *(_AUDIENCE if any(map(values.get, _AUDIENCE)) else ())}
        return {**{name: value for name, value in self.values.items() if name not in gone}, **values}

    def without(self, *names: str) -> Self:
        return replace(self, values={name: value for name, value in self.values.items() if name not in names})

    def picking(self, pick: "Press") -> Self:
        """Changed by an option. Where both name several, as with targets, they are joined."""
        values = {name: _joined(self.values.get(name), value) for name, value in pick.values.items()}
        blanks = tuple(dict.fromkeys((*self.blanks, *pick.blanks)))
        changed = replace(self.without(*pick.blanks), blanks=blanks, trail=(*self.trail, *pick.trail))
        return changed.filled(values)


class Inputs(NamedTuple):
    """What was picked or typed around a button."""

    # Names the tap, so that the same tap sent twice is stored once.
    nonce: str = ""
    # The presses of the options that are picked.
    picks: Sequence[Press] = ()
    # What is on the keypad, for the first blank.
    number: str = ""
    # Faces of real dice, which follow those that the press holds.
    dice: str = ""
    # A form's values, by field.
    fields: Mapping[str, Any] = {}
    # Whole commands that are stored together with this one, as the awards at a session's end are.
    along: Sequence[Press] = ()
    # Whether the press is a menu's own, which is drawn again with just these picks and dice.
    redraws: bool = False

    @property
    def given(self) -> bool:
        """Whether anything was picked or typed."""
        return bool(self.picks or self.number or self.dice or self.fields or self.along)


NO_INPUTS = Inputs()


def request_for(application: Application, press: Press) -> Request:
    """Of a press that has no blanks left."""
    verb, values = write_verb(application.system.commands[press.verb]), dict(press.values)
    if "dice" in values:
        values["dice"] = press.dice
    for param in verb.params:
        if param.refers == COMMAND and not isinstance(line := values.get(param.name), Command | None):
            catalog = Catalog(application.system)
            values |= catalog.with_commands(verb, {param.name: str(line)}, casual=True)
    request = Request.of(verb.command, values, Presence.TABLE)
    if application.actor.hero and application.actor.must_ask(verb.command, values):
        return application.put_to_judge(request, application.actor.hero)
    return request._replace(declined=press.declined, seen=press.seen, tapped=True)


def _joined(before: object, value: Any) -> Any:
    if isinstance(before, tuple) and isinstance(value, tuple):
        return tuple(dict.fromkeys((*before, *value)))
    return value


_PRESS = TypeAdapter(Press)
