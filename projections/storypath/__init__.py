"""What people read of a Storypath campaign."""
