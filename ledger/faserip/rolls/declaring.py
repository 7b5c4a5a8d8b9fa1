"""The uses that are declared before the die: a column shift, or more damage (U5)."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field

from ledger.advice import Suggestion, advise, retry, suggest
from ledger.errors import Refusal
from ledger.faserip.rolls.feats import Rolling, check_not_barred
from ledger.faserip.rolls.uses import (
    AFTER_THE_DIE,
    BEFORE_THE_DIE,
    DAMAGE,
    SHIFT,
    Use,
    find_use,
    pay_for,
    uses_of,
    ways_to_pay,
)
from ledger.faserip.state import Faserip, Shift
from ledger.grammar import Label, Wording, opt
from ledger.model.decision import Decision
from ledger.model.settings import MOST_ROWS

_AT_HAND = retry()


def ways_to_declare(
    state: Faserip, who: str, roll: Suggestion = _AT_HAND, effect: str = SHIFT
) -> Iterator[Suggestion]:
    """The roll with each use of this effect that the character can afford."""
    for use in uses_of(state, (effect,)):
        yield from ways_to_pay(state, who, use, roll.filled(use=(use.name,)))


class Declaring(Rolling):
    """The base of the verbs whose roll takes the table's uses."""

    use: Annotated[
        tuple[Label, ...],
        Field(max_length=MOST_ROWS),
        opt("Pay for one of the table's uses, before the die.", "USE", many=True, refers="use"),
        Wording("Uses"),
    ] = ()

    def making_do(self, state: Faserip) -> Iterator[tuple[Self, str, str]]:
        who = next(iter(self.mentions()), "")
        for use in self.use if who else ():
            others = tuple(other for other in self.use if other != use)
            yield self.model_copy(update={"use": others}), who, f'the use "{use}"'
        if who and len(self.use) > 1:
            yield self.model_copy(update={"use": ()}), who, "any of the uses"

    def buy_shifts(self, decision: Decision[Faserip], who: str, trait: str) -> list[Shift]:
        """Pays for the uses of a roll that deals no damage."""
        return self.buy_uses(decision, who, trait, None)[0]

    def buy_uses(
        self, decision: Decision[Faserip], who: str, trait: str, damage: int | None
    ) -> tuple[list[Shift], int | None]:
        """Pays for each use. Gives the shifts that they bring, and what a hit now deals."""
        if not self.use:
            return [], damage
        state = decision.state
        uses = [find_use(state, text) for text in self.use]
        for use in uses:
            self._check(state, who, trait, use, uses, damage)
            pay_for(decision, who, use, self.pool)
        if damage is not None and (columns := sum(use.amount for use in uses if use.effect == DAMAGE)):
            damage = max(damage, state.ladder.shifted(state.ladder.of(damage), columns).standard)
        return [Shift(use.amount, use.name) for use in uses if use.effect == SHIFT], damage

    def _check(
        self, state: Faserip, who: str, trait: str, use: Use, uses: list[Use], damage: int | None
    ) -> None:
        others = tuple(dict.fromkeys(other.name for other in uses if other != use))
        without = advise("Go on without it", retry(use=others or None).labelled(f"Without {use.title}"))
        if uses.count(use) > 1:
            once = retry(use=(*others, use.name)).labelled("Use it once")
            raise Refusal(
                f'"{use.name}" can be used only once on a roll.', advise("Name it once", once), field="use"
            )
        if use.effect in AFTER_THE_DIE:
            raise Refusal(f'"{use.name}" is offered after the die, if the roll fails.', without, field="use")
        if use.effect not in BEFORE_THE_DIE:
            alone = suggest("use", name=state.named(who), use=use.name).labelled(use.title)
            raise Refusal(
                f'"{use.name}" is no part of a roll.',
                without,
                advise("Or use it by itself", alone),
                field="use",
            )
        if use.effect == DAMAGE and damage is None:
            raise Refusal(f'"{use.name}" raises damage, and this roll deals none.', without, field="use")
        if not use.counter:
            check_not_barred(state, trait, without)
