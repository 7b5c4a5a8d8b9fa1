"""The files that a FASERIP table brings. Sheets come before logs, which need their characters."""

from ledger.faserip.importers.foundry.actors import ACTORS
from ledger.faserip.importers.logs.exports import OWN_EXPORT
from ledger.faserip.importers.logs.karma_logs import KARMA_LOG, SHARED_LOG
from ledger.faserip.importers.logs.plain_logs import PLAIN_LOG, SHEET_WITH_LOG
from ledger.faserip.importers.records import JSON_SHEETS, YAML_SHEETS
from ledger.faserip.importers.rosters import ROSTER
from ledger.faserip.importers.stat_blocks import STAT_BLOCKS
from ledger.importers.notes import NOTES
from ledger.importers.notes.reading import opens_as_notes

FORMATS = (
    ACTORS,
    JSON_SHEETS,
    YAML_SHEETS,
    ROSTER,
    SHEET_WITH_LOG,
    STAT_BLOCKS._replace(
        recognises=lambda source: STAT_BLOCKS.recognises(source) and not opens_as_notes(source.text)
    ),
    OWN_EXPORT,
    KARMA_LOG,
    SHARED_LOG,
    NOTES,
    PLAIN_LOG,
)
