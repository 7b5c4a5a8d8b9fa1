"""A log that the whole table shares, with a column of amounts for each hero."""

import re
from collections.abc import Callable
from dataclasses import replace

from ledger.errors import Refusal
from ledger.importers.doubts import Doubt, short_id
from ledger.importers.files.cells import number_in, quoted
from ledger.importers.files.source import Options, Source
from ledger.importers.files.tables import FileTable, Layout
from ledger.importers.logs.accounts import called
from ledger.importers.logs.headers import AMOUNTS, HINT, LOG
from ledger.importers.logs.lines import NOTHING, PlayerLog, read_log, unread_parts
from ledger.importers.report import Finding
from ledger.model.resolver import NameResolver
from ledger.model.state import CHARACTER
from ledger.names import key

SHARED = Layout(
    {role: headers for role, headers in LOG.roles.items() if role not in (*AMOUNTS, "character")},
    lambda roles: bool({"date", "session", "reason"} & set(roles)),
)
_UNIT = re.compile(r"(?:['\u2019]s)?[ (]{1,3}(?:karma|points|xp)\)?$", re.IGNORECASE)
# What a table writes under a hero who had no part in a row.
_NO_PART = (
    *NOTHING,
    "--",
    "n/a",
    "na",
    "none",
    "absent",
    "abs",
    "away",
    "out",
    "sick",
    "not here",
    "retired",
)


def shared_table(source: Source) -> FileTable | None:
    table = source.table(SHARED)
    return table if table and _of_numbers(table) else None


def _of_numbers(table: FileTable) -> list[int]:
    """The columns with a header and no role, whose cells are mostly numbers."""
    found = []
    for place in _free(table):
        cells = [cell for row in table.rows if _says(cell := row.at(place))][:200]
        if 2 * sum(number_in(cell) is not None for cell in cells) > len(cells):
            found.append(place)
    return found


def _says(cell: str) -> bool:
    return cell.lower().strip("().") not in _NO_PART


def _free(table: FileTable) -> list[int]:
    used = {place for places in table.columns.values() for place in places}
    return [place for place, header in enumerate(table.header) if header and place not in used]


def _played_by(player: str, resolver: NameResolver) -> str | None:
    """Their hero, if they have only ever had one."""
    roster = resolver.state.roster
    heroes = [who for who, it in roster.items() if it.player and key(it.player) == key(player)]
    return heroes[0] if len(heroes) == 1 else None


def read_shared(
    table: FileTable, options: Options, resolver: NameResolver, ask: Callable[[Doubt], str] = lambda doubt: ""
) -> PlayerLog:
    """Each line has its hero's name. The table learns which columns hold amounts."""
    log, heroes, numeric = PlayerLog(), {}, _of_numbers(table)
    strangers: dict[int, Finding] = {}
    for place in _free(table):
        name = _UNIT.sub("", table.header[place])
        try:
            who = called(name, resolver)
            if not who and place in numeric and (who := _played_by(name, resolver)):
                guess = f"it is guessed to be for {resolver.state.name_of(who)}, whom {name} plays"
                log.warnings.append(Finding(f"column {quoted(table.header[place])}", guess))
            if who or place in numeric:
                heroes[place] = resolver.state.name_of(who or resolver.find(name, CHARACTER))
        except Refusal as refusal:
            if not options.character:
                strangers[place] = Finding(f"column {quoted(table.header[place])}", refusal.summary)
    if not heroes:
        headers = ", ".join(quoted(table.header[place]) for place in numeric[:10])
        raise Refusal(
            f"It has no column of amounts, and none that is headed with a character's name: {headers}.",
            "If it has a column for each hero, add or import the heroes first.",
            HINT,
        )
    party = map(resolver.state.name_of, resolver.party())
    without = {short_id(name): name for name in party if name not in heroes.values()}
    for place, fault in strangers.items():
        whose = Doubt(
            short_id("column", fault.where), fault.where, "Whose Karma is it?", without, optional=True
        )
        if without and (answer := ask(whose)):
            heroes[place] = without[answer]
        else:
            log.bad.append(fault)
    for place, name in heroes.items():
        columns = {**table.columns, "amount": [place]}
        columns.pop("balance", None)  # A total across the heroes is nobody's balance.
        rows = [row._replace(columns=columns) for row in table.rows if _says(row.at(place))]
        own = read_log(replace(table, columns=columns, rows=rows), options, table.rows)
        log.lines += [line._replace(character=name) for line in own.lines]
        log.filled_down |= own.filled_down
        log.unsorted += own.unsorted
        log.bad += [Finding(where, f"for {name}, {text}") for where, text in own.bad]
        log.warnings += [Finding(where, f"for {name}, {text}") for where, text in own.warnings]
    table.columns["heroes"] = list(heroes)
    log.unread = unread_parts(table)
    return log
