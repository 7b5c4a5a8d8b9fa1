"""The tools that read and write users' files."""
