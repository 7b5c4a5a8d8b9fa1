"""Storypath, as Scion plays it: threshold successes, stunts, complex actions and combat."""
