"""Combining powers."""
