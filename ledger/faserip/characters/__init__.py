"""Writing and editing sheets."""
