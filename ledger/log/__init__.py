"""The stored entries: reading them, appending to them, and folding them to a state."""
