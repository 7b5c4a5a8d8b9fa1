"""Suggestions and a game's controls as the buttons that one reader is offered."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from cli.application.actors import Actor
from cli.application.controls.blanks import menu_to_fill
from cli.application.controls.presses import Press, request_for
from cli.application.rehearsal import Trials
from cli.application.service import Application
from cli.application.suggestions import can_follow, is_for_their_hero
from cli.verbs.controls import Button, Opens
from cli.verbs.forms import FormField, fields_of
from cli.verbs.games import game_of
from cli.verbs.verb import write_verb
from ledger.advice import TO_FILL, Named, Suggestion
from ledger.command import Command, params
from ledger.common.amending.amendments import Amendment
from ledger.common.asking import PartlyRequested
from ledger.errors import LedgerError, Malformed, Refusal
from ledger.story.requests import may_hold
from ledger.system import System
from projections.reuse import Reuse
from projections.view import View

_FRESH = Press()
# Fields that no rule reads, and amounts of which a rule that takes any will take one.
_FREE_WORDS = ("note", "reason")
_SMALL_NUMBERS = ("1", "10")


class Key(NamedTuple):
    """A button as it is drawn. One that `asks` begins a request to the Judge."""

    press: Press
    label: str
    detail: str = ""
    price: int | None = None
    asks: bool = False
    # The first entry that it takes back or restores, if it is Undo or Redo.
    amends: int | None = None


@lru_cache(1024)
def fields_for(actor: Actor, system: System[Any], verb: str) -> Sequence[FormField]:
    """Those that the actor may fill in, for the command itself or for a request."""
    command = system.commands[verb]
    fields = fields_of(write_verb(command), game_of(system.name).controls())
    if actor.hero:
        fields = [field for field in fields if not field.param.helper]
    if not actor.may_request(command):
        return [field for field in fields if actor.may_give(command, field.param.name)]
    held = {param.name for param in params(command) if param.positional or may_hold(system, command, param)}
    # A request is for one hero, so there is nothing to share out.
    names = {"note", *held} - {"split", "each"}
    return [field for field in fields if field.param.name in names]


class Buttons:
    """Those of one actor, drawn at the entry where `view` stands. They name it by its number, or else as `number`."""

    def __init__(self, application: Application, view: View, number: int | None = None) -> None:
        self.number = number or view.number
        self.application = application
        self.actor = application.actor
        self.view = view
        self.controls = application.game.controls()
        self.reuse = Reuse(view)
        self._obstacles: dict[str, LedgerError | None] = {}

    def title(self, verb: str) -> str:
        command = self.view.system.commands[verb]
        if issubclass(command, PartlyRequested) and self.actor.may_request(command):
            return command.requested_caption
        return command.titled()

    def fields(self, verb: str) -> Sequence[FormField]:
        return fields_for(self.actor, self.view.system, verb)

    def may_open(self, who: str) -> bool:
        """A player opens only the menus of their own hero."""
        return self.actor.judge or who == self.actor.hero

    def keys(self, offered: Iterable[Button | Suggestion], at_hand: Press = _FRESH) -> list[Key]:
        """Without those that would be refused. Each carries on from the press that is `at_hand`."""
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
        key = self.drawn(offered, at_hand, declined)
        return key if key and not self.obstacle(key.press) else None

    def drawn(
        self, offered: Button | Suggestion, at_hand: Press = _FRESH, declined: bool = False
    ) -> Key | None:
        """None if the actor may not follow it. The rules are not asked.

        A bare suggestion is advice about the present moment, so it is bound to it. So is any price.
        """
        does, detail, form = offered if isinstance(offered, Button) else Button(offered)
        if isinstance(does, Opens):
            if not self.may_open(does.who):
                return None
            return Key(Press(values=at_hand.carried, menu=does.name, who=does.who), does.label, detail)
        press = at_hand.then(does)
        command = self.view.system.commands.get(press.verb)
        if command is None:
            return None
        asks = self.actor.must_ask(command, press.values)
        if asks and not is_for_their_hero(self.actor, does, command):
            return None
        if not asks and not can_follow(self.actor, does, self.view, command):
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
        is_advice = isinstance(offered, Suggestion) and bool(does.verb)
        if (is_advice or does.price is not None) and not (press.blanks or form or asks):
            press = replace(press, seen=self.number)
        label = does.label or self._label(does, command)
        return Key(press, label, detail, does.price, asks and not at_hand.verb)

    def obstacle(self, press: Press, picks: Iterable[Press] = (), keypad: bool = False) -> LedgerError | None:
        """The refusal that a press would meet however its blanks were filled, with no way round it.

        It is found by rehearsal on the reader's own state, so it tells a player no secret.
        `picks` stand picked beside it, and a `keypad` fills its first blank.
        """
        # To rehearse a strike is to replay all that came after it, so `fixes` chooses when corrections are tried.
        if press.menu or press.form or self.view.system.commands[press.verb].section == Amendment.section:
            return None
        names = {param.name for param in write_verb(self.view.system.commands[press.verb]).params}
        for pick in picks:
            if pick.verb in ("", press.verb) and names >= pick.values.keys():
                press = press.picking(pick)
        if keypad and press.blanks:
            return self._to_all([press.filled({press.blanks[0]: number}) for number in _SMALL_NUMBERS])
        asked = repr((press.verb, sorted(press.values.items()), press.blanks))
        if asked not in self._obstacles:
            # Ways round that lead in a circle lead nowhere.
            self._obstacles[asked] = Refusal("That cannot be done now.")
            self._obstacles[asked] = (
                self._to_all(self._answers(press)) if press.blanks else self._to_whole(press)
            )
        return self._obstacles[asked]

    def ways_round(self, error: LedgerError, press: Press) -> bool:
        """Whether the refusal suggests a change to the press that can be made, such as paying from a pool."""
        changes = (way for advice in error.advice for way in advice.suggestions if not way.verb)
        return any(self.key(change, press) for change in changes)

    def _to_whole(self, press: Press) -> LedgerError | None:
        met: list[LedgerError | None] = []

        def passes(view: View) -> bool:
            met.append(self._refusal(press, view))
            return met[0] is None

        # A refusal is not kept, since whoever gets one may add to it.
        if self.reuse.made((self.actor, repr((press.verb, press.values))), passes):
            return None
        error = met[0] if met else self._refusal(press, self.view)
        return None if error is None or self.ways_round(error, press) else error

    def _refusal(self, press: Press, view: View) -> LedgerError | None:
        try:
            return Trials(self.actor, view).refusal(request_for(self.application, press))
        except (Refusal, Malformed) as malformed:
            return malformed

    def _to_all(self, possible: Iterable[Press]) -> LedgerError | None:
        answers: list[Press] = []
        for answer in possible:
            # The first will nearly always do, and then the others need not be drawn.
            if not (answers or answer.form or self.obstacle(answer)):
                return None
            answers.append(answer)
        whole = [answer for answer in answers if not answer.form]
        met: list[LedgerError] = []
        for answer in (*whole[:1], *whole[:0:-1]):
            if not (obstacle := self.obstacle(answer)):
                return None
            met.append(obstacle)
            # A refusal that is the same for the first answer and the last has nothing to do with the answer.
            if len(met) == 2 and met[0].cause == obstacle.cause:
                return obstacle
        return met[0] if met and whole == answers else None

    def _answers(self, press: Press) -> Iterator[Press]:
        """The press with its first blank filled in each way that can be foreseen."""
        name = press.blanks[0]
        if name in _FREE_WORDS:
            yield press.filled({name: "words"})
            return
        for button, keypad in self.reuse.step(_fillings, self.actor, press.verb, name, *press.values.items()):
            if not (key := self.drawn(button, press)):
                continue
            if keypad:
                yield from (key.press.filled({key.press.blanks[0]: number}) for number in _SMALL_NUMBERS)
            else:
                yield key.press

    def _label(self, suggestion: Suggestion, command: type[Command]) -> str:
        """For a suggestion that has none: all that it would fill in."""
        labels = {field.param.name: field.label for field in self.fields(command.verb)}
        changes = [_change(labels.get(name, name), value) for name, value in suggestion.fields.items()]
        return ", ".join([self.title(command.verb), *changes] if suggestion.verb else changes)


def _fillings(
    view: View, actor: Actor, verb: str, name: str, *given: tuple[str, Any]
) -> list[tuple[Button, bool]]:
    """The buttons for a blank, and whether each has a keypad. Their small print, which often changes, is left out."""
    field = next((field for field in fields_for(actor, view.system, verb) if field.param.name == name), None)
    if not (menu := field and menu_to_fill(view, Press(verb, dict(given)), field)):
        return []
    return [
        (button._replace(detail=""), bool(group.keypad)) for group in menu.groups for button in group.buttons
    ]


def _change(label: str, value: object) -> str:
    if value is None:
        return f"Without {label}"
    if value is True or value is TO_FILL:
        return label if value is True else f"{label}…"
    items = value if type(value) is tuple else (value,)
    return f"{label}: {', '.join(item.name if isinstance(item, Named) else str(item) for item in items)}"
