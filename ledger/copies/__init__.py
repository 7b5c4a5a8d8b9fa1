"""New campaigns made from old ones."""
