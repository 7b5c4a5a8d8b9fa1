"""How the tools read and write users' files."""
