"""Stunts: a table of prices in the rules, and the effects that its rows can name."""
