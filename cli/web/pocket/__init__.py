"""The pocket sheet: one file for a player to keep while the Judge's computer is shut."""
