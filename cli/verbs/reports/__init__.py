"""The reports of every game system."""
