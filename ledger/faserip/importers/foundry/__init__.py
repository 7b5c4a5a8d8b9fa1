"""Actors exported from Foundry's FASERIP systems."""
