"""Leaving a link, by choice or by being stunned."""

from typing import Annotated

from ledger.advice import advise, suggest
from ledger.command import Command
from ledger.errors import Refusal
from ledger.grammar import NameArg, arg
from ledger.gurps.links.membership import Stunned, unlink
from ledger.gurps.rolls import Attempt, Mod
from ledger.gurps.state import LINK, GurpsDecision


class Unlink(Command):
    """Take someone out of a link, with anyone connected only through them. It is free."""

    verb = "unlink"
    caption = "Leave a link"
    section = "Combining powers"
    example = "unlink Circle Bo"

    link: Annotated[str, arg("LINK", refers=LINK)]
    name: NameArg

    def decide(self, decision: GurpsDecision) -> None:
        if self.name not in decision.state.links[self.link].connected:
            link = decision.state.named(self.link)
            raise Refusal(
                f'{decision.name(self.name)} is not in "{link.name}".',
                advise("See who is", suggest("show", name=link).labelled(f"Show {link.name}")),
                field="name",
            )
        unlink(decision, self.link, self.name, "let go")


class Stun(Command):
    """Record a stun. Someone in a link rolls Will-3 or drops out of it."""

    verb = "stun"
    caption = "Stunned"
    section = "Combining powers"
    example = "stun Bo"

    name: NameArg
    mod: Mod = 0

    def decide(self, decision: GurpsDecision) -> None:
        who = self.name
        decision.emit(Stunned(who=who))
        if not (links := decision.state.links_through(who)):
            return
        modifiers = [("stunned", -decision.state.number("link.stun")), ("situation", self.mod)]
        attempt = Attempt(
            who, "staying linked", "Will", decision.state.sheets[who].attributes["Will"], modifiers
        )
        attempt.quote(decision, fp=0)
        if not attempt.roll(decision).success:
            for link in links:
                unlink(decision, link, who, "stunned")
