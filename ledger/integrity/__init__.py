"""Checking a campaign, and reading what is intact of a damaged one."""
