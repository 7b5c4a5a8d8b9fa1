"""A file that is absurd, too large or only Foundry's to read is refused with the next step."""

import io
import mmap
import zipfile

import pytest
import xlsxwriter

from ledger.importers import limits
from ledger.importers.files import source
from tests.ledger.importers.files import ods, xlsx, zipped

DATABASE = {
    "CURRENT": b"MANIFEST-000002\n",
    "LOCK": b"",
    "LOG": b"2026/03/14-20:15:02.123456 7f3a Recovering log #3\n",
    "MANIFEST-000002": b"\x95\x7c\xb9\xc5\x22\x00\x01\x01\x1aleveldb.BytewiseComparator",
    "000003.log": b'\x01\x00\x00\x18!actors!aB3dE6gH9jK2mN5p\x40{"name":"Volt","F":1,"A":1}',
    "000005.ldb": b"\x00\x9a\xff packed \x00\x00\x57\xfb\x80\x8b\x24\x75\x47\xdb",
}


def saved(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    return f"'{tmp_path / 'file'}' --character Ada"


def test_foundrys_folder_of_actors_and_each_of_its_files_point_to_export_data(heroes, tmp_path):
    (folder := tmp_path / "world" / "data" / "actors").mkdir(parents=True)
    for name, data in DATABASE.items():
        (folder / name).write_bytes(data)
    (tmp_path / "world.zip").write_bytes(zipped({f"actors/{name}": data for name, data in DATABASE.items()}))
    for path in (folder, folder.parent, tmp_path / "world", tmp_path / "world.zip", *folder.iterdir()):
        heroes.refused(f"import '{path}'", because="Export Data")
    heroes.refused(f"import '{tmp_path}'", because="It is a folder")


@pytest.mark.parametrize("style", ["dd/mm/yyyy", "hh:mm", "[h]:mm:ss"])
@pytest.mark.parametrize("number", [2e9, -1e15, 1e300])
def test_an_absurd_date_or_duration_makes_only_its_row_bad(heroes, tmp_path, style, number):
    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate([["Amount", "Date"], [5], [7, "2026-03-14"]]):
            sheet.write_row(place, 0, row)
        sheet.write(1, 1, number, book.add_format({"num_format": style}))
    heroes.refused(f"import {saved(tmp_path, data.getvalue())}", because="row 2: ")
    assert heroes(f"import {saved(tmp_path, data.getvalue())} --skip-bad")["added"] == 1


def test_json_with_too_many_values_is_refused_unparsed(heroes, tmp_path):
    broken = b"[" + b"{}," * (limits.MOST_JSON_VALUES // 2)
    heroes.refused(f"import {saved(tmp_path, broken)}", because="limit of 3,000,000 values")


def test_a_text_that_a_workbook_repeats_counts_each_time(heroes, tmp_path):
    for book in (xlsx(Log=[["x" * 30_000] * 10] * 700), ods([["x" * 30_000]], repeats=7000)):
        assert zipfile.is_zipfile(io.BytesIO(book)) and len(book) < 100_000
        heroes.refused(f"import {saved(tmp_path, book)}", because="unpacks to more")


@pytest.mark.parametrize(
    ("module", "name", "error", "data"),
    [(source, "json_documents", MemoryError, b"{}"), (mmap, "mmap", OSError, xlsx(Log=[["Amount"], [1]]))],
    ids=["text", "workbook"],
)
def test_a_lack_of_memory_is_a_refusal(heroes, tmp_path, monkeypatch, module, name, error, data):
    def exhausted(*_):
        raise error

    monkeypatch.setattr(module, name, exhausted)
    heroes.refused(f"import {saved(tmp_path, data)}", because="too large for the memory")
