"""A table with a row for each character."""

import re
from collections.abc import Collection
from typing import Any

from ledger.advice import advise, retry
from ledger.errors import Refusal
from ledger.faserip.importers.sheets import ABILITIES, FieldReader, Sheet, add_sheet, chosen
from ledger.faserip.importers.sheets.labels import LABELS, LISTS, role_of
from ledger.faserip.importers.sheets.values import is_blank
from ledger.faserip.importers.text.stats import seven_ranks
from ledger.importers import Format, Intake, Source
from ledger.importers.files.cells import quoted
from ledger.importers.files.documents import literal
from ledger.importers.files.tables import FileTable, Layout, is_total
from ledger.names import listed

_BOLD = re.compile(r"\*\*([^*]+)\*\*")
LAYOUT = Layout(
    # "ranks" is one cell that holds all seven.
    LABELS | {"ranks": ("faserip", "stats", "abilities", "faseripstats")},
    lambda roles: sum(it in roles for it in ABILITIES) >= 5 or ("ranks" in roles and len(roles) > 1),
)


def _is_named(roles: Collection[str]) -> bool:
    return "name" in roles or "codename" in roles


def recognises(source: Source) -> bool:
    if not (table := source.table(LAYOUT)):
        return False
    if _in_one_cell(table):
        return any(seven_ranks(table.cell(cells, "ranks")) for _, cells in table.rows[:50] if len(cells) > 1)
    if _is_named(table.columns):
        return True
    # Without names, a table in Markdown, or one with words around it, is the middle of a stat block.
    in_text = re.search(r"(?m)^ *\|", source.text) or any(
        len(cells) == 1 for _, cells in table.above + table.rows
    )
    return not in_text or (len(table.rows) > 2 and all(len(cells) > 6 for _, cells in table.rows))


def read(source: Source, intake: Intake) -> None:
    table = source.table(LAYOUT)
    assert table
    if not _in_one_cell(table) and (missing := [it for it in ABILITIES if it not in table.columns]):
        raise Refusal(
            f"It has no column for {listed(missing)}.",
            advise("Name one", retry(column=f"{missing[0]}=HEADER").labelled("Name the column")),
        )
    table.insist_on_one(*ABILITIES)
    intake.explain(f"Columns: {table.meanings()}")
    rows = [row for row in table.rows if not (_is_total_or_units(table, row[1]) or len(row[1]) == 1)]
    for number, cells in [*table.above, *(row for row in table.rows if _is_remark(table, row[1]))]:
        intake.not_read(", ".join(filter(None, cells)), f"row {number}")
    if not rows:
        raise Refusal("It has headers but no rows.", "Is it the right file or sheet?")
    roles = _roles(table, [cells for _, cells in rows], source, intake)
    rows = [(number, [_BOLD.sub(r"\1", cell) for cell in cells]) for number, cells in rows]
    for number, cells in chosen(rows, lambda row: _name(table, row[1]), source, intake):
        with intake.row(f"row {number}") as row:
            table.check_width(cells)
            add_sheet(row, _sheet(table, roles, cells, FieldReader(Sheet(intake.state))), source.options)


def _in_one_cell(table: FileTable) -> bool:
    return "ranks" in table.columns and sum(it in table.columns for it in ABILITIES) < 5


def _name(table: FileTable, cells: list[str]) -> str:
    return table.cell(cells, "codename") or table.cell(cells, "name")


def _is_total_or_units(table: FileTable, cells: list[str]) -> bool:
    """A total, or a row with nothing in the columns that matter but units."""
    said = [cell for role in table.columns for cell in table.cells(cells, role)]
    label = _name(table, cells) or next(filter(None, cells))
    return is_total(label) or all(re.fullmatch(r"\([a-z ]*\)", cell) for cell in said)


def _is_remark(table: FileTable, cells: list[str]) -> bool:
    """A line of text below the table, or a row that has words only in columns without a role."""
    return len(cells) == 1 or not any(table.cells(cells, role) for role in table.columns)


def _roles(table: FileTable, rows: list[list[str]], source: Source, intake: Intake) -> dict[int, str]:
    """The role of each column that says something. One that has none is reported once, not for every row."""
    roles = {place: role for role, places in table.columns.items() for place in places}
    # Of "Hero" and "Name", the first is the name that the character goes by.
    if len(names := table.columns.get("name", [])) > 1 and "codename" not in table.columns:
        roles |= {place: "codename" for place in names if table.header[place].lower() == "hero"}
    ignored = {role for role, header in source.options.columns.items() if not header}
    for place, header in enumerate(table.header):
        filled = [cells[place] for cells in rows if place < len(cells) and not is_blank(cells[place])]
        numbering = header.lower() in ("", "#", "no", "no.") and all(map(str.isdecimal, filled))
        if place in roles or not filled or numbering or role_of(header) in {"harmless", *ignored}:
            continue
        roles[place] = "prose"
        if role_of(header) != "prose":
            intake.not_read(f"{quoted(header)}, whose cells go into the descriptions", f"column {place + 1}")
    return dict(sorted(roles.items()))


def _sheet(table: FileTable, roles: dict[int, str], cells: list[str], reader: FieldReader) -> Sheet:
    for place, role in roles.items():
        cell, where = cells[place] if place < len(cells) else "", f"column {place + 1}"
        label = table.header[place] or f"Column {place + 1}"
        if role != "ranks":
            reader.take(label, _items(cell) if role in LISTS else cell, where, role)
        elif not _in_one_cell(table):
            reader.take(label, cell, where, "prose")
        elif ranks := seven_ranks(cell):
            for ability, rank in ranks.items():
                reader.take(ability, rank, where)
        else:
            raise Refusal(f"{quoted(cell)} is not seven ranks")
    return reader.finish()


def _items(cell: str) -> Any:
    if not cell.startswith(("[", "{")):
        return re.sub(r"(?i)<br ?/?>", "\n", cell)
    if cell.startswith("[") and not re.search("['\"(]", cell):
        return cell.strip("[]")
    value = literal(cell)
    if not isinstance(value, dict) and not all(isinstance(it, str | dict) for it in value):
        raise Refusal(f"{quoted(cell)} is not a list of names")
    return sorted(value) if isinstance(value, set) else value


ROSTER = Format("Roster", recognises, read, "A roster needs the headers Name, F, A, S, E, R, I and P.")
