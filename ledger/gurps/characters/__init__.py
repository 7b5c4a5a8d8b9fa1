"""Sheets: attributes, powers, abilities, fatigue and points."""
