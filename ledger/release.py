"""The version numbers that are written into campaigns."""

RELEASE = "1.2.0"

# The stored format. Every release reads every earlier one.
FORMAT = 1

# Raise this when state, `apply` or an entry's tags change, so that old caches are dropped.
FOLD = 7

# These kept no drafts, so their entries leave none, also when a journal, a fork or a merge decides them again.
WITHOUT_DRAFTS = ("1.0.0", "1.1.0")
