"""Session notes in Markdown or plain text, which every game takes."""

from ledger.importers.importing import Format
from ledger.importers.notes.bringing import bring_notes
from ledger.importers.notes.reading import are_notes

NOTES = Format("Session notes", lambda source: not source.documents and are_notes(source.text), bring_notes)
