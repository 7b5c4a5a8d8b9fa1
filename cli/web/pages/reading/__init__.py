"""The pages for reading: sheets, the log, the story, the replay and the reports."""
