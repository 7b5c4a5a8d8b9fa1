"""FASERIP at the command line."""
