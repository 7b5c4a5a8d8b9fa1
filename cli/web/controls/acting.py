"""A POST to `act`: a button with whatever was picked or typed around it, or the command box."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from markupsafe import Markup

from cli.application import Application, Forbidden
from cli.application.controls.buttons import Buttons
from cli.application.controls.conversation import Conversation
from cli.application.controls.menus import form
from cli.application.controls.presses import Inputs, Press
from cli.application.controls.results import refusal
from cli.application.controls.steps import MenuStep, RefusalStep, ResultStep, Step
from cli.verbs.catalog import Catalog
from cli.verbs.parsing import HelpWanted
from cli.verbs.verb import WriteVerb
from cli.web.controls import commands
from cli.web.controls.forms import PREFIX, Posted, values_sent, values_typed
from cli.web.controls.steps import result_html, step_html
from cli.web.numbers import number_in
from cli.web.pages.addresses import Addresses
from cli.web.pages.markup import render
from ledger.advice import TO_FILL
from ledger.errors import LedgerError, Malformed, StoreError
from projections.document import Verbatim


class Answer(NamedTuple):
    """What the dock shows next. If it `keeps_step`, a page with scripts leaves its open form as it is."""

    step: Markup = Markup()
    result: Markup = Markup()
    status: int = 200
    keeps_step: bool = False
    # A refused line, for the command box to show again.
    line: str = ""


class Action:
    """One submission. `posted` are its inputs in order, and `holder` is whose link sent it."""

    def __init__(self, application: Application, catalog: Catalog, holder: str, posted: Posted) -> None:
        self.conversation = Conversation(application)
        self.catalog = catalog
        self.holder = holder
        self.posted = posted
        self.inputs = {name: text.strip() for name, text in posted if text.strip()}
        # The press of the form that was sent, if one was.
        self._form: Press | None = None

    @property
    def buttons(self) -> Buttons:
        return self.conversation.buttons

    def answer(self) -> Answer:
        try:
            return self._answer(self._line() if "line" in dict(self.posted) else self._button())
        except LedgerError as error:
            if isinstance(error, StoreError) and not self.conversation.actor.judge:
                raise
            return self._answer(refusal(self.buttons, error, self._form or Press()))

    def _answer(self, step: Step) -> Answer:
        match step:
            case RefusalStep(error=cause):
                status = 403 if isinstance(cause, Forbidden) else 422
                result = render("table/refusal", step=step, to=Addresses(), fills=self._fills(cause))
                line = self.inputs.get("line", "")
                return Answer(self._form_again(), result, status, keeps_step=True, line=line)
            case ResultStep(entry=None) if "press" in self.inputs:  # A preview leaves its form open.
                return Answer(self._form_again(), result_html(self.buttons, step), keeps_step=True)
            case ResultStep():
                return Answer(result=result_html(self.buttons, step))
            case MenuStep(groups=[first, *_]) if first.keypad and self._left_keypad_empty(step):
                lack = Malformed(f'Enter a number for "{first.keypad}" first.')
                refused = self._answer(refusal(self.buttons, lack, Press()))
                return refused._replace(step=step_html(self.buttons, step))
        return Answer(step_html(self.buttons, step))

    def _left_keypad_empty(self, step: MenuStep) -> bool:
        """Whether the button stood beside an empty keypad, and its command still lacks the number."""
        return bool(step.press.blanks) and "keypad" in self.inputs and "number" not in self.inputs

    def _line(self) -> Step:
        application = self.conversation.application
        try:
            call = commands.read_line(application, self.catalog, self.inputs.get("line", ""))
        except HelpWanted as wanted:
            return ResultStep([Verbatim(str(wanted))])
        if not isinstance(call.verb, WriteVerb) or call.json:
            return ResultStep(commands.submit(application, self.catalog, self.holder, self.inputs))
        return self.conversation.step(Press(call.verb.name, call.values), Inputs(self._nonce()))

    def _button(self) -> Step:
        press = Press.decoded(self.inputs.get("press", ""))
        if press.seen and (glanced := number_in(self.inputs, "seen")):
            press = replace(press, seen=min(press.seen, glanced))
        inputs = Inputs(
            self._nonce(),
            [Press.decoded(text) for name, text in self.posted if name.startswith("with.")],
            self.inputs.get("number", ""),
            self.inputs.get("dice", ""),
            {} if press.menu else self._fields(press),
            list(self._awards()),
        )
        return self.conversation.step(press, inputs)

    def _awards(self) -> Iterator[Press]:
        """The cells of a session's grid that are ticked, or that hold a number."""
        for name, text in self.inputs.items():
            if name.startswith("award."):
                press, amount = Press.decoded(text), self.inputs.get(name.replace("award.", "amount."), "")
                if not press.blanks:
                    yield press
                elif amount.strip("0"):
                    yield press.filled({press.blanks[0]: amount})

    def _nonce(self) -> str:
        """Without the script, a form's own nonce is only the entry at which it was drawn."""
        return json.dumps([self.holder, self.posted]) if "nonce" in self.inputs else ""

    def _fields(self, press: Press) -> dict[str, Any]:
        verb = self.conversation.verb_of(press)
        # A parameter without help is for imports and journals.
        offered = {param.name for param in verb.params if param.positional or param.help or param.binds}
        if not press.values.keys() <= offered:
            raise Malformed("That is not one of this page's buttons.", "Load the page again.")
        values = {"dry_run": True} if "preview" in self.inputs else {}
        if not any(name.startswith(PREFIX) for name, _ in self.posted):
            return values
        self._form = press
        return values | values_sent(self.buttons, press, self.posted)

    def _fills(self, error: LedgerError) -> dict[str, str]:
        """By label, the ways out that only want a field of the open form. A new form would hide what was typed."""
        shown = [field.param.name for field in form(self.buttons, self._form).fields] if self._form else []
        ways = (way for advice in error.advice for way in advice.suggestions if not way.verb)
        return {way.label: name for way in ways for name in shown if way.fields == {name: TO_FILL}}

    def _form_again(self) -> Markup:
        if not self._form:
            return Markup()
        step = form(self.buttons, self._form)
        return step_html(self.buttons, step, values_typed(step.verb, self.posted), self.posted)
