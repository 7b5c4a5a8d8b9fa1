"""Commands from the page: what each link may do, and why a repeat is harmless."""

import hashlib
import io
import json
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from cli.terminal.printer import Printer, json_pieces
from cli.terminal.shell import Shell
from cli.verbs.catalog import find_verb
from cli.verbs.lines import split
from cli.verbs.verb import Values, Verb
from cli.web.forms import kit_of
from cli.web.links import JUDGE, hero_of
from ledger.campaign import Campaign
from ledger.errors import Malformed, Refusal
from ledger.grammar import Param
from ledger.names import listed
from projections.document import Block, Line, Verbatim
from projections.view import View

LONGEST_ANSWER = 2000
EVERY_PLAYER = ("--note", "--dry-run")


class Forbidden(Refusal):
    """The link does not allow it."""


class Seat(NamedTuple):
    """What a link may do. With neither `judge` nor a `hero`, it only reads."""

    holder: str
    hero: str | None = None
    real_dice: bool = False

    @classmethod
    def of(cls, view: View, holder: str, player_dice: bool) -> "Seat":
        return cls(holder, hero_of(view, holder), player_dice or holder == JUDGE)

    @property
    def judge(self) -> bool:
        return self.holder == JUDGE

    def may_run(self, system: str, verb: str) -> bool:
        return self.judge or bool(self.hero and verb in kit_of(system).player_verbs)

    def may_give(self, system: str, verb: str, param: Param) -> bool:
        if self.judge or param.positional:
            return True
        if param.option == "--dice":
            return self.real_dice
        return param.option in (*EVERY_PLAYER, *kit_of(system).player_verbs[verb])


class WebShell(Shell):
    """Serves one request, on a borrowed campaign. `view` is the reader's, from just before the command."""

    casual = True

    def __init__(self, campaign: Campaign, view: View, seat: Seat) -> None:
        self._printed = io.StringIO()
        super().__init__(campaign.store.label, Printer(self._printed), Printer(self._printed))
        self._campaign = campaign
        self.view = view
        self.seat = seat
        self.players = not seat.judge
        self._nonce = ""

    def submit(self, typed: Mapping[str, str]) -> list[Block]:
        """Run a form, or the command box, and give the answer."""
        if not (self.seat.judge or self.seat.hero):
            raise Forbidden("This link only reads. Ask the Judge for your character's own.")
        self._nonce = typed.get("nonce", "")
        report, as_json = self.answer(self._words(typed))
        if report and report.failure:
            raise Refusal(report.failure, *report.advice)
        blocks: list[Block] = [Verbatim(text)] if (text := self._printed.getvalue().strip()) else []
        if report and as_json:
            blocks.append(Verbatim("".join(json_pieces(report.data)).strip()))
        elif report:
            blocks += islice(report.blocks, LONGEST_ANSWER)
        if len(blocks) >= LONGEST_ANSWER:
            blocks.append(Line("That is as much as fits here. Narrow it, as with --last 20.", "warn"))
        return blocks

    def permit(self, verb: Verb, values: Values) -> None:
        given = [param for param in verb.params if param.name in values]
        if not self.seat.judge:
            self._permit_player(verb, given, values)
        if verb.local:
            raise Forbidden(f"`{verb.name}` uses this computer's files or terminal. Run it in a terminal.")
        for param in given:
            if param.refers == "file":
                raise Forbidden(
                    f"{param.label} uses this computer's files or terminal. Run it in a terminal."
                )
        if verb.writes and self._nonce:
            # The same form, sent twice with the same words, is one command.
            sent = json.dumps([self.seat.holder, self._nonce, verb.name, values], sort_keys=True)
            values.setdefault("key", f"web-{hashlib.sha256(sent.encode()).hexdigest()[:20]}")

    def _words(self, typed: Mapping[str, str]) -> Sequence[str]:
        if "form" not in typed:
            if not self.seat.judge:
                raise Forbidden("The command box is the Judge's. Use the forms on your page.")
            words = split(typed.get("line", ""), casual=True)
            if not (words := words[words[:1] == ["karmaledger"] :]):
                raise Malformed("Type a command. `help` lists the verbs.")
            return words
        for form in kit_of(self.system.name).forms:
            if form.name == typed["form"]:
                self._permit_verb(form.verb)
                verb, _ = find_verb(self.system, form.verb.split())
                return [*form.verb.split(), *form.words(verb, typed)]
        raise Malformed("There is no such form. Load the page again.")

    def _permit_verb(self, verb: str) -> None:
        if not self.seat.may_run(self.system.name, verb):
            own = listed(kit_of(self.system.name).player_verbs)
            raise Forbidden(f"`{verb}` is for the Judge. Your link allows {own}.")

    def _permit_player(self, verb: Verb, given: Sequence[Param], values: Values) -> None:
        self._permit_verb(verb.name)
        for param in given:
            if not self.seat.may_give(self.system.name, verb.name, param):
                if param.option == "--dice":
                    raise Forbidden("The Judge has not allowed dice entered by hand. Leave them blank.")
                raise Forbidden(f"{param.option} is for the Judge. Leave it out.")
        actor, *_ = (param for param in verb.params if param.positional)
        assert self.seat.hero is not None
        hero = self.view.state.roster[self.seat.hero]
        if self.view.resolver.exactly(str(values.get(actor.name, ""))) != self.seat.hero:
            raise Forbidden(f"Your link acts for {hero.name} alone.")
        values[actor.name] = self.seat.hero
        if objection := kit_of(self.system.name).objection(self.view, values[actor.name], verb.name):
            raise Forbidden(objection)
        for param in given:
            # Names are looked up among what players see, or a refusal would list the Judge's own.
            if param is not actor and param.refers != "who":
                values[param.name] = self.view.resolver.resolve(param.refers, values[param.name])
        values["by"] = hero.player or hero.name
