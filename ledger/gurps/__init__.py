"""GURPS power stunts: combined powers, temporary enhancements and abilities at default."""
