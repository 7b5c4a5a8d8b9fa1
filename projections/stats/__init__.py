"""The dice against their odds, and where Karma came from and went."""

from projections.stats.report import stats

__all__ = ["stats"]
