"""What a rule works with: the state, a decision, dice, accounts and settings."""
