"""Earning Karma, pooling it, and what it buys."""
