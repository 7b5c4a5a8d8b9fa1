"""What charity is worth, and the deeds that gain once a week (K7, K8, K14)."""

from ledger.advice import advise, retry
from ledger.common.clock import WEEK
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.faserip.payments import gain
from ledger.faserip.rolls.feats import SettledFeat
from ledger.faserip.rolls.intensity import ANY_DIE
from ledger.faserip.state import POPULARITY, RESOURCES, Faserip, RollStakes
from ledger.faserip.traits import find_trait
from ledger.model.decision import Decision
from ledger.spans import FieldName, say
from ledger.story.calendar import game_day

CHARITY = ("donation", "good-deed", "appearance")


class WeeklyDeedDone(Personal):
    kind = "weekly_deed_done"

    deed: str

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].weekly[self.deed] = state.clock // WEEK


def check_week(decision: Decision[Faserip], who: str, kind: str) -> None:
    week = decision.state.clock // WEEK
    if decision.state.heroes[who].weekly.get(kind) == week:
        raise decision.state.refusal(
            who,
            f'has already gained for "{kind}" this game week.',
            f"The next begins on {game_day(decision.state, (week + 1) * WEEK)} of the game clock.",
            field="kind",
        )


def deed_rolled(decision: Decision[Faserip], outcome: SettledFeat) -> None:
    if outcome.success:
        charity_done(decision, outcome.who, outcome.stakes)


def charity_done(decision: Decision[Faserip], who: str, stakes: RollStakes) -> None:
    if _is_weekly(decision.state, stakes.subject):
        decision.emit(WeeklyDeedDone(who=who, deed=stakes.subject))
    gain(decision, who, stakes.amount, "deed", stakes.subject, stakes.session)


def _is_weekly(state: Faserip, kind: str) -> bool:
    return kind == "donation" or (kind == "appearance" and state.rules["charity.appearance_weekly"])


def charity_roll(decision: Decision[Faserip], who: str, kind: str, trait: str | None, vs: str | None) -> str:
    """The trait that the deed rolls, or nothing if it needs no roll. Refuses what the character cannot do."""
    state = decision.state
    hero = state.heroes[who]
    if _is_weekly(state, kind):
        check_week(decision, who, kind)
    if kind == "appearance":
        if (score := hero.traits[POPULARITY]) <= 0:
            raise Refusal(
                f"An appearance needs a positive Popularity, and {decision.name(who)}'s is {score}.",
                field="kind",
            )
        return POPULARITY
    if kind == "donation":
        means = state.ladder.of(hero.traits[RESOURCES])
        if vs and state.rules["charity.within_means"] and state.ladder.column(vs).place > means.place:
            raise state.refusal(
                who,
                f"cannot give more than their Resources, which are {means.name}.",
                advise("Give that much", retry(vs=means.name).labelled(f"Give {means.name}")),
            )
        return RESOURCES if vs else ""
    if bool(trait) != bool(vs):
        raise Refusal(
            say(
                "A good deed that needs a roll takes both ", FieldName("trait"), " and ", FieldName("vs"), "."
            ),
            "Give both, or neither.",
            field="vs" if trait else "trait",
        )
    return find_trait(state, who, trait) if trait else ""


def charity_worth(state: Faserip, who: str, kind: str, vs: str | None, need: str) -> int:
    """What success gains, where the roll needs this color."""
    if kind == "appearance":
        score = state.heroes[who].traits[POPULARITY]
        return min(score, state.number("charity.appearance_most") or score)
    least = state.number("charity.least")
    if not vs:
        return least
    intensity = state.ladder.number(vs)
    if kind == "donation":
        return intensity if state.rules["charity.small_donations"] else max(least, intensity)
    if need == ANY_DIE:
        # Where its worth goes by the color that it needed, this is as good as no roll.
        return least if state.number("charity.good_deed_green") else intensity
    return state.number(f"charity.good_deed_{need}") or intensity
