"""Dodging and blocking (F8)."""

from typing import Annotated, Literal

from ledger.advice import advise, suggest
from ledger.event import Personal
from ledger.faserip.conditions import check_conscious
from ledger.faserip.fight_state import Defense
from ledger.faserip.forms import BLOCKING, DODGING, ability_for, columns_in, result_of
from ledger.faserip.rolls.declaring import Declaring
from ledger.faserip.rolls.feats import SettledFeat, make_roll
from ledger.faserip.rolls.shifts import ColumnsOpt, TalentOpt, column_for, column_of
from ledger.faserip.state import Faserip, RollStakes, Shift
from ledger.grammar import NameArg, arg
from ledger.model.decision import Decision
from ledger.names import Names

FORM_OF = {"dodge": DODGING, "block": BLOCKING}


class DefenseRaised(Personal):
    kind = "defense_raised"
    in_scene = True

    form: str
    columns: int = 0
    armor: int = 0

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].defense = Defense(self.form, state.clock, self.columns, self.armor)

    def tell(self, names: Names) -> str:
        if self.form == BLOCKING:
            return f"{names[self.who]} blocks with {self.armor} armor this turn"
        if not self.columns:
            return f"{names[self.who]}'s dodge shifts nothing this turn"
        return f"{names[self.who]} dodges: attacks from afar are at {self.columns:+} CS this turn"


def defense_rolled(decision: Decision[Faserip], outcome: SettledFeat) -> None:
    state, who, form = decision.state, outcome.who, outcome.form
    columns = columns_in(result_of(state, form, outcome.color))
    if form == DODGING:
        decision.emit(DefenseRaised(who=who, form=form, columns=columns))
    else:
        armor = state.ladder.shifted(column_of(state, who, "Strength"), columns).standard
        decision.emit(DefenseRaised(who=who, form=form, armor=armor))


def dodge_against(state: Faserip, target: str, form: str) -> Shift:
    """What the target's dodge does to an attack of this form, which may be nothing."""
    defense = state.defense_of(target)
    dodged = defense is not None and form in state.words("forms.dodged")
    return Shift(defense.columns if defense and dodged else 0, "target's dodge")


class Defend(Declaring):
    """Dodge or block until the clock moves.

    A dodge shifts attacks from afar, and the dodger's own rolls too. A block is armor made of Strength.
    """

    verb = "defend"
    section = "Fights"
    example = "defend Ada dodge"
    player_options = ("karma", "pool", "cs", "talent", "use")

    name: NameArg
    how: Annotated[Literal["dodge", "block"], arg()]
    cs: ColumnsOpt = 0
    talent: TalentOpt = None

    def decide(self, decision: Decision[Faserip]) -> None:
        state, who, form = decision.state, self.name, FORM_OF[self.how]
        check_conscious(state, who)
        if defense := state.defense_of(who):
            raise state.refusal(
                who,
                f"is already {defense.form} this turn.",
                advise("A defense lasts until the clock moves", suggest("turn").labelled("Next turn")),
            )
        trait = ability_for(state, form)
        bought = self.buy_shifts(decision, who, trait)
        column = column_for(state, who, trait, cs=self.cs, form=form, talent=self.talent, others=bought)
        make_roll(decision, who, trait, column, None, self.boost(decision), RollStakes("defense"), form)
