"""What a field can hold at the moment: names to choose from, or likely words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cli.application.controls.presses import Press
from cli.common.foes import lately_retired
from cli.common.sheets import bring_back
from cli.verbs.controls import Button, Group, Menu
from cli.verbs.forms import FormField
from cli.verbs.games import game_of
from ledger.advice import TO_FILL, retry
from ledger.grammar import Param
from ledger.model.counters import COUNTER, counters
from ledger.model.resolver import ANY
from ledger.model.state import CHARACTER
from projections.lens import counter_label
from projections.sheets import MOST_PEOPLE, latest_people
from projections.story.requests import waiting_requests
from projections.view import View

MOST_SUGGESTIONS = 200
MOST_CHOICES = 40


def subjects(view: View, values: Mapping[str, Any]) -> list[str]:
    """The characters whom a command's first argument names by their ids."""
    named = values.get("who") or values.get("name") or ()
    return [who for who in (named if isinstance(named, tuple) else (named,)) if who in view.in_play()]


def names_for(view: View, param: Param) -> list[tuple[str, str]] | None:
    """The values and labels to choose from, or None if the field is not a choice."""
    if param.choices:
        return [(choice, choice.capitalize()) for choice in param.choices]
    if param.refers == COUNTER:
        return [(name, counter_label(name)) for name in counters(view.state)]
    if param.refers == "thread":
        return [(thread.title, thread.title) for thread in view.state.threads.values()]
    if param.refers == "request":
        return [(str(request["entry"]), request["text"]) for request in waiting_requests(view)]
    if param.refers not in ("who", ANY, *view.system.sorts) or param.wording.among == "anyone":
        return None
    if param.wording.among == "those away":
        # Whoever retired long ago is brought back from their own page.
        away = (who for who in (*view.in_play(), *lately_retired(view)) if bring_back(view, who))
        return [(who, view.name(who)) for who in away] or None
    if param.wording.among == "the party":
        return [(who, view.name(who)) for who in view.player_characters()]
    return list(_named(view, param))


def suggestions_for(view: View, param: Param, whose: Sequence[str]) -> list[str]:
    """What a typed field is likely to hold, for these characters or else for any."""
    if not param.refers:
        return []
    asked: Sequence[str | None] = whose or view.in_play() or [None]
    found = dict.fromkeys(it for who in asked for it in view.system.suggest(view.state, param.refers, who))
    return list(found)[:MOST_SUGGESTIONS]


def sample_for(view: View, press: Press, param: Param) -> object:
    """A value that the field is likely to take."""
    if param.switch:
        return True
    names = [value for value, _ in names_for(view, param) or ()]
    value = next(iter(names or suggestions_for(view, param, subjects(view, press.values))), "2")
    return (value,) if param.many else value


def menu_to_fill(view: View, press: Press, field: FormField) -> Menu | None:
    """None if the field has to be typed."""
    param, controls = field.param, game_of(view.system.name).controls()
    if menu := controls.to_fill(view, press.verb, param.name, press.values):
        return menu
    title = view.system.commands[press.verb].titled()
    if field.number:
        keypad = Group("", [Button(retry(**{param.name: TO_FILL}).labelled(title))], field.label)
        hint = controls.hints(view, press.verb, press.values).get(param.name)
        return Menu(title, [keypad], notes=[hint] if hint else [])
    choices = names_for(view, param)
    likely = choices or [
        (words, words) for words in suggestions_for(view, param, subjects(view, press.values))
    ]
    if not 0 < len(likely) <= MOST_CHOICES or param.many:
        return None
    offered = [Button(retry(**{param.name: value}).labelled(label)) for value, label in likely]
    if not choices:
        offered.append(Button(retry().labelled("Other…"), form=True))
    return Menu(field.label, [Group("", offered)])


def _named(view: View, param: Param) -> Iterator[tuple[str, str]]:
    state = view.state
    if param.refers == "who" and param.positional and view.resolver.party() and not view.players:
        yield "party", "The party"
    sorts = {"who": (CHARACTER,), ANY: view.system.sorts}.get(param.refers, (param.refers,))
    listed = [(who, listing) for who, listing in state.current().items() if listing.sort in sorts]
    yield from ((who, listing.name) for who, listing in sorted(listed, key=lambda it: it[1].npc))
    if param.people:
        # Whoever was added long ago is reached from their dossier.
        yield from ((who, view.name(who)) for who in latest_people(view, MOST_PEOPLE))
    if param.refers == "who":
        yield from ((group, f"Every {group}") for group in view.resolver.groups())
