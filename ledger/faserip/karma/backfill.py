"""Karma gained and spent before the campaign was kept here."""

from typing import Annotated, Any

from ledger.advice import advise, retry
from ledger.command import Command
from ledger.errors import Refusal
from ledger.grammar import Count, Day, NameArg, ReasonArg, Signed, Wording, arg, opt
from ledger.model.accounts import NothingGained
from ledger.model.decision import Decision

CAUSE = "history"


class Backfill(Command):
    """Copy in a line of an old Karma log, as it stands.

    `import` does it for a whole file.
    A negative amount was spent, or with --lost was lost. Statements file it under its own date and session.
    """

    verb = "backfill"
    caption = "Copy in an old line"
    section = "Karma"
    example = 'backfill Ada -100 "tried Sonic Boom" --date 2026-03-14 --for-session 3'

    name: NameArg
    amount: Annotated[Signed, arg("N")]
    reason: ReasonArg
    date: Annotated[Day, opt("The day that it happened.", "YYYY-MM-DD")] = ""
    for_session: Annotated[
        Count | None, opt("The number of the session that it belongs to.", "N"), Wording("Earlier session")
    ] = None
    lost: Annotated[bool, opt("It was a loss, not spending.")] = False

    def decide(self, decision: Decision[Any]) -> None:
        account, earned = f"{self.name}:earned", decision.state.balance(self.name, "earned")
        filing = {"day": self.date or None, "session": self.for_session}
        if self.lost and self.amount > 0:
            raise Refusal(
                "A loss is a negative amount.",
                advise("If it was lost", retry(amount=-self.amount).labelled(f"Lose {self.amount:,}")),
                advise("If it was gained", retry(lost=None).labelled(f"Gain {self.amount:,}")),
            )
        if earned + self.amount < 0:
            raise decision.state.refusal(
                self.name,
                f"has {earned:,} earned Karma, too little for {self.amount:,}.",
                "Copy in the earlier gains first.",
                field="amount",
            )
        if self.amount > 0:
            decision.move(f"sources:{CAUSE}", account, self.amount, CAUSE, self.reason, **filing)
        elif self.amount < 0:
            outside = f"{'losses' if self.lost else 'sinks'}:{CAUSE}"
            decision.move(account, outside, -self.amount, CAUSE, self.reason, **filing)
        else:
            decision.emit(
                NothingGained(who=self.name, unit=decision.system.accounts["earned"], reason=self.reason)
            )
