"""Scripts that write the generated files, which the tests hold to be current."""
