"""`host`: every campaign behind one address, for people who were invited."""
