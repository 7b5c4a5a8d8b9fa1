"""The manual, served from the pages in docs/."""
