"""What was read from a user's file, and how it differs from the ledger."""
