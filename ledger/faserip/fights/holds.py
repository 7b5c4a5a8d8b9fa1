"""Holds: taking one, squeezing, escaping and letting go (F13)."""

from collections.abc import Iterable
from typing import Annotated, cast

from ledger.advice import TO_FILL, advise, suggest
from ledger.audience import EVERYONE, Audience
from ledger.command import FollowUp, Past
from ledger.common.amending.secrecy import audience_of_latest
from ledger.faserip.forms import ESCAPING, GRAPPLING, MISS, ability_for, color_to_hit
from ledger.faserip.rolls.declaring import Declaring
from ledger.faserip.rolls.effects import EffectBegan, begin_effect, end_effect
from ledger.faserip.rolls.feats import SettledFeat, make_roll
from ledger.faserip.rolls.shifts import ColumnsOpt, TalentOpt, column_for
from ledger.faserip.state import ACTIONS, Effect, Faserip, RollStakes
from ledger.grammar import NameArg, Wording, arg
from ledger.model.decision import Decision
from ledger.model.state import CHARACTER

# The results of grappling that last, and what a squeeze is told as.
PARTIAL, HOLD, SQUEEZE = "partial", "hold", "squeeze"

# Someone who is held, and the effect that holds them.
Grip = tuple[str, Effect]


def holds_on(state: Faserip, who: str, holder: str = "") -> list[Grip]:
    """The holds that the character is in: all of them, or one holder's."""
    return [(who, it) for it in state.heroes[who].effects.values() if it.by and holder in ("", it.by)]


def holds_by(state: Faserip, holder: str) -> list[Grip]:
    return [grip for who in state.in_play() for grip in holds_on(state, who, holder)]


def squeezes(state: Faserip, who: str, target: str, form: str) -> bool:
    """Whether this attack deals Strength without a roll, since the attacker has the target in a full hold."""
    return form == GRAPPLING and any(hold.bars for _, hold in holds_on(state, target, who))


def wrestle(decision: Decision[Faserip], who: str, target: str, form: str, result: str) -> None:
    """What an attack's result does to the holds between the two."""
    state = decision.state
    if form == ESCAPING and result != MISS:
        _end(decision, holds_on(state, who, target))
    if not (result in (PARTIAL, HOLD) and state.rules["holds.last"] and state.is_up(target)):
        return
    earlier = holds_on(state, target, who)
    if result == HOLD:
        _end(decision, earlier)
        begin_effect(decision, target, label="held", by=who, bars=ACTIONS)
    elif not earlier:
        begin_effect(decision, target, label="partly held", by=who, columns=-state.number("holds.penalty"))


def escape_rolled(decision: Decision[Faserip], outcome: SettledFeat) -> None:
    if outcome.result != MISS:
        _end(decision, holds_on(decision.state, outcome.who))


def _end(decision: Decision[Faserip], grips: Iterable[Grip]) -> None:
    for who, hold in grips:
        end_effect(decision, who, hold)


def _audience_of(history: Past, grips: Iterable[Grip]) -> Audience:
    """Those who were told of each of these holds."""
    audience = EVERYONE
    for who, hold in grips:
        audience = audience.within(audience_of_latest(history, EffectBegan, who, by=hold.by))
    return audience


class Escape(FollowUp, Declaring):
    """Roll to break out of every hold that a character is in. The hold does not shift the roll."""

    verb = "escape"
    section = "Fights"
    example = "escape Ada"
    player_options = ("karma", "pool", "cs", "talent", "use")

    name: NameArg
    cs: ColumnsOpt = 0
    talent: TalentOpt = None

    def audience_followed(self, history: Past) -> Audience:
        return _audience_of(history, holds_on(cast(Faserip, history.state), self.name))

    def decide(self, decision: Decision[Faserip]) -> None:
        state, who = decision.state, self.name
        trait = ability_for(state, ESCAPING)
        if not holds_on(state, who):
            roll = suggest("roll", who=(state.named(who),), trait=trait, attack=ESCAPING)
            plain = advise("For ropes or the like, make a plain roll", roll.labelled("Roll to get free"))
            raise state.refusal(who, "is in nobody's hold.", plain, field="name")
        bought = self.buy_shifts(decision, who, trait)
        column = column_for(state, who, trait, cs=self.cs, form=ESCAPING, talent=self.talent, others=bought)
        need = color_to_hit(state, ESCAPING)
        make_roll(decision, who, trait, column, need, self.boost(decision), RollStakes("escape"), ESCAPING)


class Release(FollowUp):
    """End the holds that a character has on others, or only the one on HELD.

    If they hold nobody, it ends the holds that they are in.
    """

    verb = "release"
    caption = "Let go"
    section = "Fights"
    example = "release Bo"
    player_options = ()

    name: NameArg
    held: Annotated[str, arg("HELD", refers=CHARACTER), Wording("Of whom")] = ""

    def audience_followed(self, history: Past) -> Audience:
        return _audience_of(history, self._meant(cast(Faserip, history.state)))

    def check_for_player(self, history: Past) -> None:
        """A hero can let go, but cannot make another do so."""
        state = cast(Faserip, history.state)
        if not (self.held or holds_by(state, self.name)) and holds_on(state, self.name):
            escape = suggest("escape", name=state.named(self.name)).labelled("Escape")
            raise state.refusal(self.name, "holds nobody.", advise("To get free, roll", escape), field="name")

    def _meant(self, state: Faserip) -> list[Grip]:
        if self.held:
            return holds_on(state, self.held, self.name)
        return holds_by(state, self.name) or holds_on(state, self.name)

    def decide(self, decision: Decision[Faserip]) -> None:
        state = decision.state
        if not (grips := self._meant(state)):
            is_free = not (holds_by(state, self.name) or holds_on(state, self.name))
            lack = "neither holds nor is held." if is_free else f"does not hold {state.name_of(self.held)}."
            grapple = suggest("attack", who=(state.named(self.name),), target=TO_FILL, form=GRAPPLING)
            raise state.refusal(
                self.name, lack, advise("A hold comes of grappling", grapple.labelled("Grapple"))
            )
        _end(decision, grips)
