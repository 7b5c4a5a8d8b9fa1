"""A table with a row for each character."""

import re
from functools import partial
from typing import Any

from ledger.advice import advise, retry
from ledger.errors import Refusal
from ledger.faserip.importers.sheets import ABILITIES, FieldReader, Sheet, chosen
from ledger.faserip.importers.sheets.labels import LABELS, LISTS, role_of
from ledger.faserip.importers.sheets.values import is_blank
from ledger.faserip.importers.text.stats import seven_ranks
from ledger.importers import Finding, Format, Intake, Source, bring_sheet
from ledger.importers.files.cells import quoted
from ledger.importers.files.documents import literal
from ledger.importers.files.tables import FileTable, Layout, TableRow, heading, is_total
from ledger.names import listed

_BOLD = re.compile(r"\*\*([^*]+)\*\*")
LAYOUT = Layout(
    # "ranks" is one cell that holds all seven.
    LABELS | {"ranks": ("faserip", "stats", "abilities", "faseripstats")},
    lambda roles: sum(it in roles for it in ABILITIES) >= 5 or ("ranks" in roles and len(roles) > 1),
)


def recognises(source: Source) -> bool:
    if not (table := source.table(LAYOUT)):
        return False
    if _in_one_cell(table):
        return any(seven_ranks(row.cell("ranks")) for row in table.rows[:50] if len(row.cells) > 1)
    if "name" in table.columns or "codename" in table.columns:
        return True
    # Without names, a table in Markdown, or one with words around it, is the middle of a stat block.
    in_words = any(len(row.cells) == 1 for row in table.above + table.rows)
    in_text = in_words or re.search(r"(?m)^ *\|", source.text)
    return not in_text or (len(table.rows) > 2 and all(len(row.cells) > 6 for row in table.rows))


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
    rows = [row for row in table.rows if not (_is_total_or_units(row) or len(row.cells) == 1)]
    intake.report.unread += [row.as_finding() for row in (*table.above, *filter(_is_remark, table.rows))]
    if not rows:
        raise Refusal("It has headers but no rows.", "Is it the right file or sheet?")
    roles = _roles(table, rows, intake)
    rows = [row._replace(cells=[_BOLD.sub(r"\1", cell) for cell in row.cells]) for row in rows]
    for row in chosen(rows, _name, intake):
        with intake.row(row.where) as incoming:
            table.check_width(row)
            sheet = Sheet(intake.state, source=partial(_cells, table.header, row))
            bring_sheet(incoming, _sheet(table, roles, row, FieldReader(sheet)))


def _cells(header: list[str], row: TableRow) -> list[Finding]:
    filled = ((place, label, cell) for place, label in enumerate(header) if (cell := row.at(place)))
    return [Finding(f"column {at + 1}", f"{label}: {cell}".lstrip(": ")) for at, label, cell in filled]


def _in_one_cell(table: FileTable) -> bool:
    return "ranks" in table.columns and sum(it in table.columns for it in ABILITIES) < 5


def _name(row: TableRow) -> str:
    return row.cell("codename") or row.cell("name")


def _is_total_or_units(row: TableRow) -> bool:
    """A total, or a row with nothing in the columns that matter but units."""
    label = _name(row) or next(filter(None, row.cells))
    return is_total(label) or all(re.fullmatch(r"\([a-z ]*\)", cell) for cell in row.every(*row.columns))


def _is_remark(row: TableRow) -> bool:
    """A line of text below the table, or a row that has words only in columns without a role."""
    return len(row.cells) == 1 or not row.every(*row.columns)


def _roles(table: FileTable, rows: list[TableRow], intake: Intake) -> dict[int, str]:
    """The role of each column that says something. One that has none is reported once, not for every row."""
    roles = {place: role for role, places in table.columns.items() for place in places}
    # Of "Hero" and "Name", the first is the name that the character goes by.
    if len(names := table.columns.get("name", [])) > 1 and "codename" not in table.columns:
        roles |= {place: "codename" for place in names if table.header[place].lower() == "hero"}
    ignored = {role for role, header in intake.options.columns.items() if not header}
    for place, header in enumerate(table.header):
        filled = [row.at(place) for row in rows if not is_blank(row.at(place))]
        numbering = header.lower() in ("", "#", "no", "no.") and all(map(str.isdecimal, filled))
        if place in roles or not filled or numbering or role_of(header) in {"harmless", *ignored}:
            continue
        roles[place] = "prose"
        if role_of(header) != "prose" and heading(header) != "status":
            intake.not_read(f"{quoted(header)}, whose cells go into the descriptions", f"column {place + 1}")
    return dict(sorted(roles.items()))


def _sheet(table: FileTable, roles: dict[int, str], row: TableRow, reader: FieldReader) -> Sheet:
    for place, role in roles.items():
        cell, where = row.at(place), f"column {place + 1}"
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
    return value


ROSTER = Format("Roster", recognises, read, "A roster needs the headers Name, F, A, S, E, R, I and P.")
