"""A table with a row for each character."""

import re
from typing import Any

from ledger.advice import advise, retry
from ledger.errors import Refusal
from ledger.faserip.importers.sheets import ABILITIES, Sheet, add_sheet, chosen
from ledger.faserip.importers.spelling import split_list
from ledger.importers import Format, Intake, Source
from ledger.importers.files.cells import plain, quoted
from ledger.importers.files.documents import literal
from ledger.importers.files.tables import Layout, Table, is_total
from ledger.names import listed

LAYOUT = Layout(
    {
        "name": ("name", "heroname", "charactername", "hero", "character", "codename"),
        **{ability: (ability, ability[0], ability[:3]) for ability in ABILITIES},
        "health": ("health", "h"),
        "karma": ("karma", "k"),
        "resources": ("resources", "res"),
        "popularity": ("popularity", "pop"),
        "powers": ("powers", "power"),
        "talents": ("talents", "talent"),
        "contacts": ("contacts", "contact"),
        "player": ("player", "playername", "playedby"),
    },
    lambda roles: sum(ability in roles for ability in ABILITIES) >= 5,
)


def recognises(source: Source) -> bool:
    table = source.table(LAYOUT)
    # A Markdown table without names is the middle of a stat block.
    return table is not None and ("name" in table.columns or not re.search(r"(?m)^ *\|", source.text))


def read(source: Source, intake: Intake) -> None:
    table = source.table(LAYOUT)
    assert table
    if missing := [ability for ability in ABILITIES if ability not in table.columns]:
        raise Refusal(
            f"It has no column for {listed(missing)}.",
            advise("Name one", retry(column=f"{missing[0]}=HEADER").labelled("Name the column")),
        )
    table.insist_on_one(*ABILITIES)
    intake.explain(f"Columns: {table.meanings()}")
    rows = [row for row in table.rows if not _is_total_or_units(table, row[1])]
    if not rows:
        raise Refusal("It has headers but no rows.", "Is it the right file or sheet?")
    rows = chosen(rows, lambda row: table.cell(row[1], "name"), source, intake)
    for number, cells in rows:
        with intake.row(f"row {number}") as row:
            add_sheet(row, _sheet(table, cells, intake), source.options)


def _is_total_or_units(table: Table, cells: list[str]) -> bool:
    """A total, or a row with nothing in the columns that matter but units."""
    said = [cell for role in table.columns for cell in table.cells(cells, role)]
    label = table.cell(cells, "name") or next(filter(None, cells))
    return is_total(label) or all(re.fullmatch(r"\([a-z ]*\)", cell) for cell in said)


def _sheet(table: Table, cells: list[str], intake: Intake) -> Sheet:
    table.check_width(cells)
    sheet = Sheet(intake.state, table.cell(cells, "name"), player=table.cell(cells, "player"))
    sheet.read_abilities({ability: table.cell(cells, ability) for ability in ABILITIES})
    for figure in ("health", "karma", "resources", "popularity"):
        sheet.read_figure(figure, table.cell(cells, figure))
    powers = _items(table.cell(cells, "powers"))
    if isinstance(powers, dict):
        for name, rank in powers.items():
            sheet.read_power(plain(name), plain(rank))
    else:
        for power in powers:
            sheet.read_power_line(plain(power))
    sheet.talents = [plain(it) for it in _items(table.cell(cells, "talents"))]
    sheet.contacts = [plain(it) for it in _items(table.cell(cells, "contacts"))]
    return sheet


def _items(cell: str) -> Any:
    if not cell.startswith(("[", "{")):
        return split_list(cell)
    if cell.startswith("[") and not re.search("['\"(]", cell):
        return split_list(cell.strip("[]"))
    value = literal(cell)
    if not isinstance(value, dict) and not all(isinstance(it, str) for it in value):
        raise Refusal(f"{quoted(cell)} is not a list of names")
    return sorted(value) if isinstance(value, set) else value


ROSTER = Format("Roster", recognises, read, "A roster needs the headers Name, F, A, S, E, R, I and P.")
