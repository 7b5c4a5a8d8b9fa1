"""GURPS sheets, links and stunt histories."""
