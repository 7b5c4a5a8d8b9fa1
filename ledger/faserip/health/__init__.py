"""Damage, dying and recovery."""
