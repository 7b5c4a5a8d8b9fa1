"""The tools that make, copy and check whole campaigns."""
