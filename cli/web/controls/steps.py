"""What the page asks next: a menu, the rest of a command, a question of the rules, or a die."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from cli.application import Asked, DieNeeded, Forbidden
from cli.application.actors import subject_of
from cli.application.controls.buttons import Buttons, Key
from cli.application.controls.presses import Press
from cli.verbs.catalog import sections
from cli.verbs.controls import CHARACTER_MENU, Button, Group, Menu, Opens, Option
from cli.verbs.forms import Field, fields_of
from cli.verbs.verb import WriteVerb, write_verb
from cli.web.controls.commands import values_posted
from cli.web.controls.forms import Inputs, form_html, names_for, subjects, suggestions_for
from cli.web.controls.session_end import grid_html
from cli.web.pages.addresses import Addresses
from cli.web.pages.markup import render
from cli.web.pages.menus import menu_html
from cli.web.pages.table import EVERY_VERB, SESSION_END
from ledger.advice import TO_FILL, Suggestion, retry
from ledger.common.founding import Init
from ledger.errors import Refusal

MOST_CHOICES = 40
# The verbs that have a page in place of a form, with its address.
_ON_A_PAGE = {"rules set": "house-rules"}


class Steps:
    def __init__(self, buttons: Buttons) -> None:
        self.buttons = buttons
        self.view = buttons.view

    def menu(self, name: str, who: str, picked: Sequence[str] = ()) -> Markup:
        """Options that were `picked` in the menu before stay so, in plain view."""
        view, actor = self.view, self.buttons.actor
        if who and who not in view.in_play():
            raise Refusal("That character is no longer in play.")
        if not actor.judge and (name == SESSION_END or who not in ("", actor.hero)):
            raise Forbidden("That is for the Judge.")
        if name == SESSION_END:
            return self._step("End the session", grid_html(self.buttons))
        menu = self.buttons.controls.menu(view, name, who)
        if name == EVERY_VERB or (menu is None and name == CHARACTER_MENU):
            menu, name = self._every_verb(who or actor.hero or ""), EVERY_VERB
        if menu is None:
            raise Refusal("Those controls are no longer offered.", "Look at the table again.")
        menu = menu._replace(options=[_still_picked(it, picked) for it in menu.options])
        more = Button(Opens(EVERY_VERB, who, "Other…"))
        body = menu_html(self.buttons, menu) or Markup("<p>There is nothing to do here now.</p>")
        extra = self.buttons.keys([more]) if name == CHARACTER_MENU else []
        everything = name == EVERY_VERB
        pages = _ON_A_PAGE if everything and actor.judge and not who else {}
        links = [(address, self.buttons.title(verb)) for verb, address in pages.items()]
        return self._step(menu.title, body, who=who, extra=extra, links=links, everything=everything)

    def rest_of(self, verb: WriteVerb, press: Press) -> Markup:
        """Asks for the first blank, or with a form for all of them if one has to be typed."""
        fields = {it.param.name: it for it in fields_of(verb, self.buttons.controls.fields)}
        blanks = [fields[name] for name in press.blanks if name in fields]
        menus = [] if press.form else [self._to_fill(verb, press, it) for it in blanks]
        if not (menus and all(menus) and (menu := menus[0])):
            return self.form(verb, press, {})
        return self._step(menu.title, menu_html(self.buttons, menu, press), trail=self._trail(press))

    def form(self, verb: WriteVerb, press: Press, typed: Mapping[str, Any], inputs: Inputs = ()) -> Markup:
        body = form_html(self.buttons, verb, press, typed, inputs)
        title = self.buttons.title(verb.name)
        return self._step(title, body, trail=[it for it in self._trail(press) if it != title])

    def question(self, asked: Asked, press: Press) -> Markup:
        question = asked.question
        keys = self.buttons.keys(question.answers, press)
        if not question.may_give_up:
            keys.append(Key(replace(press, declined=True).encoded(), "No"))
        body = render("table/question", quotes=asked.quotes, keys=keys)
        return self._step(question.text, body, trail=self._trail(press))

    def die(self, needed: DieNeeded, press: Press) -> Markup:
        body = render("table/die", quotes=needed.quotes, sides=needed.wanted.sides, press=press.encoded())
        return self._step(f"Roll a {needed.label}", body, trail=self._trail(press))

    def _step(self, title: str, body: Markup, **parts: Any) -> Markup:
        parts = {"who": "", "trail": (), "extra": (), "links": (), "everything": False, **parts}
        return render("table/step", title=title, body=body, to=Addresses(), **parts)

    def _trail(self, press: Press) -> Sequence[str]:
        names = [self.view.name(who) for who in subjects(self.view, press.values)]
        command = self.view.system.commands.get(press.verb)
        asks = ["Asking the Judge"] if command and self.buttons.actor.may_request(command) else []
        return list(dict.fromkeys([*asks, *names, *press.trail]))

    def _to_fill(self, verb: WriteVerb, press: Press, field: Field) -> Menu | None:
        """None if the field has to be typed."""
        name, view = field.param.name, self.view
        if menu := self.buttons.controls.to_fill(view, verb.name, name, press.values):
            return menu
        title = self.buttons.title(verb.name)
        if field.number:
            return Menu(title, [Group("", [Button(retry(**{name: TO_FILL}).labelled(title))], field.label)])
        choices = names_for(view, verb.name, field.param)
        likely = choices or [
            (it, it) for it in suggestions_for(view, field.param, subjects(view, press.values))
        ]
        if not 0 < len(likely) <= MOST_CHOICES or field.param.many:
            return None
        offered = [Button(retry(**{name: value}).labelled(label)) for value, label in likely]
        if not choices:
            offered.append(Button(retry().labelled("Other…"), form=True))
        return Menu(field.label, [Group("", offered)])

    def _every_verb(self, who: str) -> Menu:
        """With `who`, only the verbs that can be about that character, who is filled in."""
        commands = self.view.system.commands
        verbs = [
            write_verb(it)
            for it in commands.values()
            if not issubclass(it, Init) and it.verb not in _ON_A_PAGE
        ]
        groups = [
            Group(title, [button for verb in members if (button := self._opening(commands[verb.name], who))])
            for title, members in sections(verbs).items()
        ]
        return Menu(f"More for {self.view.name(who)}" if who else "Everything else", groups)

    def _opening(self, command: Any, who: str) -> Button | None:
        fields: dict[str, object] = {}
        if who:
            takes_one = any(it.positional for it in write_verb(command).params)
            subject = subject_of(command) if takes_one else None
            if subject and subject.refers in ("who", "character"):
                named = self.view.state.named(who)
                fields[subject.name] = (named,) if subject.refers == "who" else named
            elif not self.buttons.actor.may_request(command):
                return None
        if command.verb == "request" and not self.buttons.actor.judge:
            return None
        return Button(Suggestion(command.verb, fields, self.buttons.title(command.verb)), form=True)


def _still_picked(option: Option, picked: Sequence[str]) -> Option:
    kept = [it.label for it in option.changes if it.label in picked]
    return option._replace(picked=kept, rare=False) if kept else option


def form_posted(buttons: Buttons | None, typed: Mapping[str, str]) -> Markup:
    """The form that a POST to `do` names, filled in. Empty if it is not this reader's."""
    command = buttons.view.system.commands.get(typed.get("form", "").replace("-", " ")) if buttons else None
    if not (buttons and command and buttons.actor.may_use(command)):
        return Markup()
    verb = write_verb(command)
    return Steps(buttons).form(verb, Press(verb.name), values_posted(verb, typed))
