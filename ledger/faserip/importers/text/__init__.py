"""Sheets in free text or Markdown, in four steps: `lines`, `stats`, `blocks`, and the `body` of each in `sections`."""
