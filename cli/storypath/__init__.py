"""The reports and the demo of a Storypath campaign."""
