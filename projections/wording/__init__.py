"""Entries and figures in words, and finding an entry by its words."""
