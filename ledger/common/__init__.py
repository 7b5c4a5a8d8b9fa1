"""The verbs and events that every game system has."""
