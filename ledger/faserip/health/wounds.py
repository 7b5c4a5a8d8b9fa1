"""What can happen to a body or a mind. `mental` says which."""

from typing import Any, Self

from ledger.common.clock import DAY, span
from ledger.event import Event, Hidden, Personal
from ledger.faserip.state import DEAD, DYING, INSANE, UNCONSCIOUS, WELL, Faserip, Strain, Track, stamina
from ledger.names import Names


class Wound(Personal):
    mental: bool = False

    def track(self, state: Faserip) -> Track:
        return state.heroes[self.who].track(self.mental)

    @property
    def health(self) -> str:
        return "mental Health" if self.mental else "Health"


class Harm(Wound):
    tone = "bad"


class Relief(Wound):
    tone = "good"


def cover_in_words(stopped: int, by_field: int, protected: bool) -> str:
    """What took something off a blow. With a block on top of it, the whole counts as armor (F8)."""
    return "protection" if protected else "force field" if by_field >= stopped else "armor"


class DamageTaken(Harm):
    """`points` and `negative` are what it cost, after armor and as far as there was any to lose.

    `armor` is all that was taken off, and is `protected` if a protection did it. `strain` is what a force
    field stopped. `rebound_from` is the one whose armor turned a charge back.
    """

    kind = "damage_taken"
    parties = ("who", "rebound_from")
    in_scene = True

    damage: int
    armor: int = 0
    points: int = 0
    negative: int = 0
    strain: int = 0
    field_down: bool = False
    rebound_from: str = ""
    protected: bool = False

    def apply(self, state: Faserip) -> None:
        if self.strain:
            state.heroes[self.who].strain = Strain(state.clock, state.strain_of(self.who) + self.strain)
        if self.damage > self.armor:
            track = self.track(state)
            track.points -= self.points
            track.negative_lost += self.negative
            track.healing_since = track.hurt_at = state.clock

    def tell(self, names: Names) -> str:
        source = f" that rebounds from {names[self.rebound_from]}" if self.rebound_from else ""
        down = ", and the force field is down for this turn" if self.field_down else ""
        cover = cover_in_words(min(self.damage, self.armor), self.strain, self.protected)
        if self.armor >= self.damage:
            return f"{names[self.who]}'s {cover} stops all {self.damage} damage{source}{down}"
        stopped = f" ({self.damage} less {self.armor} {cover})" if self.armor else ""
        damage = "mental damage" if self.mental else "damage"
        return f"{names[self.who]} takes {self.damage - self.armor} {damage}{source}{stopped}{down}"

    def without_sheets(self, hidden: Hidden) -> Event | None:
        uncovered = {"armor": 0, "strain": 0, "protected": False}
        if self.rebound_from and hidden(self.rebound_from):
            # Its size is that NPC's armor, so a hero learns only what they felt.
            felt = 0 if hidden(self.who) else max(0, self.damage - self.armor)
            return self.model_copy(update={"damage": felt, **uncovered}) if felt else None
        # The blow is seen. What it cost would give away an NPC's Health and armor.
        unseen = {"points": 0, "negative": 0, "field_down": False, **uncovered}
        return self.model_copy(update=unseen) if hidden(self.who) else self


class HealthRegained(Relief):
    """`counted` is the time of natural healing that it used up. `daily` marks the day's one recovery."""

    kind = "health_regained"
    in_scene = True

    points: int
    negative: int = 0
    counted: int = 0
    daily: bool = False

    @classmethod
    def up_to(cls, most: int, state: Faserip, who: str, mental: bool, **how: Any) -> Self:
        """As much of each kind of Health as is missing, up to `most`."""
        hero, track = state.heroes[who], state.heroes[who].track(mental)
        points = max(0, min(most, hero.maximum(mental) - track.points))
        return cls(who=who, mental=mental, points=points, negative=min(most, track.negative_lost), **how)

    def apply(self, state: Faserip) -> None:
        track = self.track(state)
        track.points += self.points
        track.negative_lost -= self.negative
        track.healing_since += self.counted
        if self.daily:
            track.recovered_on = state.clock // DAY
        end_recovery(track)

    def tell(self, names: Names) -> str:
        if not (self.points or self.negative):
            return f"{names[self.who]} is at full {self.health}"
        amounts = {self.health: self.points, "negative Health": self.negative}
        regained = [f"{amount} {what}" for what, amount in amounts.items() if amount]
        return f"{names[self.who]} regains {' and '.join(regained)}"


class KnockedOut(Harm):
    """Without `seconds` it lasts until the Judge ends it. With `must_roll`, the time brings a roll to wake."""

    kind = "knocked_out"
    in_scene = True
    plain_sight = True

    seconds: int | None = None
    turn: int = 0
    must_roll: bool = False

    def apply(self, state: Faserip) -> None:
        track = self.track(state)
        if track.condition in (DYING, DEAD):
            track.since, track.holds = state.clock, 0
        track.condition, track.hurt_at, track.must_roll_to_wake = UNCONSCIOUS, None, self.must_roll
        track.wakes_at = None if self.seconds is None else state.clock + self.seconds

    def tell(self, names: Names) -> str:
        lasts = f" for {span(self.seconds, self.turn)}" if self.seconds else ""
        then = ", then rolls to wake" if self.must_roll else ""
        return f"{names[self.who]} is unconscious{lasts}{then}"


class Woke(Relief):
    kind = "woke"
    plain_sight = True

    def apply(self, state: Faserip) -> None:
        track, hero = self.track(state), state.heroes[self.who]
        if track.condition in (DYING, DEAD):
            track.since, track.holds = state.clock, 0
        if track.condition != INSANE:
            hero.body.healing_since = hero.mind.healing_since = state.clock
        track.condition, track.wakes_at, track.must_roll_to_wake = WELL, None, False
        if state.fight and self.who in state.fight.joined_down and hero.status == "conscious":
            state.fight.joined_down.remove(self.who)

    def tell(self, names: Names) -> str:
        return names[self.who] + ("'s mind clears" if self.mental else " comes to")


class DyingBegan(Harm):
    kind = "dying_began"
    in_scene = True
    plain_sight = True

    def apply(self, state: Faserip) -> None:
        track = self.track(state)
        track.condition, track.since, track.wakes_at, track.hurt_at = DYING, state.clock, None, None

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} is {'FADING' if self.mental else 'DYING'}"


class RankLost(Harm):
    """`rank` and `number` are where Endurance, or Psyche, fell to."""

    kind = "endurance_rank_lost"

    rank: str
    number: int

    def apply(self, state: Faserip) -> None:
        track = self.track(state)
        track.lowered, track.since, track.spared = self.number, state.clock, False

    def tell(self, names: Names) -> str:
        return f"{names[self.who]}'s {stamina(self.mental)} falls to {self.rank} ({self.number})"


class RankRegained(Relief):
    """`counted` is the time of rest that it used up."""

    kind = "endurance_rank_regained"

    rank: str
    number: int
    counted: int = 0

    def apply(self, state: Faserip) -> None:
        track = self.track(state)
        if track.lowered == 0:
            track.healing_since = state.clock  # Nothing heals at Shift 0, so that time does not count.
        whole = self.number >= state.heroes[self.who].traits[stamina(self.mental)]
        track.lowered = None if whole else self.number
        track.since += self.counted
        end_recovery(track)

    def tell(self, names: Names) -> str:
        return f"{names[self.who]}'s {stamina(self.mental)} returns to {self.rank} ({self.number})"


class HoldBought(Wound):
    kind = "hold_bought"

    def apply(self, state: Faserip) -> None:
        self.track(state).holds += 1


class HeldOn(Wound):
    kind = "held_on"
    told = "{who} holds on, and loses no rank this turn"

    def apply(self, state: Faserip) -> None:
        track = self.track(state)
        track.holds -= 1
        track.since = state.clock


class DyingStopped(Relief):
    """The `KnockedOut` that follows it changes the condition."""

    kind = "dying_stopped"
    in_scene = True
    parties = ("who", "helper")
    plain_sight = True

    helper: str = ""

    def tell(self, names: Names) -> str:
        thanks = f", thanks to {names[self.helper]}" if self.helper else ""
        return f"{names[self.who]} is no longer {'fading' if self.mental else 'dying'}{thanks}"


class Died(Harm):
    kind = "died"
    in_scene = True
    plain_sight = True

    def apply(self, state: Faserip) -> None:
        track = self.track(state)
        track.condition, track.points, track.lowered, track.holds, track.wakes_at = DEAD, 0, 0, 0, None

    def tell(self, names: Names) -> str:
        return names[self.who] + ("'s mind is GONE" if self.mental else " is DEAD")


class Revived(Relief):
    kind = "revived"
    in_scene = True
    plain_sight = True
    told = "{who} is brought back"


class WentInsane(Harm):
    kind = "went_insane"
    plain_sight = True
    told = "{who} is INSANE"

    def apply(self, state: Faserip) -> None:
        self.track(state).condition = INSANE


def end_recovery(track: Track) -> None:
    if track.lowered is None and not track.negative_lost:
        track.spared = False
