"""Karma gained and spent before the campaign was kept here."""

from typing import Annotated, Any

from ledger.advice import advise, retry
from ledger.audience import EVERYONE, Audience
from ledger.command import Command, Past
from ledger.errors import Refusal
from ledger.grammar import Count, Day, EntryNumber, NameArg, ReasonArg, Signed, Wording, arg, opt
from ledger.model.accounts import NothingGained
from ledger.model.decision import Decision

CAUSE = "history"


class Backfill(Command):
    """Copy in a line of an old Karma log, as it stands.

    `import` does it for a whole file.
    A negative amount was spent, unless it was --lost or --banked. Statements file it under its own date and
    session.
    """

    verb = "backfill"
    caption = "Copy in an old line"
    section = "Karma"
    example = 'backfill Ada -100 "tried Sonic Boom" --date 2026-03-14 --for-session 3'
    exclusive = (("lost", "banked"),)

    name: NameArg
    amount: Annotated[Signed, arg("N")]
    reason: ReasonArg
    date: Annotated[Day, opt("The day that it happened.", "YYYY-MM-DD")] = ""
    for_session: Annotated[
        Count | None, opt("The number of the session that it belongs to.", "N"), Wording("Earlier session")
    ] = None
    lost: Annotated[bool, opt("It was a loss, not spending.")] = False
    banked: Annotated[bool, opt("It was moved to the advancement fund, not spent.")] = False
    # An import gives these. The amount changes the opening balance, earned or `banked`, and is no gain or loss.
    opening: Annotated[bool, opt("")] = False
    # The line is in the books already, perhaps as a known entry, so nothing moves.
    counted: Annotated[bool, opt("")] = False
    counted_in: Annotated[EntryNumber | None, opt("", "N")] = None

    def default_audience(self, history: Past) -> Audience:
        return history.audience(history.entry(self.counted_in)) if self.counted_in else EVERYONE

    def decide(self, decision: Decision[Any]) -> None:
        if self.counted or not self.amount:
            unit, counted = decision.system.accounts["earned"], self.amount if self.counted else None
            decision.emit(NothingGained(who=self.name, unit=unit, reason=self.reason, counted=counted))
        elif self.opening:
            self._change_opening(decision)
        else:
            self._post(decision)

    def _change_opening(self, decision: Decision[Any]) -> None:
        name = "advancement" if self.banked else "earned"
        self._check_covered(decision, name)
        account = f"{self.name}:{name}"
        decision.move("sources:opening", account, max(0, self.amount), "opening", self.reason)
        decision.move(account, "losses:opening", max(0, -self.amount), "opening", self.reason)

    def _check_covered(self, decision: Decision[Any], account: str) -> None:
        if (held := decision.state.balance(self.name, account)) + self.amount < 0:
            raise decision.state.refusal(
                self.name,
                f"has {held:,} {account} Karma, too little for {self.amount:,}.",
                "Copy in the earlier gains first.",
                field="amount",
            )

    def _post(self, decision: Decision[Any]) -> None:
        account = f"{self.name}:earned"
        filing = {"day": self.date or None, "session": self.for_session}
        if self.lost and self.amount > 0:
            raise Refusal(
                "A loss is a negative amount.",
                advise("If it was lost", retry(amount=-self.amount).labelled(f"Lose {self.amount:,}")),
                advise("If it was gained", retry(lost=None).labelled(f"Gain {self.amount:,}")),
            )
        if self.banked and self.amount > 0:
            banked = retry(amount=-self.amount).labelled(f"Bank {self.amount:,}")
            raise Refusal("What was banked is a negative amount.", advise("It left earned Karma", banked))
        self._check_covered(decision, "earned")
        if self.amount > 0:
            decision.move(f"sources:{CAUSE}", account, self.amount, CAUSE, self.reason, **filing)
        elif self.banked:
            decision.move(account, f"{self.name}:advancement", -self.amount, CAUSE, self.reason, **filing)
        else:
            outside = f"{'losses' if self.lost else 'sinks'}:{CAUSE}"
            decision.move(account, outside, -self.amount, CAUSE, self.reason, **filing)
