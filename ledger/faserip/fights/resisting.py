"""An attack with no roll to hit, which its target rolls against (F12)."""

from ledger.faserip.fight_state import RESIST, Check, Threat
from ledger.faserip.fights.armor import cover_against
from ledger.faserip.fights.blows import AttackResolved, is_edged
from ledger.faserip.health.checks import Deferral, call_for
from ledger.faserip.health.dying import targets_mind
from ledger.faserip.health.harm import Blow, take_blow
from ledger.faserip.rolls.effects import begin_effect, label_for
from ledger.faserip.rolls.feats import Boost, SettledFeat
from ledger.faserip.state import Faserip
from ledger.model.decision import Decision


def threaten(decision: Decision[Faserip], who: str, threat: Threat, mental: bool, deferral: Deferral) -> None:
    check = Check(RESIST, mental=mental, threat=threat)
    call_for(decision, who, check, Boost(at_once=deferral is Deferral.NEVER), deferral)


def resistance_rolled(decision: Decision[Faserip], outcome: SettledFeat) -> None:
    state, who, threat, mental = decision.state, outcome.who, outcome.stakes.threat, outcome.stakes.mental
    assert threat is not None
    result = "resisted" if outcome.success else "takes effect"
    decision.emit(AttackResolved(who=threat.by, target=who, result=result, by_name=True))
    if outcome.success:
        return
    begin_effect(decision, who, label=label_for(state, who, threat.label))
    if threat.damage:
        armor, field, protected = cover_against(state, who, threat.form, threat.kind, mental)
        blow = Blow(
            threat.damage,
            armor,
            "",
            is_edged(state, threat.form),
            targets_mind(state, mental),
            field=field,
            protected=protected,
        )
        # The Karma that was declared was for resisting, not for a Kill check that follows.
        boost = Boost(at_once=outcome.boost.at_once)
        take_blow(decision, who, blow, lambda: boost, Deferral.after(boost))
