"""The facts of an attack, and its landing on the target (F3-F6)."""

from typing import ClassVar

from ledger.event import Event, Hidden, Personal
from ledger.faserip.fight_state import ATTACK, AttackTerms, Unfinished
from ledger.faserip.fights.armor import cover_against
from ledger.faserip.fights.holds import SQUEEZE, wrestle
from ledger.faserip.fights.joining import current_fight, engage
from ledger.faserip.forms import GRAPPLING, KILL, MISS, SLAM, STUN, despite_evasion
from ledger.faserip.health.checks import Deferral
from ledger.faserip.health.dying import targets_mind
from ledger.faserip.health.harm import Blow, take_blow
from ledger.faserip.rolls.feats import Boost, SettledFeat
from ledger.faserip.state import Faserip, RollStakes
from ledger.model.decision import Decision
from ledger.names import Names, listed
from ledger.spans import joined, say, term

THROWN_EDGE = "throwing-edged"


class Aimed(Personal):
    parties: ClassVar[tuple[str, ...]] = ("who", "target")

    target: str


class AttackMade(Aimed):
    """`damage` is what a hit would deal, before armor. `others` are further targets."""

    kind = "attack_made"
    parties = ("who", "target", "others")
    in_scene = True
    using = ("name as attack", "name as trait")

    form: str
    name: str = ""
    damage: int | None = None
    others: tuple[str, ...] = ()
    mental: bool = False
    resisted_by: str = ""
    pull: str = ""

    def apply(self, state: Faserip) -> None:
        fight = current_fight(state)
        if self.who not in fight.attacked:
            fight.attacked.append(self.who)
        for rest in fight.unfinished:
            if self.who in rest.attackers:
                rest.attackers.remove(self.who)
        fight.unfinished = [it for it in fight.unfinished if it.attackers and it.at == state.clock]

    def tell(self, names: Names) -> str:
        means = f" with {self.name}" if self.name else ""
        targets = listed((names[who] for who in (self.target, *self.others)), whole=True)
        terms = (
            self.form and term(self.form),
            self.mental and "mental",
            self.resisted_by and f"resisted by {self.resisted_by}",
            self.damage is not None
            and f"{self.damage} {'if that fails' if self.resisted_by else 'on a hit'}",
            self.pull and f"pulled to {self.pull}",
        )
        return say(f"{names[self.who]} attacks {targets}{means}: ", joined(", ", [it for it in terms if it]))

    def without_sheets(self, hidden: Hidden) -> Event:
        # Players learn the damage from a blow that lands, and the name of an NPC's power not at all.
        return self.model_copy(update={"name": "", "damage": None}) if hidden(self.who) else self


class AttackResolved(Aimed):
    """The result that stood. The roll before it tells that, unless the reader may not see the roll."""

    kind = "attack_resolved"

    result: str
    roll_hidden: bool = False
    # Whether the target's evasion decided it.
    evaded: bool = False
    # Whether it is told with its target's name, since no roll of the attacker's says what befell whom.
    by_name: bool = False

    def apply(self, state: Faserip) -> None:
        # A stunt's roll has come between the attack and its landing.
        if state.fight and self.who not in state.fight.attacked:
            state.fight.attacked.append(self.who)

    def tell(self, names: Names) -> str:
        if self.evaded:
            fails = "" if self.result == MISS else " fails"
            return f"{names[self.target]}'s evasion{fails}: {names[self.who]}'s result is {self.result}"
        if self.result == SQUEEZE:
            return f"{names[self.who]} squeezes, with no roll"
        if self.by_name:
            return f"Against {names[self.target]}: {self.result}"
        return f"{names[self.who]}'s result: {self.result}" if self.roll_hidden else ""

    def without_sheets(self, hidden: Hidden) -> Event:
        return self.model_copy(update={"roll_hidden": True}) if hidden(self.who) else self


class AttackInterrupted(Event):
    """A group's attack has stopped for someone's decision. `entry` is the number of this event's own."""

    kind = "attack_interrupted"

    attackers: tuple[str, ...]
    terms: AttackTerms
    entry: int

    def apply(self, state: Faserip) -> None:
        rest = Unfinished(list(self.attackers), self.terms, self.entry, state.clock)
        fight = current_fight(state)
        fight.unfinished = [other for other in fight.unfinished if other.attackers != rest.attackers] + [rest]

    def involves(self) -> tuple[str, ...]:
        return (*self.attackers, *self.terms.target)


def land(decision: Decision[Faserip], outcome: SettledFeat, deferral: Deferral, at_once: bool) -> None:
    """Deals a settled attack's damage, and calls for the target's check. The attacker's Karma is not for that."""
    state, target, form = decision.state, outcome.stakes.subject, outcome.form
    forced = state.forced(outcome.who, target)
    result = despite_evasion(state, forced, form, outcome.result)
    evaded = forced == MISS or bool(forced and result != MISS and outcome.color == "white")
    decision.emit(
        AttackResolved(
            who=outcome.who, target=target, result=result, evaded=evaded, by_name=bool(outcome.stakes.rest)
        )
    )
    wrestle(decision, outcome.who, target, form, result)
    if result == MISS or not outcome.stakes.amount:
        return
    is_down_minion = state.roster[target].minion and not state.is_up(target)
    checked = (KILL,) if is_down_minion else (KILL, STUN, SLAM)
    stakes, boost = outcome.stakes, Boost(at_once=at_once)
    armor, field, protected = cover_against(state, target, form, stakes.kind, stakes.mental)
    blow = Blow(
        stakes.amount,
        armor,
        result if result in checked else "",
        is_edged(state, form),
        targets_mind(state, stakes.mental),
        field=field,
        protected=protected,
    )
    take_blow(decision, target, blow, lambda: boost, deferral)
    # A charger whom an earlier target's armor has felled is already facing a check.
    if armor and form in state.words("forms.charges") and state.heroes[outcome.who].body.points:
        own = cover_against(state, outcome.who, form)
        rebound = Blow(
            min(armor, stakes.amount),
            own.armor,
            field=own.field,
            rebound_from=target,
            protected=own.protected,
        )
        take_blow(decision, outcome.who, rebound, lambda: boost, deferral)


def squeeze(decision: Decision[Faserip], who: str, target: str, deferral: Deferral, at_once: bool) -> None:
    """A full hold deals the holder's Strength without a roll (F13)."""
    stakes = RollStakes(ATTACK, target, decision.state.heroes[who].current("Strength"))
    engage(decision, who, target)
    decision.emit(AttackMade(who=who, target=target, form=GRAPPLING, damage=stakes.amount))
    land(decision, SettledFeat(who, "", True, stakes, Boost(), False, GRAPPLING, SQUEEZE), deferral, at_once)


def is_edged(state: Faserip, form: str) -> bool:
    """Whether a Kill check against this form is the harder one."""
    return form in state.words("forms.edged") and (form != THROWN_EDGE or state.rules["health.thrown_edge"])
