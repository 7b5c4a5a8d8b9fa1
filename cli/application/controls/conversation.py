"""From a tap to the next step. Every input is carried along until the command is stored, or the tap is refused."""

import hashlib
from dataclasses import replace
from functools import cached_property
from typing import Any

from cli.application.actors import Forbidden, check_allowed
from cli.application.controls import menus, results, table
from cli.application.controls.buttons import Buttons, Key
from cli.application.controls.presses import NO_INPUTS, Inputs, Press, request_for
from cli.application.controls.steps import DieStep, QuestionStep, RefusalStep, ResultStep, Step
from cli.application.outcomes import Asked, DieNeeded, Previewed, Refused, Stored
from cli.application.requests import Request
from cli.application.service import Application
from cli.application.together import submit_together
from cli.verbs.verb import WriteVerb, write_verb
from ledger.advice import advise, retry
from ledger.command import Command
from ledger.common.founding import Init
from ledger.errors import LedgerError, Malformed, Refusal, StoreError
from ledger.names import listed
from ledger.system import System
from projections.wording.narration import headline

# Begins each idempotency key that is made from a tap.
_TAP = "tap-"


class Conversation:
    """One actor's taps. It remembers none of them, so each tap may reach another process."""

    def __init__(self, application: Application) -> None:
        self.application = application
        self.actor = application.actor

    @cached_property
    def buttons(self) -> Buttons:
        """Those of the campaign as the latest step left it."""
        return Buttons(self.application, self.application.view())

    def step(self, press: Press, inputs: Inputs = NO_INPUTS) -> Step:
        """A menu, a form, a question or a die, or at last the result or a refusal. Only a `StoreError` is raised."""
        vars(self).pop("buttons", None)
        try:
            if not press.menu:
                self.verb_of(press)
            press, unused = completed(self.application.system, press, inputs)
            if unused:
                raise _does_not_go(unused, press)
            if press.menu == table.SESSION_END:
                return table.session_end(self.buttons, press)
            if press.menu:
                return menus.named_menu(self.buttons, press, inputs)
            if press.form or press.blanks:
                return menus.rest_of(self.buttons, press, inputs if inputs.redraws else NO_INPUTS)
            if (
                press.verb == table.SESSION_END
                and not inputs.along
                and table.would_lapse(self.buttons, press)
            ):
                return table.session_end(self.buttons, press)
            return self._submit(press, inputs)
        except StoreError:
            raise
        except LedgerError as error:
            if error.field == "key" and str(press.values.get("key")).startswith(_TAP):
                return self._answered(press, _fits_a_button(press, inputs))
            # A way out is a new decision, so it is not bound to the first button's moment.
            at_hand = replace(press, seen=None)
            if not _fits_a_button(press, inputs):
                error.advice = tuple(
                    advice for advice in error.advice if all(way.verb for way in advice.suggestions)
                )
            refusal = results.refusal(self.buttons, error, at_hand)
            # A button that was offered for the sake of a way round its refusal asks which way.
            if press.trail and not inputs.given and self.buttons.ways_round(error, at_hand):
                keys = [key for way in refusal.ways_out for key in way.keys]
                return QuestionStep(refusal.cause, menus.trail_of(self.buttons, press), (), keys)
            return refusal

    def verb_of(self, press: Press) -> WriteVerb:
        """Refuses one that the actor may neither use nor ask for."""
        system = self.application.system
        command = system.commands.get(press.verb)
        if command is None or issubclass(command, Init):
            raise Malformed("There is no such button.", "Use a newer one.")
        if not self.actor.may_request(command):
            check_allowed(self.actor, system, command, ())
        return write_verb(command)

    def _submit(self, press: Press, inputs: Inputs) -> Step:
        request = self._request(press)
        if inputs.along and not self.actor.judge:
            raise Forbidden("That is for the Judge.")
        if inputs.along and not request.dry_run:
            # The Judge has just read every price, and those that go first must not make the others stale.
            along = [self._request(other)._replace(seen=None) for other in inputs.along]
            return self._result(submit_together(self.application, [*along, request]))
        match self.application.submit(request):
            case Refused(error):
                raise error
            case Asked(question, quotes):
                keys = self.buttons.keys(question.answers, press)
                if not (question.may_give_up or question.yes_or_no):
                    keys.append(Key(replace(press, declined=True), "No"))
                return QuestionStep(question.text, menus.trail_of(self.buttons, press), quotes, keys)
            case DieNeeded(wanted, label, quotes):
                return DieStep(
                    f"Roll a {label}", menus.trail_of(self.buttons, press), press, quotes, wanted.sides
                )
            case Previewed(reply):
                return ResultStep(list(reply.blocks))
            case Stored(entry, repeated=True) if entry.batch:
                raise Refusal("That key belongs to several commands.", field="key")
            case Stored() as stored:
                return self._result(stored)

    def _result(self, stored: Stored) -> ResultStep:
        vars(self).pop("buttons", None)  # Any that were drawn on the way are from before the entry.
        return results.result(self.buttons, stored)

    def _answered(self, press: Press, may_add: bool) -> RefusalStep:
        """Its menu or form has stored something else, which the reader may never have seen."""
        view = self.buttons.view
        first = view.history.keyed(str(press.values["key"]))
        stored = view.shown(first) if first and not view.conceals(first.number) else None
        told = f"It was recorded as entry {stored.number}: {headline(stored)}" if stored else ""
        offers = []
        if may_add and not (first and first.batch):
            as_well = retry(key=_tap_key(press.encoded())).labelled("Record this one as well")
            offers.append(advise("What you sent just now is different", as_well))
        error = Refusal("That has been answered already.", told or "Nothing more was recorded.", *offers)
        return results.refusal(self.buttons, error, press)._replace(earlier=stored)

    def _request(self, press: Press) -> Request:
        self.verb_of(press)
        return request_for(self.application, press)


def completed(system: System[Any], press: Press, inputs: Inputs) -> tuple[Press, list[str]]:
    """The press with its inputs, and in words those that its verb has no place for."""
    if inputs.nonce and "key" not in press.values:
        press = press.filled({"key": _tap_key(inputs.nonce)})
    if inputs.dice:
        press = press.filled({"dice": f"{press.dice} {inputs.dice}".strip()})
    if press.menu or inputs.redraws:
        # The next menu shows the picks, and sends them on.
        return press, [inputs.number] if inputs.number else []
    params = {param.name: param for param in write_verb(system.commands[press.verb]).params}
    unused: list[str] = []
    # A pick that names a verb is for that verb's buttons alone.
    for pick in (pick for pick in inputs.picks if pick.verb in ("", press.verb)):
        if params.keys() >= {*pick.values, *pick.blanks}:
            press = press.picking(pick)
        else:
            unused += pick.trail or pick.values
    blank = params.get(press.blanks[0]) if press.blanks else None
    if inputs.number and blank and blank.refers not in ("who", *system.sorts):
        press = press.filled({blank.name: inputs.number})
    elif inputs.number:
        unused.append(inputs.number)
    return press.filled(inputs.fields), unused


def _tap_key(nonce: str) -> str:
    return _TAP + hashlib.sha256(nonce.encode()).hexdigest()[:20]


def _fits_a_button(press: Press, inputs: Inputs) -> bool:
    """No button can carry a whole command, or those that go along with one."""
    return not (inputs.along or any(isinstance(value, Command) for value in press.values.values()))


def _does_not_go(unused: list[str], press: Press) -> Refusal:
    what = listed(f'"{words}"' for words in unused)
    button = f'"{press.trail[0]}"' if press.trail else "that button"
    return Refusal(
        f"{what} cannot go with {button}.",
        advise("Choose again, or leave that out", retry().labelled(f"Go on without {what}")),
    )
