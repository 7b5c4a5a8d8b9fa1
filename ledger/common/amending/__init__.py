"""Entries about earlier entries: striking, correcting, hiding and skipping them."""
