"""The `play` prompt."""
