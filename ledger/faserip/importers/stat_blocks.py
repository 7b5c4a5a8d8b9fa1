"""Characters written out as text or Markdown."""

import re

from ledger.faserip.importers.sheets import Sheet, chosen
from ledger.faserip.importers.text.blocks import blocks_of, runs
from ledger.faserip.importers.text.body import read_block
from ledger.faserip.importers.text.lines import lines_of
from ledger.faserip.importers.text.stats import with_stats
from ledger.importers import Format, Intake, Source, bring_sheet
from ledger.importers.logs.headers import LOG


def recognises(source: Source) -> bool:
    # The reasons in a log may well be "Fighting" and "Agility".
    log = source.table(LOG)
    if source.documents or (log and log.columns.keys() & {"reason", "date", "session"}):
        return False
    mentioned = re.search(r"(?i)fighting|faserip|\bf(?:ig)?\b|\bstats:", source.text)
    return bool(mentioned) and any(runs(with_stats(lines_of(source.text))))


def read(source: Source, intake: Intake) -> None:
    preamble, blocks = blocks_of(with_stats(lines_of(source.text)))
    for line in preamble:
        intake.not_read(line.text, line.where)
    for block in chosen(blocks, lambda block: block.name, intake):
        with intake.row(block.abilities[0].where) as row:
            bring_sheet(row, read_block(block, Sheet(intake.state)))


STAT_BLOCKS = Format("Stat block", recognises, read)
