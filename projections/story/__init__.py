"""The campaign as a story: an evening's recap."""
