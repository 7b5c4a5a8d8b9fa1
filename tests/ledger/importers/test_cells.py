from datetime import datetime

import pytest

from ledger.errors import Malformed, Refusal
from ledger.importers.files import dates
from ledger.importers.files.cells import number_in, plain
from ledger.importers.files.documents import json_documents, literal

AMOUNTS = {
    20: [
        "20",
        "+20",
        "+ 20",
        "20.0",
        "20,00",
        "'+20",
        "=20",
        "20 Karma",
        "20 pts",
        "\uff12\uff10",
        "2e1",
        20.0,
    ],
    -20: ["-20", "(20)", "\u221220", "\u2013 20", "20-", "(20.0)", "(20 Karma)", -20],
    1000: ["1,000", "1.000", "1 000", "1\u00a0000", "1'000", "1,000.00", "1.000,00", "1.0E+03"],
    -1234567: ["(1,234,567)", "-1.234.567"],
    0: ["0", "-0", "0.00", "0.000"],
}
UNREADABLE = ["", "-", "ten", "20.5", "0.500", "1,0,0", "12,34", "1,000.500", "NaN", "inf", "#REF!", "~20",
              "20+5", "--20", "1e999", "9" * 5000, None, True, 1.5, float("nan"), [20]]  # fmt: skip


@pytest.mark.parametrize(("cell", "amount"), [(it, n) for n, cells in AMOUNTS.items() for it in cells])
def test_an_amount_is_read_however_it_is_spelled(cell, amount):
    assert number_in(cell) == amount


def test_nothing_unreadable_becomes_a_number():
    assert [cell for cell in UNREADABLE if number_in(cell) is not None] == []


def test_text_loses_control_characters_but_not_accents():
    assert plain(" \x1b[31mCafe\u0301\x1b[0m\tau\nlait\x00") == "Café au lait"


@pytest.mark.parametrize(
    "cell",
    ["2026-03-14", "2026/3/14", "14/03/2026", "3/14/26", "14.03.2026", "14 Mar 2026", "March 14th, 2026",
     "Sat, 14 March 2026", "14-Mar-26", "46095", "20260314", "2026-03-14T21:05:00.000Z", "2026. 3. 14.",
     "3/14/2026, 9:05:00\u202fPM", "2026年3月14日", "1773500000000"],
)  # fmt: skip
def test_a_date_is_read_however_it_is_spelled(cell):
    assert str(dates.moment(cell, dates.column_order([cell])).date()) == "2026-03-14"


@pytest.mark.parametrize("cell", ["14 Mar", "2026-02-30", "31/31/2026", "soon", "1/2/202", "9" * 50])
def test_what_is_not_a_date_is_refused(cell):
    with pytest.raises(Refusal, match="is not a date"):
        dates.moment(cell)


def test_one_plain_date_settles_its_column():
    assert dates.column_order(["3/4/2026", "3/14/2026"]) == "mdy"
    assert dates.column_order(["3/4/2026", "14/4/2026"]) == "dmy"


@pytest.mark.parametrize("cells", [["3/4/2026", "5/5/2026"], ["14/3/2026", "3/14/2026"]])
def test_day_and_month_are_never_guessed(cells):
    with pytest.raises(Refusal, match="date_format='dmy'"):
        dates.column_order(cells)


def test_afternoon_comes_after_morning():
    assert dates.moment("12/31/2024, 12:05:00 AM", "mdy") == datetime(2024, 12, 31, 0, 5)
    assert dates.moment("12/31/2024, 9:05:00 PM", "mdy") == datetime(2024, 12, 31, 21, 5)


def test_a_date_format_may_be_a_word_or_a_pattern():
    spellings = ("DMY", "DD/MM/YYYY", "%d.%m.%Y %H:%M", "day-first", "%m/%d/%y", "month-first", "YY-MM-DD")
    assert [dates.order_of(it) for it in spellings] == ["dmy"] * 4 + ["mdy"] * 2 + ["ymd"]
    with pytest.raises(Malformed):
        dates.order_of("iso")


def test_a_literal_is_parsed_and_never_evaluated(tmp_path):
    assert literal("{'Flight': 'Rm', 'Claws': 10}") == {"Flight": "Rm", "Claws": 10}
    with pytest.raises(Refusal, match="not a plain list"):
        literal(f"[open({str(tmp_path / 'made')!r}, 'w')]")
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("depth", [70, 5_000])
def test_deep_nesting_is_refused(depth):
    with pytest.raises(Refusal, match="64 levels"):
        json_documents("[" * depth + "]" * depth)
    with pytest.raises(Refusal, match=r"64 levels|not a plain list"):
        literal("[" * depth + "]" * depth)


def test_json_may_be_one_document_a_line_and_says_where_it_breaks():
    assert json_documents('{"a": 1}\n{"a": 2}\n') == [{"a": 1}, {"a": 2}]
    with pytest.raises(Refusal, match="line 2"):
        json_documents('{"a": 1}\n{"a": ')
