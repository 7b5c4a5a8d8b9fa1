"""Suggestions and a game's controls as the buttons that one reader is offered."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from cli.application.actors import subject_of
from cli.application.controls.presses import Press
from cli.application.service import Application
from cli.verbs.controls import Button, Opens
from cli.verbs.forms import Field, fields_of
from cli.verbs.verb import write_verb
from ledger.advice import TO_FILL, Advice, Named, Suggestion, retry
from ledger.command import Command, params
from ledger.grammar import Param
from ledger.story.requests import may_hold
from projections.view import View

_FRESH = Press()


class Key(NamedTuple):
    """A button as it is drawn. One that `asks` begins a request to the Judge."""

    press: Press
    label: str
    detail: str = ""
    price: int | None = None
    asks: bool = False


class Buttons:
    """Those of one actor, drawn at the entry where `view` stands."""

    def __init__(self, application: Application, view: View) -> None:
        self.application = application
        self.actor = application.actor
        self.view = view
        self.controls = application.game.controls()

    def title(self, verb: str) -> str:
        return self.view.system.commands[verb].titled()

    def fields(self, verb: str) -> list[Field]:
        """Those that the actor may fill in, for the command itself or for a request."""
        command = self.view.system.commands[verb]
        fields = fields_of(write_verb(command), self.controls)
        return [field for field in fields if self.may_give(command, field.param)]

    def may_give(self, command: type[Command], param: Param) -> bool:
        if not self.actor.may_request(command):
            return self.actor.may_give(command, param.name)
        own = param.name in command.model_fields and param.name not in ("split", "each")
        return param.name == "note" or (own and (param.positional or may_hold(self.view.system, param)))

    def may_open(self, who: str) -> bool:
        """A player opens only the menus of their own hero."""
        return self.actor.judge or who == self.actor.hero

    def keys(self, offered: Iterable[Button | Suggestion], at_hand: Press = _FRESH) -> list[Key]:
        """Without those that the actor cannot follow. Each carries on from the press that is `at_hand`."""
        offered = list(offered)
        verbs = Counter(way.verb for way in offered if isinstance(way, Suggestion) and way.verb)
        # Where advice offers one verb in several ways, choosing among them is the declaration.
        keys = (
            self.key(way, at_hand, isinstance(way, Suggestion) and verbs[way.verb] > 1) for way in offered
        )
        return [key for key in keys if key]

    def key(
        self, offered: Button | Suggestion, at_hand: Press = _FRESH, declined: bool = False
    ) -> Key | None:
        """A bare suggestion is advice about the present moment, so it is bound to it. So is any price."""
        does, detail, form = offered if isinstance(offered, Button) else Button(offered)
        if isinstance(does, Opens):
            if not self.may_open(does.who):
                return None
            return Key(Press(values=at_hand.carried, menu=does.name, who=does.who), does.label, detail)
        press = at_hand.then(does)
        command = self.view.system.commands.get(press.verb)
        if command is None or not self._may_follow(does, command):
            return None
        missing = (
            param.name for param in params(command) if param.required and param.name not in press.values
        )
        press = replace(
            press,
            blanks=tuple(dict.fromkeys((*press.blanks, *missing))),
            form=form,
            declined=declined or press.declined,
        )
        asks = self.actor.may_request(command)
        is_advice = isinstance(offered, Suggestion) and bool(does.verb)
        if (is_advice or does.price is not None) and not (press.blanks or form or asks):
            press = replace(press, seen=self.view.number)
        label = does.label or self._label(does, command)
        return Key(press, label, detail, does.price, asks and not at_hand.verb)

    def _label(self, suggestion: Suggestion, command: type[Command]) -> str:
        """For a suggestion that has none: all that it would fill in."""
        labels = {field.param.name: field.label for field in self.fields(command.verb)}
        changes = [_change(labels.get(name, name), value) for name, value in suggestion.fields.items()]
        return ", ".join([self.title(command.verb), *changes] if suggestion.verb else changes)

    def _may_follow(self, suggestion: Suggestion, command: type[Command]) -> bool:
        if not self.actor.may_request(command):
            return self.application.allowed(Advice("", (suggestion,)), self.view, command) is not None
        subject = suggestion.fields.get(subject_of(command).name)
        return subject != "party" and all(named.id == self.actor.hero for named in retry(who=subject).names())


def _change(label: str, value: object) -> str:
    if value is None:
        return f"Without {label}"
    if value is True or value is TO_FILL:
        return label if value is True else f"{label}…"
    items = value if type(value) is tuple else (value,)
    return f"{label}: {', '.join(item.name if isinstance(item, Named) else str(item) for item in items)}"
