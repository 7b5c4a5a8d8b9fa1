"""Reconciling the books, deciding every command again, and what the Judge may want to weigh."""

from projections.audit.report import audit

__all__ = ["audit"]
