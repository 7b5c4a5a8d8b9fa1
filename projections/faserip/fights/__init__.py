"""A fight as people read it."""
