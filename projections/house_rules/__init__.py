"""A table's house rules as sentences, and the recipes that write them."""
