"""Sheets in free text or Markdown, in four steps: `lines`, `stats`, `blocks`, and then the `body` of each."""
