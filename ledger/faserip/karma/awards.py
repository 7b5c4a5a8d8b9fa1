"""Karma gained, lost and spent at the Judge's word, and for victories and defeats (K3-K6)."""

from typing import Annotated, ClassVar, Self

from ledger.command import Command, Past
from ledger.errors import Refusal
from ledger.faserip.payments import PoolOpt, lose, spend
from ledger.faserip.ranks import named_rank
from ledger.faserip.state import ABILITIES, Faserip
from ledger.grammar import AmountArg, Count, NameArg, ReasonArg, WhoArg, arg, opt
from ledger.model.decision import Decision
from ledger.model.state import CHARACTER


class Rewarding(Command):
    """The base of the verbs that give Karma to one character or several."""

    section = "Karma"
    exclusive: ClassVar[tuple[tuple[str, ...], ...]] = (("split", "each"),)

    who: WhoArg
    split: Annotated[bool, opt("Divide it among them, rounding down.")] = False
    each: Annotated[bool, opt("Give each the whole, even if the rules split.")] = False
    for_session: Annotated[Count | None, opt("File it under an earlier session.", "N")] = None

    def resolved(self, history: Past, today: str) -> Self:
        if self.for_session is not None and not any(history.entries(tag=f"session:{self.for_session}")):
            history.session_span(self.for_session)
        return super().resolved(history, today)

    def divides(self, state: Faserip, loss: bool) -> bool:
        """Whether the amount is divided among the characters. A loss is divided only on request (K5)."""
        return self.split or (state.word("karma.group") == "split" and not (self.each or loss))

    def share(self, decision: Decision[Faserip], amount: int) -> int:
        return amount // len(self.who) if self.divides(decision.state, loss=False) else amount

    def reward(self, decision: Decision[Faserip], who: str, amount: int, cause: str, reason: str) -> None:
        decision.gain(who, self.share(decision, amount), cause, reason, session=self.for_session)


class Award(Rewarding):
    """Give Karma."""

    verb = "award"
    example = 'award party 20 "saved the dam"'

    amount: AmountArg
    reason: ReasonArg

    def decide(self, decision: Decision[Faserip]) -> None:
        for who in self.who:
            self.reward(decision, who, self.amount, "award", self.reason)


class Penalize(Command):
    """Take Karma: earned first, then luck, and never below zero."""

    verb = "penalize"
    section = "Karma"
    example = 'penalize Ada 10 "wrecked the bridge"'

    who: WhoArg
    amount: AmountArg
    reason: ReasonArg

    def decide(self, decision: Decision[Faserip]) -> None:
        for who in self.who:
            lose(decision, who, self.amount, "penalty", self.reason)


class Spend(Command):
    """Spend earned Karma on something that has no verb of its own."""

    verb = "spend"
    section = "Karma"
    example = 'spend Ada 30 "a lucky break"'
    player_options = ("pool",)

    name: NameArg
    amount: AmountArg
    reason: ReasonArg
    pool: PoolOpt = ""

    def decide(self, decision: Decision[Faserip]) -> None:
        spend(decision, self.name, self.amount, "spending", self.reason, self.pool)


def victory_worth(state: Faserip, numbers: list[int], enhanced: bool) -> int:
    """The foe's highest number, a column up for each doubling of the traits within a rank of it (K4)."""
    highest, ladder = max(numbers), state.ladder
    if highest < state.number("victory.least"):
        return 0
    rank = ladder.of(highest)
    peers = sum(ladder.of(number).place >= rank.place - 1 for number in numbers)
    doublings = peers.bit_length() - 1
    columns = doublings + int(enhanced) if state.rules["victory.shifts"] else 0
    return max(highest, ladder.shifted(rank, columns).standard) if columns else highest


class Victory(Rewarding):
    """Give Karma for beating a foe, by the foe's highest number. FOE is a character or a rank."""

    verb = "victory"
    example = "victory party Siren"

    foe: Annotated[str, arg("FOE", refers="foe")]
    enhanced: Annotated[bool, opt("A talent or quirk boosts that trait.")] = False

    def resolved(self, history: Past, today: str) -> Self:
        resolver, command = history.resolver, super().resolved(history, today)
        if not resolver.exactly(self.foe, CHARACTER):
            # Members of a group share a sheet, so any of them stands for it.
            if who := resolver.newest_member(self.foe):
                return command.model_copy(update={"foe": who})
            if self.foe[:1].isdecimal() or named_rank(self.foe.partition("(")[0]) is not None:
                return command
        return command.model_copy(update={"foe": resolver.find(self.foe, CHARACTER)})

    def decide(self, decision: Decision[Faserip]) -> None:
        if self.foe in self.who:
            raise Refusal(
                f"{decision.name(self.foe)} cannot be both victor and foe.",
                "Name the victors one by one.",
                field="who",
                about=[decision.state.named(self.foe)],
            )
        if foe := decision.state.heroes.get(self.foe):
            numbers, name = (
                [foe.traits[trait] for trait in (*ABILITIES, *foe.powers)],
                decision.name(self.foe),
            )
        else:
            numbers = [decision.state.ladder.number(self.foe)]
            name = f"a foe of {decision.state.ladder.of(numbers[0]).name} rank"
        worth = victory_worth(decision.state, numbers, self.enhanced)
        for who in self.who:
            self.reward(decision, who, worth, "victory", f"victory over {name}")


class Defeat(Command):
    """Take Karma for a defeat."""

    verb = "defeat"
    section = "Karma"
    example = "defeat Ada --public"

    who: WhoArg
    public: Annotated[bool, opt("People saw it.")] = False

    def decide(self, decision: Decision[Faserip]) -> None:
        due = decision.state.number("karma.defeat_public" if self.public else "karma.defeat")
        for who in self.who:
            lose(decision, who, due, "defeat", "a public defeat" if self.public else "a defeat")
