"""A log that the whole table shares, with a column of amounts for each hero."""

import re
from dataclasses import replace

from ledger.errors import Refusal
from ledger.importers.files.cells import number_in, quoted
from ledger.importers.files.source import Options, Source
from ledger.importers.files.tables import FileTable, Layout
from ledger.importers.logs.headers import AMOUNTS, HINT, LOG
from ledger.importers.logs.lines import NOTHING, PlayerLog, read_log, unread_parts
from ledger.importers.report import Finding
from ledger.model.resolver import NameResolver
from ledger.model.state import CHARACTER

SHARED = Layout(
    {role: headers for role, headers in LOG.roles.items() if role not in (*AMOUNTS, "character")},
    lambda roles: bool({"date", "session", "reason"} & set(roles)),
)
_UNIT = re.compile(r"(?:['\u2019]s)?[ (]{1,3}(?:karma|points|xp)\)?$", re.IGNORECASE)


def shared_table(source: Source) -> FileTable | None:
    table = source.table(SHARED)
    return table if table and _of_numbers(table) else None


def _of_numbers(table: FileTable) -> list[int]:
    """The columns with a header and no role, whose cells are mostly numbers."""
    found = []
    for place in _free(table):
        cells = [cell for row in table.rows if (cell := row.at(place)) not in NOTHING][:200]
        if 2 * sum(number_in(cell) is not None for cell in cells) > len(cells):
            found.append(place)
    return found


def _free(table: FileTable) -> list[int]:
    used = {place for places in table.columns.values() for place in places}
    return [place for place, header in enumerate(table.header) if header and place not in used]


def read_shared(table: FileTable, options: Options, resolver: NameResolver) -> PlayerLog:
    """Each line has its hero's name. The table learns which columns hold amounts."""
    log, heroes, numeric = PlayerLog(), {}, _of_numbers(table)
    for place in _free(table):
        name = _UNIT.sub("", table.header[place])
        try:
            who = resolver.exactly(name, CHARACTER)
            if who or place in numeric:
                heroes[place] = resolver.state.name_of(who or resolver.find(name, CHARACTER))
        except Refusal as refusal:
            if not options.character:
                log.bad.append(Finding(f"column {quoted(table.header[place])}", refusal.summary))
    if not heroes:
        headers = ", ".join(quoted(table.header[place]) for place in numeric[:10])
        raise Refusal(
            f"It has no column of amounts, and none that is headed with a character's name: {headers}.",
            "If it has a column for each hero, add or import the heroes first.",
            HINT,
        )
    for place, name in heroes.items():
        columns = {**table.columns, "amount": [place]}
        columns.pop("balance", None)  # A total across the heroes is nobody's balance.
        rows = [row._replace(columns=columns) for row in table.rows if row.at(place) not in NOTHING]
        own = read_log(replace(table, columns=columns, rows=rows), options, table.rows)
        log.lines += [line._replace(character=name) for line in own.lines]
        log.bad += [Finding(where, f"for {name}, {text}") for where, text in own.bad]
        log.warnings += [Finding(where, f"for {name}, {text}") for where, text in own.warnings]
    table.columns["heroes"] = list(heroes)
    log.unread = unread_parts(table)
    return log
