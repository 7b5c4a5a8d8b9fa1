"""A reader's buttons: advice, a game's menus, and the ways to fill a blank."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cli.application import Application
from cli.application.controls.buttons import Buttons, Key
from cli.application.controls.presses import Press
from cli.discord.messages import LONGEST_LABEL, MOST_CHOICES, Button, Offering, Picker, rows_of, shortened
from cli.discord.offers import Blank, Offer
from cli.discord.slash import hint_of
from cli.verbs import controls
from cli.verbs.catalog import Catalog
from cli.verbs.completion import Completer
from cli.verbs.forms import Field, fields_of
from cli.verbs.verb import WriteVerb, write_verb
from ledger.advice import TO_FILL, Suggestion, retry
from ledger.names import ID, created_in
from projections.view import View

MOST_BLANKS = 5


class Controls:
    """Drawn for one actor, at the entry where `view` stands."""

    def __init__(self, application: Application, view: View) -> None:
        self.view = view
        self.actor = application.actor
        self.keys = Buttons(application, view)
        self.game = self.keys.controls

    def advice(self, suggestions: Iterable[Suggestion], at_hand: Press | None = None) -> list[Button]:
        """Each acts once. Advice was itself the chance to declare something, so that is not asked again."""
        return [
            self.button(_label(key), replace(press, declined=press.declined or bool(it.verb)), once=True)
            for it in suggestions
            if (key := self.keys.key(it, at_hand)) and (press := Press.decoded(key.press))
        ]

    def button(self, label: str, press: Press, once: bool = False, typed: bool = False) -> Button:
        """Its blanks are `typed` into a form, unless there is a menu to fill the first from."""
        created = [created_in(it[0]) for it in ID.finditer(press.encoded())]
        anchor = self.view.number if once or press.seen else min(max([1, *created]), self.view.number)
        offer = Offer(
            press=press.encoded(),
            anchor=f"{anchor}:{self.view.history.log.hash_at(anchor)}",
            owner=self.actor.hero or "",
            once=once,
        )
        asks = press.blanks and not press.menu
        if press.form or (asks and (typed or not self.ways_to_fill(press))):
            title = self.keys.title(press.verb)
            offer = offer.model_copy(update={"title": title, "blanks": self._blanks(press)})
        return Button(shortened(label, LONGEST_LABEL), offer)

    def menu(self, opened: Press) -> Iterator[Offering]:
        """`opened` holds the options picked so far, which change each button whose verb has them."""
        if not (menu := self.game.menu(self.view, opened.menu, opened.who)):
            return
        for option in menu.options:
            if not any(name in opened.values for it in option.changes for name in it.fields):
                for change in (it for it in option.changes if it.label in option.picked):
                    opened = _picked(opened, option, change)
        if pickers := list(self._pickers(menu, opened)):
            yield Offering(f"With: {', '.join(opened.trail)}" if opened.trail else "", pickers)
        for group in menu.groups:
            buttons = [
                self.button(
                    _label(key), self._with(Press.decoded(key.press), opened), typed=bool(group.keypad)
                )
                for key in self.keys.keys(group.buttons)
            ]
            if buttons:
                yield Offering(group.title, rows_of(buttons), apart=True)

    def ways_to_fill(self, press: Press) -> controls.Menu | None:
        """For the first blank. None if it has to be typed."""
        field = self._fields(press).get(press.blanks[0])
        if field is None:
            return None
        param = field.param
        if menu := self.game.to_fill(self.view, press.verb, param.name, press.values):
            return menu
        if not (param.choices or param.refers in ("who", *self.view.system.sorts)) or param.many:
            return None
        names = [it.text for it in Completer(Catalog(self.view.system), self.view).values(param, "", None)]
        buttons = [controls.Button(retry(**{param.name: it}).labelled(it)) for it in names]
        return (
            controls.Menu(field.label, [controls.Group("", buttons)])
            if 0 < len(names) <= MOST_CHOICES
            else None
        )

    def filling(self, press: Press, menu: controls.Menu) -> Iterator[Offering]:
        yield Offering(menu.title, ())
        for group in menu.groups:
            buttons = []
            for key in self.keys.keys(group.buttons, press):
                after = Press.decoded(key.press)
                buttons.append(self.button(_label(key), after, typed=after.blanks[:1] == press.blanks[:1]))
            if buttons:
                yield Offering(group.title, rows_of(buttons), apart=True)

    def _pickers(self, menu: controls.Menu, opened: Press) -> Iterator[Picker]:
        usable = [it for it in self.view.system.commands.values() if self.actor.may_use(it)]
        changes = [
            (option, change)
            for option in sorted(menu.options, key=lambda it: it.rare)
            for change in option.changes
            if all(any(self.actor.may_give(it, name) for it in usable) for name in change.fields)
        ]
        for start in range(0, len(changes), MOST_CHOICES):
            some = changes[start : start + MOST_CHOICES]
            items = [
                self.button(f"{it.title}: {change.label}", _picked(opened, it, change)) for it, change in some
            ]
            titles = ", ".join(dict.fromkeys(option.title for option, _ in some))
            yield Picker(shortened(f"First pick: {titles}", LONGEST_LABEL), items)

    def _with(self, press: Press, opened: Press) -> Press:
        if press.menu:
            return replace(press, values=opened.values, blanks=opened.blanks, trail=opened.trail)
        fields = self._fields(press)
        press = press.filled({name: value for name, value in opened.values.items() if name in fields})
        blanks = {name: TO_FILL for name in opened.blanks if name in fields}
        return press.then(retry(**blanks)) if blanks else press

    def _verb(self, press: Press) -> WriteVerb:
        return write_verb(self.view.system.commands[press.verb])

    def _fields(self, press: Press) -> dict[str, Field]:
        """Those that this actor may fill in."""
        verb = self._verb(press)
        return {
            it.param.name: it
            for it in fields_of(verb, self.game.fields)
            if self.actor.may_give(verb.command, it.param.name)
            or (self.actor.may_request(verb.command) and it.param.name in verb.command.model_fields)
        }

    def _blanks(self, press: Press) -> tuple[Blank, ...]:
        """Those that must be filled, then a form's usual fields."""
        fields = self._fields(press)
        names = [name for name in press.blanks if name in fields]
        if press.form:
            others = sorted(fields.values(), key=lambda it: not it.usual)
            names += [
                it.param.name
                for it in others
                if not it.param.switch and it.param.name not in (*names, *press.values)
            ]
        return tuple(
            Blank(
                name=name, label=fields[name].label, hint=hint_of(fields[name]), required=name in press.blanks
            )
            for name in names[:MOST_BLANKS]
        )


def offering(text: str, buttons: Sequence[Button]) -> Offering:
    return Offering(text, rows_of(buttons))


def _label(key: Key) -> str:
    """The price is never the part that is cut."""
    price = "" if key.price is None else f" ({key.price:,})"
    words = " · ".join(filter(None, [f"Ask: {key.label}" if key.asks else key.label, key.detail]))
    return shortened(words, LONGEST_LABEL - len(price)) + price


def _picked(opened: Press, option: controls.Option, change: Suggestion) -> Press:
    after = opened.then(change)
    if option.several:
        joined = {
            name: tuple(dict.fromkeys((*before, *value)))
            for name, value in after.values.items()
            if isinstance(value, tuple) and isinstance(before := opened.values.get(name), tuple)
        }
        return replace(after.filled(joined), trail=tuple(dict.fromkeys(after.trail)))
    replaced = {it.label for it in option.changes}
    return replace(after, trail=(*(it for it in opened.trail if it not in replaced), change.label))
