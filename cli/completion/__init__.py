"""One completer, for the prompt and for bash, zsh and fish."""
