"""Characters written out as text or Markdown."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from ledger.faserip.importers.sheets import Sheet, chosen
from ledger.faserip.importers.text.blocks import Block, blocks_of, runs
from ledger.faserip.importers.text.body import read_block
from ledger.faserip.importers.text.lines import lines_of
from ledger.faserip.importers.text.stats import with_stats
from ledger.importers import Finding, Format, Intake, Source, bring_sheet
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
    raw = source.text.split("\n")
    starts = [line.number for block in blocks for line in block.lines]
    ends = dict(pairwise([*starts, len(raw) + 1]))

    def as_written(block: Block) -> Iterator[Finding]:
        for line in block.lines:
            yield Finding(line.where, "\n".join(raw[line.number - 1 : ends[line.number] - 1]))

    for block in chosen(blocks, lambda block: block.name, intake):
        with intake.row(block.abilities[0].where) as row:
            bring_sheet(row, read_block(block, Sheet(intake.state, source=partial(as_written, block))))


STAT_BLOCKS = Format("Stat block", recognises, read)
