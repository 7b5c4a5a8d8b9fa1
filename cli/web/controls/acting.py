"""A POST to `act`: a button with whatever was picked or typed around it, or the command box."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from markupsafe import Markup

from cli.application import (
    Application,
    Asked,
    DieNeeded,
    Forbidden,
    Outcome,
    Presence,
    Previewed,
    Refused,
    Request,
)
from cli.application.actors import check_allowed
from cli.application.controls.buttons import Buttons
from cli.application.controls.presses import Press
from cli.application.together import submit_together
from cli.verbs.catalog import Catalog
from cli.verbs.forms import fields_of
from cli.verbs.parsing import HelpWanted
from cli.verbs.verb import WriteVerb, parse_int
from cli.web.controls import commands
from cli.web.controls.forms import PREFIX, values_in_parts, values_typed
from cli.web.controls.results import refusal_html, reply_html
from cli.web.controls.session_end import awards_ticked
from cli.web.controls.steps import Steps
from ledger.common.founding import Init
from ledger.errors import LedgerError, Malformed, StoreError
from ledger.grammar import COMMAND
from projections.document import Line, Verbatim


class Answer(NamedTuple):
    """What the dock shows next. If it `keeps_step`, a page with scripts leaves its open form as it is."""

    step: Markup = Markup()
    result: Markup = Markup()
    status: int = 200
    keeps_step: bool = False
    # A refused line, for the command box to show again.
    line: str = ""


class Action:
    """One submission. `typed` are its inputs in order, and `holder` is whose link sent it."""

    def __init__(
        self, application: Application, catalog: Catalog, holder: str, typed: Sequence[tuple[str, str]]
    ) -> None:
        self.application = application
        self.catalog = catalog
        self.holder = holder
        self.typed = typed
        self.inputs = dict(typed)
        # What a refusal is about, as far as it is known by then.
        self._verb: WriteVerb | None = None
        self._press: Press | None = None
        self._form: Press | None = None

    @cached_property
    def buttons(self) -> Buttons:
        """Drawn on first use, which is after anything has been stored."""
        return Buttons(self.application, self.application.view())

    def answer(self) -> Answer:
        try:
            return self._line() if "line" in self.inputs else self._button()
        except StoreError as error:
            if not self.application.actor.judge:
                raise
            return self._refused(error)
        except LedgerError as error:
            return self._refused(error)

    def _line(self) -> Answer:
        try:
            call = commands.read_line(self.application, self.catalog, self.inputs["line"])
        except HelpWanted as wanted:
            return Answer(result=reply_html(self.buttons, [Verbatim(wanted.text)]))
        # A request holds a whole command, which no button could carry on.
        if not isinstance(call.verb, WriteVerb) or call.json or _holds_command(call.verb):
            blocks = commands.submit(self.application, self.catalog, self.holder, self.inputs)
            return Answer(result=reply_html(self.buttons, blocks))
        self._verb = call.verb
        return self._write(call.verb, Press(call.verb.name, call.values))

    def _button(self) -> Answer:
        press = Press.decoded(self.inputs.get("press", ""))
        if press.menu:
            picked = [label for change in self._changes() for label in change.trail]
            return Answer(Steps(self.buttons).menu(press.menu, press.who, picked))
        self._verb = verb = self._verb_of(press)
        if any(name.startswith(PREFIX) for name in self.inputs):
            self._form = press
        press = self._completed(verb, press)
        if press.form or press.blanks:
            return Answer(Steps(self.buttons).rest_of(verb, press))
        return self._write(verb, press)

    def _changes(self) -> list[Press]:
        """The options that were picked."""
        return [Press.decoded(text) for name, text in self.typed if name.startswith("with.")]

    def _verb_of(self, press: Press) -> WriteVerb:
        verb = self.catalog.get(press.verb)
        if not isinstance(verb, WriteVerb) or issubclass(verb.command, Init):
            raise Malformed("There is no such button.", "Load the page again.")
        if not self.application.actor.may_request(verb.command):
            check_allowed(self.application.actor, self.catalog.system, verb.command, ())
        return verb

    def _completed(self, verb: WriteVerb, press: Press) -> Press:
        """With the options picked, the number on the keypad, the fields of a form and any dice."""
        known = {it.param.name for it in fields_of(verb, {})}
        asks = self.application.actor.may_request(verb.command)
        for change in self._changes():
            if known.issuperset((*change.values, *change.blanks)):
                joined = {name: _joined(press.values.get(name), it) for name, it in change.values.items()}
                blanks, trail = (*press.blanks, *change.blanks), (*press.trail, *change.trail)
                press = replace(press, blanks=blanks, trail=trail).filled(joined)
        if (number := self.inputs.get("number", "").strip()) and press.blanks:
            press = press.filled({press.blanks[0]: number})
        press = press.filled(
            {name: it for name, it in values_typed(verb, self.typed).items() if name in known}
        )
        if self._form:
            # `self.buttons` must not be drawn before the command is stored.
            before = Buttons(self.application, self.application.view())
            press = press.filled(values_in_parts(before, verb, press, self.typed))
        if (faces := self.inputs.get("dice", "").strip()) and not asks:
            press = press.filled({"dice": f"{press.values.get('dice', '')} {faces}".strip()})
        if not press.values.keys() <= known | {"dry_run", "key"}:
            raise Malformed("That is not one of this page's buttons.", "Load the page again.")
        if press.seen and (glanced := parse_int(self.inputs.get("seen"), "The entry")):
            press = replace(press, seen=min(press.seen, glanced))
        return replace(press, declined=press.declined or "declined" in self.inputs)

    def _write(self, verb: WriteVerb, press: Press) -> Answer:
        # A way out of a refusal is a new decision, so it is not bound to the first button's moment.
        self._press = replace(press, seen=None)
        request = self._request(verb, press)
        ticked = list(awards_ticked(self.typed))
        if ticked and not self.application.actor.judge:
            raise Forbidden("That is for the Judge.")
        awards = [self._request(self._verb_of(it), it) for it in ticked]
        if awards and not request.dry_run:
            outcome: Outcome = submit_together(self.application, [*awards, request])
        else:
            outcome = self.application.submit(request)
        if isinstance(outcome, Refused):
            raise outcome.error
        if isinstance(outcome, Asked):
            return Answer(Steps(self.buttons).question(outcome, press))
        if isinstance(outcome, DieNeeded):
            return Answer(Steps(self.buttons).die(outcome, press))
        if isinstance(outcome, Previewed):
            return Answer(self._form_again(), reply_html(self.buttons, outcome.reply.blocks), keeps_step=True)
        said = (
            [Line("This was already recorded, so it was not stored twice.", "dim")]
            if outcome.repeated
            else []
        )
        return Answer(result=reply_html(self.buttons, [*said, *outcome.reply.blocks], outcome.entry))

    def _request(self, verb: WriteVerb, press: Press) -> Request:
        actor, values = self.application.actor, dict(press.values)
        for param in verb.params:
            if param.name in values and (param.refers == COMMAND or param.name == "dice"):
                values[param.name] = str(values[param.name])
        if "preview" in self.inputs:
            values["dry_run"] = True
        if nonce := self.inputs.get("nonce"):
            values.setdefault("key", commands.key_for(self.holder, nonce, press.verb, press.values))
        request = Request.of(
            verb.command, self.catalog.with_commands(verb, values, casual=True), Presence.TABLE
        )
        if actor.hero and actor.may_request(verb.command):
            return self.application.put_to_judge(request, actor.hero)
        return request._replace(declined=press.declined, seen=press.seen)

    def _refused(self, error: LedgerError) -> Answer:
        card = refusal_html(self.buttons, error, self._verb, self._press)
        status = 403 if isinstance(error, Forbidden) else 422
        return Answer(self._form_again(), card, status, True, self.inputs.get("line", ""))

    def _form_again(self) -> Markup:
        if not (self._verb and self._form):
            return Markup()
        values = values_typed(self._verb, self.typed)
        return Steps(self.buttons).form(self._verb, self._form, values, self.typed)


def _holds_command(verb: WriteVerb) -> bool:
    return any(it.refers == COMMAND for it in verb.params)


def _joined(before: object, value: Any) -> Any:
    return (*before, *value) if isinstance(before, tuple) and isinstance(value, tuple) else value
