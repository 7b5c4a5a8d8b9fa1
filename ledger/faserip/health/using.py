"""`use`: spending on an open roll, on Health or on the story, in a way that the table has set (U5)."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Self, cast

from ledger.advice import TO_FILL, Suggestion, advise, retry, suggest
from ledger.audience import EVERYONE, Audience
from ledger.command import Past
from ledger.errors import Refusal
from ledger.faserip.conditions import check_alive, check_in_play
from ledger.faserip.health.wounds import HealthRegained
from ledger.faserip.payments import PoolOpt
from ledger.faserip.ranks import COLORS
from ledger.faserip.rolls.actions import Settling
from ledger.faserip.rolls.feats import check_not_barred, color_of, reroll, settle, ways_to_settle
from ledger.faserip.rolls.uses import (
    AFTER_THE_DIE,
    AT_ANY_TIME,
    BEFORE_THE_DIE,
    COLOR,
    DAMAGE,
    HEAL,
    Use,
    covers,
    find_use,
    pay_for,
    uses_of,
    ways_to_pay,
)
from ledger.faserip.state import Faserip
from ledger.grammar import Label, arg
from ledger.model.decision import Decision


def ways_to_use(state: Faserip, who: str, effects: tuple[str, ...] = AT_ANY_TIME) -> Iterator[Suggestion]:
    """The uses that need no roll, as far as the hero can pay."""
    for use in uses_of(state, effects):
        yield from ways_to_pay(state, who, use, suggest("use", name=state.named(who), use=use.name))


class MakeUse(Settling):
    """Spend in one of the table's own ways: a new die or a better color for an open roll, Health, or a story point.

    A use that shifts a roll or raises its damage is declared before the die, with --use.
    """

    verb = "use"
    caption = "Spend on a use"
    example = "use Ada second-chance"
    player_options = ("pool",)

    use: Annotated[Label, arg("USE", refers="use")]
    pool: PoolOpt = ""

    def resolved(self, history: Past, today: str) -> Self:
        command = super().resolved(history, today)
        return command.model_copy(update={"use": find_use(cast(Faserip, history.state), self.use).name})

    def default_audience(self, history: Past) -> Audience:
        state = cast(Faserip, history.state)
        with suppress(Refusal):
            if state.heroes[self.name].open_roll and find_use(state, self.use).effect in AFTER_THE_DIE:
                return super().default_audience(history)
        return EVERYONE

    def decide(self, decision: Decision[Faserip]) -> None:
        state, use = decision.state, find_use(decision.state, self.use)
        if use.effect in BEFORE_THE_DIE:
            raise self._too_late(state, use)
        if self.pool and use.counter:
            raise Refusal(
                f'"{use.name}" is paid in {use.counter}, which no team pool holds.',
                advise("Pay it from the hero's own", retry(pool=None).labelled("Without the pool")),
                field="pool",
            )
        if use.effect in AFTER_THE_DIE:
            self._mend(decision, use)
            return
        check_in_play(state, self.name)
        if use.effect == HEAL:
            self._heal(decision, use)
        else:
            pay_for(decision, self.name, use, self.pool)

    def _too_late(self, state: Faserip, use: Use) -> Refusal:
        hero = {"who": (state.named(self.name),), "use": (use.name,)}
        if use.effect == DAMAGE:
            way = suggest("attack", **hero, target=TO_FILL).labelled("Attack with it")
        else:
            way = suggest("roll", **hero, trait=TO_FILL).labelled("Roll with it")
        return Refusal(
            f'"{use.name}" is declared before the die.', advise("Add it to a roll", way), field="use"
        )

    def _mend(self, decision: Decision[Faserip], use: Use) -> None:
        state, who = decision.state, self.name
        if not (roll := state.heroes[who].open_roll):
            raise state.refusal(
                who,
                "has no open roll.",
                f'A roll that fails stays open if its hero can afford "{use.name}" then.',
                field="name",
            )
        if not use.counter:
            check_not_barred(state, roll.trait, advise("Settle it another way", *ways_to_settle(state, who)))
        if use.effect == COLOR and color_of(state, roll) == COLORS[-1]:
            raise Refusal(
                "The roll is red, and nothing is better.",
                advise("Settle it another way", *ways_to_settle(state, who)),
                field="use",
            )
        pay_for(decision, who, use, self.pool or (roll.pool if covers(state, who, roll.pool, use) else ""))
        if use.effect == COLOR:
            settle(decision, who, roll, lowered=-1, at_once=self.at_once)
        else:
            reroll(decision, who, roll, self.at_once)

    def _heal(self, decision: Decision[Faserip], use: Use) -> None:
        state, who = decision.state, self.name
        check_alive(state, who)
        regained = HealthRegained.up_to(use.amount, state, who, mental=False)
        if not (regained.points or regained.negative):
            raise state.refusal(who, "is at full Health.", f'Keep "{use.name}" for when they are hurt.')
        pay_for(decision, who, use, self.pool)
        decision.emit(regained)
