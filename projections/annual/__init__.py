"""Looking back over a span of sessions, an adventure or a year."""
