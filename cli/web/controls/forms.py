"""Any writing verb as a form, with the names and suggestions of the moment."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from markupsafe import Markup

from cli.application.controls.buttons import Buttons
from cli.application.controls.presses import Press
from cli.verbs.forms import FIELDS, Field, Part, fields_of, plain
from cli.verbs.verb import WriteVerb
from cli.web.controls.paper import ON_PAPER
from cli.web.controls.parts import Row, rows_typed, written
from cli.web.pages.markup import render
from ledger.grammar import Param
from ledger.model.resolver import ANY
from ledger.model.state import CHARACTER
from projections.story.requests import waiting_requests
from projections.view import View

MOST_SUGGESTIONS = 200
# Begins the name of each of a form's inputs.
PREFIX = "f."
# What a request may not carry.
_NOT_REQUESTED = ("dice", "secret", "by", "for_session", "split", "each")
# These may name someone who has retired, so they are typed.
_TYPED = (("character return", "who"), ("character add", "like"))
# These concern only the players' characters.
_OF_THE_PARTY = (("session start", "absent"), ("downtime", "but"))
# The fields of every game whose parts are named in the page's words.
IN_PARTS = {"check.values": FIELDS["check.values"]._replace(parts=ON_PAPER)}

# What a form sent, by name and in order.
Inputs = Sequence[tuple[str, str]]


class Input(NamedTuple):
    """`kind` is switch, select, several, lines, parts or text. The `options` of a text are only suggestions."""

    field: Field
    kind: str
    given: Sequence[str]
    options: Sequence[tuple[str, str]] = ()
    parts: Sequence[Part] = ()
    rows: Sequence[Row] = ()


def form_html(
    buttons: Buttons, verb: WriteVerb, press: Press, typed: Mapping[str, Any], inputs: Inputs = ()
) -> Markup:
    """It asks for whatever the press has not settled.

    A submission is shown again from its values, which are `typed`, and from the parts among its `inputs`.
    """
    actor, command = buttons.actor, verb.command
    asks = actor.may_request(command)
    fields = [
        it._replace(usual=it.usual or it.param.name in press.blanks)
        for it in _fields(buttons, verb)
        if it.param.name not in press.values
        and (it.param.required or len(it.param.choices) != 1)
        and not (it.param.name == "player" and press.values.get("npc"))
        and (it.param.name not in _NOT_REQUESTED if asks else actor.may_give(command, it.param.name))
    ]
    whose = subjects(buttons.view, press.values)
    return render(
        "table/form",
        title=buttons.title(verb.name),
        summary=plain(verb.summary),
        press=replace(press, blanks=(), form=False).encoded(),
        inputs=[_input(buttons.view, verb, it, typed.get(it.param.name, ()), whose, inputs) for it in fields],
        prefix=PREFIX,
        number=buttons.view.number,
        asks=asks,
    )


def _fields(buttons: Buttons, verb: WriteVerb) -> list[Field]:
    return fields_of(verb, {**IN_PARTS, **buttons.controls.fields})


def values_typed(verb: WriteVerb, typed: Inputs) -> dict[str, Any]:
    """What a form's inputs hold, by field. An empty one is left out."""
    values: dict[str, Any] = {}
    for param in verb.params:
        texts = [text for name, it in typed if name == PREFIX + param.name and (text := it.strip())]
        if not texts:
            continue
        if param.many:
            values[param.name] = tuple(
                line for it in texts for line in map(str.strip, it.splitlines()) if line
            )
        else:
            values[param.name] = True if param.switch else ",".join(texts)
    return values


def values_in_parts(buttons: Buttons, verb: WriteVerb, press: Press, typed: Inputs) -> dict[str, Any]:
    """The values of the fields that were given in parts."""
    who = next(iter(subjects(buttons.view, press.values)), None)
    return {
        it.param.name: written(buttons.view, it, rows, who)
        for it in _fields(buttons, verb)
        if it.parts and (rows := rows_typed(PREFIX + it.param.name, typed))
    }


def subjects(view: View, values: Mapping[str, Any]) -> list[str]:
    """The characters whom a command's first argument names by their ids."""
    named = values.get("who") or values.get("name") or ()
    return [it for it in (named if isinstance(named, tuple) else (named,)) if it in view.in_play()]


def names_for(view: View, verb: str, param: Param) -> list[tuple[str, str]] | None:
    """The values and labels to choose from, or None if the field is not a choice."""
    if param.choices:
        return [(it, it.capitalize()) for it in param.choices]
    if param.refers == "thread":
        return [(it.title, it.title) for it in view.state.threads.values()]
    if param.refers == "request":
        return [(str(it["entry"]), it["text"]) for it in waiting_requests(view)]
    if param.refers not in ("who", ANY, *view.system.sorts) or (verb, param.name) in _TYPED:
        return None
    if (verb, param.name) in _OF_THE_PARTY:
        return [(who, view.name(who)) for who in view.player_characters()]
    return list(_named(view, param))


def suggestions_for(view: View, param: Param, whose: Sequence[str]) -> list[str]:
    """What a typed field is likely to hold, for these characters or else for any."""
    if not param.refers:
        return []
    asked: Sequence[str | None] = whose or view.in_play() or [None]
    found = dict.fromkeys(it for who in asked for it in view.system.suggest(view.state, param.refers, who))
    return list(found)[:MOST_SUGGESTIONS]


def _input(
    view: View, verb: WriteVerb, field: Field, value: object, whose: Sequence[str], inputs: Inputs
) -> Input:
    param = field.param
    given = [str(it) for it in (value if isinstance(value, tuple) else (value,))]
    # A value that came whole, as in a POST to `do`, is shown again whole.
    if field.parts and not given:
        parts = field.parts.of(view, next(iter(whose), None))
        return Input(field, "parts", given, parts=parts, rows=rows_typed(PREFIX + param.name, inputs))
    if param.switch or param.many:
        return Input(field, "switch" if param.switch else "lines", given)
    if (names := names_for(view, verb.name, param)) is None:
        return Input(field, "text", given, [(it, it) for it in suggestions_for(view, param, whose)])
    if param.refers == "who":
        return Input(field, "several", ",".join(given).split(","), names)
    return Input(field, "select", given, names)


def _named(view: View, param: Param) -> Iterator[tuple[str, str]]:
    state = view.state
    if param.refers == "who" and param.positional and view.resolver.party() and not view.players:
        yield "party", "The party"
    sorts = {"who": (CHARACTER,), ANY: view.system.sorts}.get(param.refers, (param.refers,))
    listed = [(who, it) for who, it in state.current().items() if it.sort in sorts]
    yield from ((who, it.name) for who, it in sorted(listed, key=lambda it: it[1].npc))
    if param.refers == "who":
        yield from ((group, f"Every {group}") for group in view.resolver.groups())
