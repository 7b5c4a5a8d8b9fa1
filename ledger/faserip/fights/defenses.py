"""Dodging, blocking and evading (F8, F14)."""

from typing import Annotated, Literal

from ledger.advice import TO_FILL, advise, retry, suggest
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.faserip.conditions import check_can_act, check_in_play
from ledger.faserip.fields import check_not_given
from ledger.faserip.fight_state import Defense
from ledger.faserip.fights.evasions import evade, is_evading
from ledger.faserip.forms import BLOCKING, DODGING, EVADING, ability_for, columns_in, result_of
from ledger.faserip.rolls.declaring import Declaring
from ledger.faserip.rolls.feats import SettledFeat, make_roll
from ledger.faserip.rolls.shifts import ColumnsOpt, TalentOpt, column_for, column_of
from ledger.faserip.state import Faserip, RollStakes, Shift
from ledger.grammar import NameArg, Who, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.names import Names

FORM_OF = {"dodge": DODGING, "block": BLOCKING, "evade": EVADING}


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
    if form == EVADING:
        evade(decision, who, outcome.stakes.subject, outcome.result)
    elif form == DODGING:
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
    """Dodge, block or evade until the clock moves.

    A dodge shifts attacks from afar, and the dodger's own rolls too. A block is armor made of Strength.
    An evasion is against one attacker, and the evader cannot attack.
    """

    verb = "defend"
    section = "Fights"
    example = "defend Ada dodge"
    player_options = ("karma", "pool", "cs", "talent", "use", "attacker")

    name: NameArg
    how: Annotated[Literal["dodge", "block", "evade"], arg()]
    attacker: Annotated[
        Who, opt("Whom to evade.", "WHO", flag="--from", refers="who"), Wording("Evade whom")
    ] = ()
    cs: ColumnsOpt = 0
    talent: TalentOpt = None

    def decide(self, decision: Decision[Faserip]) -> None:
        state, who, form = decision.state, self.name, FORM_OF[self.how]
        check_can_act(state, who)
        if (defense := state.defense_of(who)) or is_evading(state, who):
            raise state.refusal(
                who,
                f"is already {defense.form if defense else EVADING} this turn.",
                advise("A defense lasts until the clock moves", suggest("turn").labelled("Next turn")),
            )
        trait, stakes = ability_for(state, form), RollStakes("defense", self._evaded(state))
        bought = self.buy_shifts(decision, who, trait)
        column = column_for(state, who, trait, cs=self.cs, form=form, talent=self.talent, others=bought)
        make_roll(decision, who, trait, column, None, self.boost(decision), stakes, form)

    def _evaded(self, state: Faserip) -> str:
        if self.how != "evade":
            check_not_given(self, ["attacker"], f"A {self.how}")
            return ""
        for who in self.attacker:
            check_in_play(state, who)
        able = [state.named(who) for who in self.attacker if who != self.name and state.is_up(who)]
        if len(able) == 1:
            return able[0].id
        choices = [retry(attacker=(one,)).labelled(one.name) for one in able]
        raise Refusal(
            f"{state.name_of(self.name)} can evade one other character, who is up.",
            advise("Say who", *(choices or [retry(attacker=TO_FILL).labelled("Choose an attacker")])),
            field="attacker",
        )
