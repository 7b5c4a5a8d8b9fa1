"""What a crash leaves beside a campaign's file, and what a sync then delivers."""

import shutil
from pathlib import Path

from tests.store.places import award_many, connection_to
from tests.table import Table

_NEWER = "INSERT INTO stored_events SELECT * FROM ahead.stored_events LIMIT -1 OFFSET ?"


def other_laptop(table, awards, who="Bo"):
    """A plain copy in which play went on."""
    other = Table(Path(shutil.copy(table.path, table.path.with_name(f"{who}.copy"))))
    award_many(other, awards, who)
    return other


def leave_a_journal(table, awards=1):
    """A crash in the commit of awards to Ada, before the file changed. Returns the file as it would have become."""
    ahead, journal = other_laptop(table, awards, "Ada"), Path(f"{table.path}-journal")
    before, entries = table.path.read_bytes(), table("status")["entries"]
    with connection_to(table.path) as writer:
        writer.execute("ATTACH ? AS ahead", [str(ahead.path)])
        # Without syncs, a journal counts as complete from its first byte.
        writer.executescript("PRAGMA main.synchronous = OFF; BEGIN")
        writer.execute(_NEWER, [entries])
        # The first page changes at the commit. This has it in the journal by now.
        writer.execute(f"PRAGMA user_version = {writer.execute('PRAGMA user_version').fetchone()[0]}")
        left = journal.read_bytes()
        writer.commit()
    after = table.path.read_bytes()
    table.path.write_bytes(before)
    journal.write_bytes(left)
    return after


def leave_a_log(table, awards=1):
    """As a release before 1.2.0 crashed: awards to Ada were acknowledged, and are only in the write-ahead log."""
    ahead, entries = other_laptop(table, awards, "Ada"), table("status")["entries"]
    with connection_to(table.path) as writer:
        writer.execute("PRAGMA journal_mode = WAL")
        writer.execute("ATTACH ? AS ahead", [str(ahead.path)])
        writer.execute(_NEWER, [entries])
        left = {path: path.read_bytes() for path in table.path.parent.glob(f"{table.path.name}*")}
    for path, content in left.items():
        path.write_bytes(content)
