"""An export may gain a last column, a sheet, a heading or a file. It may not lose or move one."""

import csv
import io
import json
import re
import shutil

import pytest
from python_calamine import CalamineWorkbook

from tests.compatibility.released import SYSTEMS, frozen_campaign, released

pytestmark = pytest.mark.parametrize("system", SYSTEMS)


@pytest.fixture(autouse=True)
def frozen(table, system, tmp_path, monkeypatch):
    shutil.copy(frozen_campaign(system), table.path)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def layout(system):
    return json.loads(released(f"{system}.layouts.json"))


def csv_columns(table):
    return next(csv.reader(io.StringIO(table.text("export --format csv").removeprefix("\ufeff"))))


def xlsx_columns(table):
    table.text("export -o out.xlsx")
    with CalamineWorkbook.from_path("out.xlsx") as book:
        return {name: book.get_sheet_by_name(name).to_python()[0] for name in book.sheet_names}


def markdown_outline(table):
    """The headings, and the first row of each table."""
    return re.findall(r"^#.*|^\|.*(?=\n\|[-:|]+$)", table.text("export --format markdown"), re.MULTILINE)


def hledger_accounts(table):
    return sorted(set(re.findall(r"^ +([^;\s].*?)  ", table.text("export --format hledger"), re.MULTILINE)))


def site_files(table):
    table.text("export --format html -o site")
    site = table.path.parent / "site"
    return sorted(it.relative_to(site).as_posix() for it in site.rglob("*.html"))


def test_a_csv_keeps_its_columns_in_place(table, layout):
    assert csv_columns(table)[: len(layout["csv"])] == layout["csv"]


def test_a_workbook_keeps_its_sheets_and_their_columns_in_place(table, layout):
    sheets = xlsx_columns(table)
    assert list(sheets)[: len(layout["xlsx"])] == list(layout["xlsx"])
    assert {name: sheets[name][: len(it)] for name, it in layout["xlsx"].items()} == layout["xlsx"]


def test_markdown_keeps_its_headings_and_columns_in_order(table, layout):
    remaining = iter(markdown_outline(table))
    for line in layout["markdown"]:
        assert any(it.startswith(line) for it in remaining), f"{line} is gone or has moved"


def test_hledger_keeps_its_accounts(table, layout):
    assert set(layout["hledger"]) - set(hledger_accounts(table)) == set()


def test_a_site_keeps_the_names_of_its_pages(table, layout):
    assert set(layout["html"]) - set(site_files(table)) == set()
