"""Fights: who is in one, attacks, defenses and its end (F1-F9)."""
