"""The user's own files: campaigns held open, their backups and merges, and who may act in each."""
