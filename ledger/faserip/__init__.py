"""FASERIP: a module for each topic of the rules. docs/faserip.md states them, under the numbers cited here."""
