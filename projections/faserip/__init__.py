"""What people read of a FASERIP campaign."""
