"""A log as people really save it reads the same as a clean one."""

import io
import zipfile
from datetime import date

import pytest

from ledger.errors import Refusal
from ledger.importers import Options, Source, limits
from ledger.importers.logs.accounts import in_date_order, oldest_first, slips
from ledger.importers.logs.headers import LOG
from ledger.importers.logs.lines import read_log
from tests.ledger.importers.files import ods, xlsx, zipped

CLEAN = "Date,Reason,Amount\n2026-03-14,Saved the café,1200\n2026-03-21,Stunt,-100\n"
MEANT = [("2026-03-14", "Saved the café", 1200), ("2026-03-21", "Stunt", -100)]
CELLS = [
    ["Ada's Karma"],
    [None],
    ["Date", "Reason", "Amount"],
    [date(2026, 3, 14), "Saved the café", 1200],
    [date(2026, 3, 21), "Stunt", -100],
    ["Total", None, 1100],
]
FORMS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces": CLEAN.replace(",", " , "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "code fence": f"```csv\n{CLEAN}```\n",
    "markdown": "| " + CLEAN.replace(",", " | ").replace("\n", " |\n|---|---|---|\n| "),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")},
    "headers": " KARMA (pts) ,description,real_date\n1200,Saved the café,2026-03-14\n-100,Stunt,2026-03-21\n",
    "title, gaps, total": "Karma, Ada's\n\n" + CLEAN.replace("1200\n", "1200\n,,\n \n") + ',TOTAL:,"1,100"\n',
    "bare total": CLEAN + ",,1100\n",
    "total on top": CLEAN.replace("Amount\n", "Amount\n,Total,1100\n"),
    "title with roles": "Hero:,Ada,Karma:,50\n" + CLEAN,
    "units": CLEAN.replace("Amount\n", "Amount\n,,(points)\n"),
    "repeated header": CLEAN.replace("1200\n", "1200\nDate,Reason,Amount\n"),
    "thousands and brackets": CLEAN.replace("1200", '"+1,200"').replace("-100", "(100)"),
    "european": "Date;Notes;+/-\n14.03.2026;Saved the café;1.200\n21.03.2026;Stunt;\u2212100,0\n",
    "two columns": "Date,Event,Earned,Spent,Karma\n"
    "3/14/26,Saved the café,1200,0,1200\n3/21/26,Stunt,-,100,1100\n,,,,1100",
    "unsigned": "Date,Type,Reason,Points\n2026-03-14,Gain,Saved the café,1200\n2026-03-21,Spent,Stunt,100\n",
    "unquoted date": "Date,Reason,Amount\nMar 14, 2026,Saved the café,1200\nMar 21, 2026,Stunt,-100\n",
    "msh-faserip": "Real Date,Game Date,Amount,Event Type,Description\n"
    '"3/21/2026","Day 9",-100,"Power Stunt","Stunt"\n"3/14/2026","",1200,"Rescue","Saved the\ncafé"\n',
    "its predecessor": "Date,Amount,Description\n"
    '3/14/2026, 9:05:00 PM,1200,"Saved the café"\n3/21/2026, 9:05:00\u202fPM,-100,"Stunt"\n',
    "xlsx": xlsx(Karma=CELLS, Notes=[["Buy dice"]]),
    "ods": ods(CELLS),
}


def read(data, **options):
    source = Source("log", data.encode() if isinstance(data, str) else data, Options(**options))
    table = source.table(LOG)
    assert table
    return read_log(table, source.options)


def meaning(log):
    return [(line.day, line.reason, line.amount) for line in in_date_order(oldest_first(log.lines))]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(form):
    log = read(FORMS[form])
    assert (meaning(log), log.bad, log.warnings) == (MEANT, [], [])


def test_every_bad_row_has_its_number_and_cause():
    log = read(
        "Title\nDate,Amount,Reason\n2026-03-14,ten,a\n\n2026-03-14,,b\nsoon,5,c\n2026-03-14,1,000,d\n,9999999,e"
    )
    assert log.lines == []
    causes = {3: '"ten"', 5: "missing", 6: '"soon"', 7: "4 cells", 8: "limit"}
    assert [bad.where for bad in log.bad] == [f"row {number}" for number in causes]
    assert all(cause in bad.text for cause, bad in zip(causes.values(), log.bad, strict=True))


def test_a_workbook_numbers_rows_as_the_screen_does_and_a_fraction_is_not_thousands():
    log = read(xlsx(Log={4: ["Reason", "Amount"], 6: ["a", 1.125]}))
    assert (log.lines, log.bad[0].where) == ([], "row 7")


def test_a_stray_quote_cannot_swallow_rows():
    for text in ('Reason,Amount\n"a,1\nb,2\n', 'Reason,Amount\n"a,1\nb,2\n"c",3\n'):
        with pytest.raises(Refusal, match="Row 2 has a quote"):
            read(text)


def test_a_reason_that_begins_with_total_is_a_row():
    assert len(read("Reason,Amount\nDam,5\nTotal Recall stunt,-5\n").lines) == 2


def test_a_wrong_total_is_a_warning():
    assert "1,000, but the rows add up to 1,100" in read(CLEAN + "Total,,1000\n").warnings[0].text


def test_a_row_that_gains_and_spends_is_two_movements():
    log = read("Session,Notes,Gained,Spent,Lost\nSession 3,Docks,50,20,5\n")
    assert [(it.session, it.amount, it.lost) for it in log.lines] == [
        (3, 50, False),
        (3, -20, False),
        (3, -5, True),
    ]


def test_an_opening_row_may_have_only_a_balance():
    log = read("Reason,Amount,Balance\nStarting Karma,,36\nDam,10,46\n")
    assert [line.amount for line in log.lines] == [36, 10]


@pytest.mark.parametrize("last", [30, 35])
def test_a_slip_is_reported_once_with_its_gap(last):
    log = read(f"Reason,Amount,Balance\na,10,10\nb,10,25\nc,10,{last}\n")
    assert [str(it) for it in slips(log.lines)] == ["row 3: the balance is 25 but should be 20, a gap of +5"]


def test_a_running_balance_shows_that_an_undated_log_runs_newest_first():
    log = read("Reason,Amount,Balance\nc,-5,25\nb,20,30\na,10,10\n")
    assert [line.reason for line in oldest_first(log.lines)] == ["a", "b", "c"]


def test_rows_are_sorted_only_if_all_have_dates():
    rows = "Date,Reason,Amount\n2026-01-01,a,1\n2026-01-03,c,1\n2026-01-02,b,1\n"
    assert [reason for _, reason, _ in meaning(read(rows))] == ["a", "b", "c"]
    assert [reason for _, reason, _ in meaning(read(rows + ",d,1\n"))] == ["a", "c", "b", "d"]


def test_column_settles_which_is_the_amount():
    text = "Reason,Karma,Points\na,1,2\n"
    with pytest.raises(Refusal, match="column='amount="):
        read(text)
    assert [read(text, columns={"amount": it}).lines[0].amount for it in ("karma", "3")] == [1, 2]


def test_sheet_settles_which_is_the_log():
    book = xlsx(Ada=[["Reason", "Amount"], ["a", 1]], Bo=[["Reason", "Amount"], ["b", 2]])
    with pytest.raises(Refusal, match="which sheet is meant"):
        read(book)
    assert read(book, sheet="bo").lines == read(book, character="Bo").lines != read(book, sheet="1").lines


def test_encoding_settles_what_the_bytes_mean():
    data = "Reason,Amount\nЃиѓи,1\n".encode("cp1251")
    with pytest.raises(Refusal, match="name its encoding"):
        read(data)
    assert read(data, encoding="cp1251").lines[0].reason == "Ѓиѓи"


@pytest.mark.parametrize(
    ("limit", "data", "words"),
    [
        ("LARGEST_FILE", CLEAN, "larger than the limit"),
        ("MOST_ROWS", CLEAN, "limit of 2 rows"),
        ("MOST_COLUMNS", CLEAN, "limit of 2 columns"),
        ("LARGEST_UNPACKED", FORMS["xlsx"], "unpacks to more"),
    ],
    ids=["size", "rows", "columns", "unpacked"],
)
def test_a_file_past_a_limit_is_refused(monkeypatch, limit, data, words):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(Refusal, match=words):
        read(data)


def test_a_small_workbook_with_a_vast_sheet_is_refused_before_it_is_read():
    for book in (xlsx(Log={0: ["Reason", "Amount"], 1_000_000: ["x"]}), ods([["x"]], repeats=10**9)):
        with pytest.raises(Refusal, match="250,000 rows"):
            read(book)


def test_a_sheet_that_claims_to_be_empty_does_not_slip_past_the_limits():
    forged = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(FORMS["xlsx"])) as book, zipfile.ZipFile(forged, "w") as archive:
        for name in book.namelist():
            archive.writestr(name, book.read(name), zipfile.ZIP_DEFLATED)
        sheet = archive.getinfo("xl/worksheets/sheet1.xml")
        sheet.file_size = sheet.CRC = 0
    with pytest.raises(Refusal, match="not a readable"):
        read(forged.getvalue())


def test_a_damaged_workbook_is_refused():
    for book in (FORMS["xlsx"][:900], zipped({"letter.xml": "<a/>"})):
        with pytest.raises(Refusal, match="not a readable"):
            read(book)


def test_a_total_is_never_taken_for_a_row():
    assert [it.amount for it in read("Reason,Amount\na,ten\nb,5\n,15\n").lines] == [5]
    assert read("Reason,Amount\na,ten\nTotal,10\n").lines == []
    assert read("Reason,Amount\na,10\nb,5\n,16\n").bad[0].where == "row 4"


def test_a_doubtful_total_is_left_out_with_a_warning():
    log = read(CLEAN + "2026-04-01,Total so far,1100\n")
    assert (meaning(log), log.warnings[0].where) == (MEANT, "row 4")
    assert len(read(CLEAN + "2026-04-01,Restored the balance,1100\n").lines) == 3
