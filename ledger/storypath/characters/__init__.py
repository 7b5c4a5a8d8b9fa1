"""Sheets, and what a character carries and suffers."""
