"""A player's own log of gains and spending."""
