"""The verbs that use this computer's files, terminal or network."""
