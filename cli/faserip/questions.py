"""FASERIP's two questions: whether Karma is declared before a real die, and pay or pass after it (R4, R5)."""

from typing import cast

from cli.terminal.questions import Questions, Rehearse
from cli.terminal.shell import Shell
from cli.verbs.lines import quoted
from ledger.campaign import Receipt
from ledger.command import Command
from ledger.errors import Refusal
from ledger.faserip.rolls.actions import Pass, Pay
from ledger.faserip.rolls.feats import ASK, Rolled, Rolling, offers
from ledger.faserip.state import Faserip
from ledger.model.accounts import Transfer
from ledger.model.dice import Wanted
from ledger.names import key, listed

YES, NO = ("y", "yes"), ("n", "no")


class KarmaQuestions(Questions):
    def declare(
        self, shell: Shell, command: Command, wanted: Wanted, rehearse: Rehearse
    ) -> tuple[Command, list[str]]:
        if not (isinstance(command, Rolling) and command.karma is None and wanted.sides == 100):
            return command, []
        declaring = command.model_copy(update={"karma": ASK})
        try:
            terms = _terms(rehearse(declaring), wanted.who)
        except Refusal:
            terms = ""
        if terms and _agrees(shell, f"Declare Karma {terms}? [y/N]"):
            return declaring, ["-k", ASK]
        return command, []

    def undecided(self, receipt: Receipt) -> list[str]:
        return [it.who for it in receipt.entry.events if isinstance(it, Rolled) and it.success is None]

    def decide(self, shell: Shell, who: str) -> Command | None:
        state = cast(Faserip, shell.campaign.history().state)
        if not (who in state.heroes and (roll := state.heroes[who].open_roll)):
            return None
        name, prices = state.name_of(who), offers(state, who)
        if not prices:
            raise Refusal(f"{name} can no longer afford a better color.")
        choices = _choices(who, name, roll.need, prices)
        colors = listed((f"{color} ({price})" for color, price in prices.items()), "or")
        while (answer := key(shell.ask(f"{name}, {roll.trait}: pay for {colors}, or pass?"))) not in choices:
            shell.say(f"Answer {listed([*prices, 'pass'], 'or')}. Ctrl-C leaves the roll open.")
        return choices[answer]

    def postponed(self, name: str) -> str:
        return f"The roll is stored, and stays open until `pay {quoted(name)}` or `pass {quoted(name)}`."


def _choices(who: str, name: str, need: str | None, prices: dict[str, int]) -> dict[str, Command]:
    """A color may be given by its name, its letter or its price."""
    choices: dict[str, Command] = {}
    for color, price in prices.items():
        choices |= dict.fromkeys((color, color[0], str(price)), Pay.of({"name": who, "to": color}))
    choices |= dict.fromkeys((*NO, "pass", key(f"pass {name}")), Pass(name=who))
    choices |= dict.fromkeys((*YES, "pay", key(f"pay {name}")), Pay(name=who))
    if need is None and {"green", "yellow"} <= prices.keys():
        del choices["y"]  # Yes to green, or yellow?
    return choices


def _terms(rehearsal: Receipt, who: str) -> str:
    """Empty if the chance has gone with an earlier die, there is no Karma to put down, or it is only a minion."""
    entry = rehearsal.entry
    paid = [it.amount for it in entry.events if isinstance(it, Transfer) and it.cause == "roll"]
    if any(die.sides == 100 for die in entry.dice) or not paid or rehearsal.state.roster[who].minion:
        return ""
    if len(entry.command.get("who", ())) > 1:
        return f"for everyone who rolls ({rehearsal.state.number('karma.deposit')} down each)"
    return f"for {entry.names_then[who]} ({sum(paid)} down, the rest after the die)"


def _agrees(shell: Shell, question: str) -> bool:
    # A number is never taken as Karma: it is far more likely to be the die, typed too soon.
    while (answer := shell.ask(question).lower()) not in (*YES, *NO, ""):
        shell.say("Answer y or n. The die comes next.")
    return answer in YES


QUESTIONS = KarmaQuestions()
