"""Fights: their order, their rounds and their actions."""
