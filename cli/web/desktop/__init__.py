"""The home page on the Judge's own computer, over files in folders."""
