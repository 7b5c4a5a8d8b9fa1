"""The command line: one grammar for the shell, the prompt, scripts and the page."""
