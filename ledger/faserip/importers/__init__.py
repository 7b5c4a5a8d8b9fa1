"""The files that a FASERIP table brings. Sheets come before logs, which need their characters."""

from ledger.faserip.importers.foundry.actors import ACTORS
from ledger.faserip.importers.logs.exports import OWN_EXPORT
from ledger.faserip.importers.logs.karma_logs import KARMA_LOG, SHARED_LOG
from ledger.faserip.importers.logs.plain_logs import PLAIN_LOG, SHEET_WITH_LOG
from ledger.faserip.importers.records import JSON_SHEETS, YAML_SHEETS
from ledger.faserip.importers.rosters import ROSTER
from ledger.faserip.importers.stat_blocks import STAT_BLOCKS

FORMATS = (
    ACTORS,
    JSON_SHEETS,
    YAML_SHEETS,
    ROSTER,
    SHEET_WITH_LOG,
    STAT_BLOCKS,
    OWN_EXPORT,
    KARMA_LOG,
    SHARED_LOG,
    PLAIN_LOG,
)
