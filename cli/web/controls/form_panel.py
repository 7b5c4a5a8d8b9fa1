"""The forms that one link is offered, with the names and suggestions of the moment."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from cli.application import Application
from cli.application.requests import values_of
from cli.verbs.forms import COMMON, Field, Form
from cli.verbs.verb import Verb, write_verb
from cli.web.controls.commands import field_names
from ledger.advice import Suggestion
from ledger.grammar import Param
from ledger.model.state import CHARACTER
from projections.view import View

MOST_SUGGESTIONS = 200


class Control(NamedTuple):
    """`kind` is hidden, switch, select, lines or text. The `options` of a text are only suggestions."""

    field: Field
    kind: str
    value: str
    required: bool = False
    options: Sequence[tuple[str, str]] = ()


class Choice(NamedTuple):
    """A button for something that the table is waiting on. `typed` fills in the form of `verb`."""

    title: str
    verb: str
    typed: Mapping[str, str]


class FormPanel:
    """`typed` is a submission to show again, and `focus` the character whose page this is."""

    def __init__(
        self, application: Application, view: View, typed: Mapping[str, str], focus: str | None = None
    ) -> None:
        self.view = view
        self.application = application
        self.actor = application.actor
        self.typed = typed
        self.focus = focus
        self.kit = application.game.kit()
        self.nonce = secrets.token_hex(8)

    @cached_property
    def forms(self) -> list[Form]:
        return [
            form
            for form in (*self.kit.forms, *COMMON)
            if self.actor.may_use(self.view.system.commands[form.verb])
        ]

    @property
    def chosen(self) -> str:
        names = [form.name for form in self.forms if form.fields]
        if self.typed.get("form") in names:
            return self.typed["form"]
        return names[0] if self._in_play else "character-add"

    @property
    def choices(self) -> list[tuple[str, list[Choice]]]:
        return [
            (who.name, [self._choice(it) for it in advice.suggestions])
            for who, advice in self.application.choices(self.view)
        ]

    def controls(self, form: Form) -> list[Control]:
        verb = write_verb(self.view.system.commands[form.verb])
        typed = self.typed if self.typed.get("form") == form.name else {}
        return [
            self._control(verb, field, typed.get(field.name, ""))
            for field in form.fields
            if self.actor.may_give(verb.command, field.param(verb).name)
        ]

    @cached_property
    def _in_play(self) -> list[str]:
        if self.actor.hero:
            return [self.actor.hero]
        return sorted(self.view.in_play(), key=lambda who: self.view.state.roster[who].npc)

    def _choice(self, suggestion: Suggestion) -> Choice:
        names = field_names(write_verb(self.view.system.commands[suggestion.verb]))
        typed = {
            names[name]: ",".join(value) if isinstance(value, tuple) else str(value)
            for name, value in values_of(suggestion).items()
        }
        price = "" if suggestion.price is None else f" ({suggestion.price:,})"
        return Choice(suggestion.label + price, suggestion.verb, typed)

    def _control(self, verb: Verb, field: Field, value: str) -> Control:
        param, required = field.param(verb), field.required(verb)
        if field.key == 0 and self.actor.hero:
            return Control(field, "hidden", self.actor.hero)
        if param.switch or param.many:
            return Control(field, "switch" if param.switch else "lines", value, required)
        several = param.refers == "who" and field.key != 0
        if param.refers in ("who", "any", *self.view.system.sorts) and not several:
            value = value or (field.key == 0 and self.focus) or ""
            return Control(field, "select", value, required, list(self._named(param)))
        if choices := param.choices:
            return Control(field, "select", value, required, [(it, it) for it in choices])
        return Control(field, "text", value, required, [(it, it) for it in self._suggestions(param.refers)])

    def _named(self, param: Param) -> Iterator[tuple[str, str]]:
        view = self.view
        sort = param.refers if param.refers in view.system.sorts else CHARACTER
        named = self._in_play if sort == CHARACTER and self.actor.judge else view.listed(sort)
        yield from ((who, view.name(who)) for who in named if not view.state.roster[who].retired)
        if param.refers == "who" and named:
            yield from ((group, f"Every {group}") for group in view.resolver.groups())
            yield "party", "The party"

    def _suggestions(self, refers: str) -> list[str]:
        suggest, state = self.view.system.suggest, self.view.state
        found = (
            dict.fromkeys(it for who in self._in_play for it in suggest(state, refers, who)) if refers else {}
        )
        return list(found)[:MOST_SUGGESTIONS]
