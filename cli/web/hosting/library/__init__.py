"""The hosted campaigns: where they and their backups are kept, and each visitor's home page."""
