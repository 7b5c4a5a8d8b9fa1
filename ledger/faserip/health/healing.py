"""The pace of natural healing, and the day's one recovery (H7)."""

from ledger.common.clock import DAY, HOUR
from ledger.faserip.ranks import slug
from ledger.faserip.state import Faserip, Track

# The statuses in which one heals.
AWAKE = ("conscious", "insane")


def healing_pace(state: Faserip, number: int) -> tuple[int, int]:
    """So many points every so many seconds, at this Endurance."""
    rank = state.ladder.of(number)
    if state.word("health.healing") == "hourly" or not rank.place:
        return number if rank.place else 0, HOUR
    turns = state.rules.get(f"healing.{slug(rank.name)}") or max(
        1, state.number("health.pace") // rank.standard
    )
    return 1, turns * state.number("clock.turn")


def periods_of_healing(track: Track, maximum: int, pace: tuple[int, int], now: int) -> int:
    """How many have passed and are needed."""
    short, (points, seconds) = max(maximum - track.points, track.negative_lost), pace
    return min((now - track.healing_since) // seconds, -(-short // points)) if short > 0 and points else 0


def recovery_delay(state: Faserip) -> int:
    """The seconds from the last damage to the day's recovery, or 0 under rules without one."""
    return state.number("health.daily_recovery_turns") * state.number("clock.turn")


def recovery_due(track: Track, delay: int) -> int | None:
    if not delay or track.hurt_at is None:
        return None
    due = track.hurt_at + delay
    return None if due // DAY == track.recovered_on else due
