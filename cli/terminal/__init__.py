"""The terminal front end: the shell, scripts and the prompt."""
