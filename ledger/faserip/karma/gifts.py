"""Karma handed from one hero to another (U8)."""

from typing import Annotated

from ledger.advice import advise, retry, suggest
from ledger.command import Command
from ledger.errors import Refusal
from ledger.faserip.conditions import check_in_play
from ledger.faserip.state import Faserip
from ledger.grammar import AmountArg, NameArg, Wording, arg
from ledger.model.accounts import GIFT
from ledger.model.decision import Decision
from ledger.spans import cited, say


class Gift(Command):
    """Hand earned Karma to another hero, where the table allows it. It counts as neither earned nor spent."""

    verb = "gift"
    caption = "Give Karma to a hero"
    section = "Karma"
    example = "gift Ada Bo 30"
    player_options = ()

    name: NameArg
    to: Annotated[str, arg("TO", refers="character"), Wording("To", among="the party")]
    amount: AmountArg

    def decide(self, decision: Decision[Faserip]) -> None:
        state = decision.state
        if not state.rules["karma.gifts"]:
            allow = suggest("rules set", settings=("karma.gifts=true",)).labelled("Allow gifts")
            raise Refusal(
                say("Under these rules Karma cannot be given away", cited("karma.gifts"), "."),
                advise("A house rule allows it", allow),
            )
        for field, who in (("name", self.name), ("to", self.to)):
            check_in_play(state, who)
            if state.roster[who].npc or decision.system.is_dead(state, who):
                what = "an NPC" if state.roster[who].npc else "dead"
                raise state.refusal(who, f"is {what}.", "Gifts pass between living heroes.", field=field)
        if self.to == self.name:
            raise state.refusal(self.name, "already has that Karma.", "Name another hero.", field="to")
        if self.amount > (earned := state.balance(self.name, "earned")):
            less = advise("Give less", retry(amount=earned).labelled(f"Give {earned:,}"))
            cause = f"cannot give {self.amount:,} Karma: {earned:,} earned."
            raise state.refusal(self.name, cause, less if earned else "Earn some first.", field="amount")
        decision.move(f"{self.name}:earned", f"{self.to}:earned", self.amount, GIFT)
