"""The one redaction. Every entry and every state that players see has been through it."""
