"""Effects that change Health at intervals: regeneration, poison, fire (H13).

A `Course` works out a stretch of time ahead, on a copy of the body's track. It goes from one tick that matters to
the next, and leaps over whole rounds once Health has begun to repeat itself, so a year costs what a day does.
"""

from collections import Counter
from collections.abc import Container, Mapping
from math import lcm
from typing import NamedTuple

from ledger.common.clock import DAY
from ledger.event import Event
from ledger.faserip.health.healing import (
    AWAKE,
    healing_pace,
    periods_of_healing,
    recovery_delay,
    recovery_due,
)
from ledger.faserip.health.wounds import HealthRegained, Wound, end_recovery
from ledger.faserip.state import AN_EFFECT, DEAD, Effect, Faserip, Hero, Track
from ledger.model.decision import Decision
from ledger.names import Names

# Only several effects whose intervals never fall into step need so many in one stretch.
MOST_STEPS = 100_000
# What stands for natural healing among the labels of effects.
_NATURE = ""


class EffectTicked(Wound):
    """What an effect did in a stretch of time. `points` are below 0 if it harms, and it last did `ago` seconds ago."""

    kind = "effect_ticked"
    touching = ("label as effect",)

    label: str
    points: int
    negative: int = 0
    ago: int = 0

    def apply(self, state: Faserip) -> None:
        track = self.track(state)
        track.points += self.points
        track.negative_lost -= self.negative
        if self.points < 0:
            track.healing_since = track.hurt_at = state.clock - self.ago
        end_recovery(track)

    def tell(self, names: Names) -> str:
        cause = f'"{self.label}"' if self.label else AN_EFFECT
        if self.points < 0:
            return f"{names[self.who]} loses {-self.points:,} Health to {cause}"
        amounts = {"Health": self.points, "negative Health": self.negative}
        regained = " and ".join(f"{amount:,} {what}" for what, amount in amounts.items() if amount)
        return f"{names[self.who]} regains {regained} from {cause}"

    def toned(self) -> str:
        return "bad" if self.points < 0 else "good"

    def without_features(self, unknown: Container[str]) -> Event:
        return self.model_copy(update={"label": ""})


def ticking(hero: Hero) -> list[Effect]:
    """Ruling: of the ticks at one moment, those that heal come first."""
    effects = (effect for effect in hero.effects.values() if effect.health and hero.body.condition != DEAD)
    return sorted(effects, key=lambda effect: effect.health < 0)


class _Mark(NamedTuple):
    """How a course stood at an earlier moment."""

    now: int
    points: Counter[str]


class Course:
    """One character's Health until `end`, or until a tick has `emptied` it. Nothing else may fall due before."""

    def __init__(self, state: Faserip, who: str, end: int) -> None:
        hero, body = state.heroes[who], state.heroes[who].body
        self.who, self.now, self.end = who, state.clock, end
        self.emptied = False
        self._effects, self._maximum, self._endurance = (
            ticking(hero),
            hero.maximum(),
            hero.current("Endurance"),
        )
        is_awake = hero.status in AWAKE
        self._pace = healing_pace(state, self._endurance if is_awake else 0)
        self._delay = recovery_delay(state) if is_awake else 0
        self._track = Track(
            body.points,
            body.negative_lost,
            healing_since=body.healing_since,
            hurt_at=body.hurt_at,
            recovered_on=body.recovered_on,
        )
        # By label: what each has done to Health and to negative Health, and when it last did harm.
        self._points: Counter[str] = Counter()
        self._negative: Counter[str] = Counter()
        self._harmed_at: dict[str, int] = {}
        self._marks: dict[tuple[int, int, int, bool], _Mark] = {}
        self._round = lcm(*(effect.every for effect in self._effects), DAY if self._may_recover() else 1)
        for _ in range(MOST_STEPS):
            if self.emptied or self.now == end:
                return
            self._step()
        raise state.refusal(
            who,
            "is under effects whose intervals take too long to fall into step.",
            "Let less time pass at once, or end one of them.",
        )

    def _may_recover(self) -> bool:
        """Harm that comes often enough keeps putting the day's recovery off."""
        return bool(self._delay) and all(it.every > self._delay for it in self._effects if it.health < 0)

    def _step(self) -> None:
        track = self._track
        self.now = self._next_moment()
        periods = periods_of_healing(track, self._maximum, self._pace, self.now)
        self._regain(_NATURE, periods * self._pace[0])
        track.healing_since += periods * self._pace[1]
        for effect in self._effects:
            if (self.now - effect.began) % effect.every == 0:
                self._tick(effect)
        # At the end, the recovery takes its turn among all else that falls due.
        if self.emptied or self.now == self.end:
            return
        if track.hurt_at == self.now:
            self._leap()
        elif recovery_due(track, self._delay) == self.now and self._is_short():
            self._regain(_NATURE, self._endurance)
            track.recovered_on = self.now // DAY

    def _is_short(self) -> bool:
        return self._track.points < self._maximum or self._track.negative_lost > 0

    def _next_moment(self) -> int:
        track, (points, seconds) = self._track, self._pace
        moments = [
            self.now + effect.every - (self.now - effect.began) % effect.every
            for effect in self._effects
            if (track.points if effect.health < 0 else self._is_short())
        ]
        if points and not track.points and self._is_short():
            moments.append(max(self.now + 1, track.healing_since + seconds))
        if (due := recovery_due(track, self._delay)) and due > self.now:
            moments.append(due)
        return min([self.end, *moments])

    def _tick(self, effect: Effect) -> None:
        track = self._track
        if effect.health > 0:
            self._regain(effect.label, effect.health)
        elif lost := min(track.points, -effect.health):
            track.points -= lost
            self._points[effect.label] -= lost
            self._harmed_at[effect.label] = track.healing_since = track.hurt_at = self.now
            self.emptied = not track.points

    def _regain(self, label: str, most: int) -> None:
        track = self._track
        points, negative = max(0, min(most, self._maximum - track.points)), min(most, track.negative_lost)
        track.points += points
        track.negative_lost -= negative
        self._points[label] += points
        self._negative[label] += negative

    def _leap(self) -> None:
        """Just after harm, these few numbers decide all that follows. If they have come round again, so will that."""
        track = self._track
        standing = (
            track.points,
            track.negative_lost,
            self.now % self._round,
            track.recovered_on == self.now // DAY,
        )
        if not (mark := self._marks.get(standing)):
            self._marks[standing] = _Mark(self.now, self._points.copy())
            return
        rounds = (self.end - 1 - self.now) // (self.now - mark.now)
        seconds = rounds * (self.now - mark.now)
        for label, points in self._points.items():
            self._points[label] += rounds * (points - mark.points[label])
        self._harmed_at = {label: at + seconds for label, at in self._harmed_at.items()}
        if self._may_recover() and track.recovered_on is not None and track.recovered_on >= mark.now // DAY:
            track.recovered_on += seconds // DAY
        self.now = track.healing_since = track.hurt_at = self.now + seconds
        self._marks.clear()

    def record(self, decision: Decision[Faserip]) -> None:
        """Emits what it came to, once the clock stands at its end."""
        who, track, body = self.who, self._track, decision.state.heroes[self.who].body
        # The latest harm is told last, since healing counts from it.
        for effect in sorted(self._effects, key=lambda effect: self._harmed_at.get(effect.label, 0)):
            label = effect.label
            points, negative = self._points[label], self._negative[label]
            if points or negative:
                ago = self.now - self._harmed_at.get(label, self.now)
                decision.emit(EffectTicked(who=who, label=label, points=points, negative=negative, ago=ago))
        points, negative = self._points[_NATURE], self._negative[_NATURE]
        if points or negative:
            counted = track.healing_since - body.healing_since
            daily = body.recovered_on != track.recovered_on == self.now // DAY
            decision.emit(
                HealthRegained(who=who, points=points, negative=negative, counted=counted, daily=daily)
            )


def plot_courses(state: Faserip, heroes: Mapping[str, Hero], end: int) -> tuple[int, dict[str, Course]]:
    """How far the clock gets before a tick empties someone's Health, and everyone's course up to there."""
    courses: dict[str, Course] = {}
    for who, hero in heroes.items():
        if ticking(hero):
            courses[who] = Course(state, who, end)
            end = courses[who].now
    return end, {who: it if it.now == end else Course(state, who, end) for who, it in courses.items()}
