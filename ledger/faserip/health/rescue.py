"""The verbs that save the dying, and bring back the dead (H4, H9, H12)."""

from typing import Annotated, cast

from ledger.advice import advise, retry
from ledger.audience import EVERYONE, Audience
from ledger.command import FollowUp, Past
from ledger.common.amending.secrecy import audience_of_latest
from ledger.errors import Refusal
from ledger.faserip.conditions import check_can_act, check_in_play, remedy
from ledger.faserip.health.dying import (
    MentalOpt,
    kill_check,
    knock_out_for_hours,
    raise_from_the_dead,
    roll_for_disability,
    stop_dying,
    targets_mind,
    traits_at_risk,
)
from ledger.faserip.health.wounds import DyingBegan, HoldBought
from ledger.faserip.payments import PoolOpt, spend
from ledger.faserip.rolls.feats import Rolling
from ledger.faserip.state import DEAD, DYING, Faserip
from ledger.grammar import USUAL, NameArg, WhoArg, opt
from ledger.model.decision import Decision
from ledger.model.state import CHARACTER


def _dying_track(decision: Decision[Faserip], who: str, mental: bool) -> bool:
    """Whether the command is for the mind. It is refused unless that track is dying."""
    hero, mental = decision.state.heroes[who], targets_mind(decision.state, mental)
    if hero.track(mental).condition != DYING or hero.status == "dead":
        raise _wrong_status(decision.state, who, mental, "dying", "fading")
    return mental


def _wrong_status(state: Faserip, who: str, mental: bool, of_body: str, of_mind: str) -> Refusal:
    """For a command that needs one status of the body, or its counterpart of the mind."""
    status = state.heroes[who].status
    if status == of_body:
        advice = advise("It is the body that needs it", retry(mental=None).labelled("For the body"))
    elif status == of_mind:
        advice = advise("It is the mind that needs it", retry(mental=True).labelled("For the mind"))
    else:
        advice = remedy(state, who)
    return state.refusal(who, f"is {status}, not {of_mind if mental else of_body}.", advice)


def _audience_of_dying(history: Past, dying: tuple[str, ...], mental: bool) -> Audience:
    """Those who were told how each of them came to be dying."""
    state = cast(Faserip, history.state)
    mental, audience = targets_mind(state, mental), EVERYONE
    for who in dying:
        if state.heroes[who].track(mental).condition == DYING:
            audience = audience.within(audience_of_latest(history, DyingBegan, who, mental=mental))
    return audience


class Aid(FollowUp, Rolling):
    """Record a helper's full turn, which stops the dying. The clock does not move."""

    verb = "aid"
    section = "Health"
    example = "aid Ada --helper Bo"
    # Any Karma would be that of the dying, which is not a helper's to spend.
    player_options = ("helper", "mental")
    requested_as = "aid"

    who: WhoArg
    helper: Annotated[str, opt("Who gives the aid.", "NAME", refers=CHARACTER, helper=True), USUAL] = ""
    mental: MentalOpt = False

    def audience_followed(self, history: Past) -> Audience:
        return _audience_of_dying(history, self.who, self.mental)

    def decide(self, decision: Decision[Faserip]) -> None:
        if self.helper in self.who:
            raise decision.state.refusal(
                self.helper, "cannot be their own helper.", "Name someone else.", field="helper"
            )
        if self.helper:
            check_in_play(decision.state, self.helper)
            check_can_act(decision.state, self.helper)
        for who in self.who:
            mental = _dying_track(decision, who, self.mental)
            stop_dying(decision, who, mental, self.boost(decision), self.helper)


class Hold(FollowUp):
    """Pay to lose no Endurance rank next turn. Holds add up."""

    verb = "hold"
    caption = "Hold on"
    section = "Health"
    example = "hold Ada"
    player_options = ("mental", "pool")

    name: NameArg
    mental: MentalOpt = False
    pool: PoolOpt = ""

    def audience_followed(self, history: Past) -> Audience:
        return _audience_of_dying(history, (self.name,), self.mental)

    def decide(self, decision: Decision[Faserip]) -> None:
        mental = _dying_track(decision, self.name, self.mental)
        price = decision.state.number("karma.hold")
        spend(decision, self.name, price, "hold", "holding on for a turn", self.pool)
        decision.emit(HoldBought(who=self.name, mental=mental))


class Rally(FollowUp, Rolling):
    """Pay for another Kill check, which stops the dying if it passes."""

    verb = "rally"
    section = "Health"
    example = "rally Ada --karma 40"
    player_options = ("mental", "karma", "pool")

    name: NameArg
    mental: MentalOpt = False

    def audience_followed(self, history: Past) -> Audience:
        return _audience_of_dying(history, (self.name,), self.mental)

    def decide(self, decision: Decision[Faserip]) -> None:
        mental = _dying_track(decision, self.name, self.mental)
        price = decision.state.number("karma.rally")
        spend(decision, self.name, price, "rally", "another Kill check", self.pool)
        kill_check(decision, self.name, mental, self.boost(decision), "rally")


class Revive(Rolling):
    """Bring back the dead, who then roll each ability and power against lasting injury.

    The dice are a d10 for the hours unconscious, then a d100 for each ability and each power.
    """

    verb = "revive"
    section = "Health"
    example = "revive Ada"

    name: NameArg
    mental: MentalOpt = False

    def decide(self, decision: Decision[Faserip]) -> None:
        hero, mental = decision.state.heroes[self.name], targets_mind(decision.state, self.mental)
        if hero.track(mental).condition != DEAD or (mental and hero.status == "dead"):
            raise _wrong_status(decision.state, self.name, mental, "dead", "mindless")
        raise_from_the_dead(decision, self.name, mental)
        knock_out_for_hours(decision, self.name, mental)
        roll_for_disability(
            decision, self.name, mental, self.boost(decision), traits_at_risk(decision.state, self.name)
        )
