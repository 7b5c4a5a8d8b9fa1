"""Buttons for any front end, and what pressing one sends."""
