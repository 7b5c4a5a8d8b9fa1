"""The reports and the demo of a GURPS campaign."""
