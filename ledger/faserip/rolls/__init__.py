"""Rolls on the Universal Table, what shifts them, and power stunts."""
