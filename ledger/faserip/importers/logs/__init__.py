"""Files that become a character's history of Karma."""
