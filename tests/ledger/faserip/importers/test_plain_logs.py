import pytest

from tests.ledger.importers.files import SAMPLES

STATS = "F Gd A Rm S Ty E Ex R Gd I Ex P Gd"


def history(table, name="Ada"):
    lines = table(f"statement '{name}'")["lines"]
    return [(it["amount"], it["reason"]) for it in lines if it["cause"] == "history"]


def test_a_log_under_a_sheet_is_that_heros(empty):
    line = f"import '{SAMPLES / 'log-in-plain-lines.txt'}'"
    assert empty(line)["files"][0]["warnings"] == []
    sheet = empty("show Cobalt")
    assert [it["number"] for it in sheet["abilities"].values()] == [10, 30, 6, 20, 10, 20, 10]
    assert sheet["karma"]["earned"] == 115
    last = empty("statement Cobalt")["lines"][-1]
    assert (last["day"], last["session"], last["reason"]) == ("2026-03-21", 2, "caught the smugglers")
    assert empty(line)["added"] == 0


def test_each_log_goes_to_the_sheet_above_it(empty, saved):
    text = (
        f"Wren\n{STATS}\nKarma log:\n+5 dam\n\nTalents: Law\n\nTeal\n{STATS}\n\n## Karma history\n- bus +7\n"
    )
    empty(f"import {saved(text)}")
    assert (history(empty, "Wren"), history(empty, "Teal")) == ([(5, "dam")], [(7, "bus")])
    assert list(empty.show("Wren", "talents")) == ["Law"]


@pytest.mark.parametrize(
    ("line", "rows"),
    [
        ("2026-03-14: +50 saved 3 kids; -20 bribe", [(50, "saved 3 kids"), (-20, "bribe")]),
        ("- Session 2: found the lost dog +1,000", [(1000, "found the lost dog")]),
        (
            "March 14, 2026 - dam, bridge 30, spent 10 on a roll = 20",
            [(30, "dam, bridge"), (-10, "on a roll")],
        ),
        (
            "Session 3\n40 Karma for the rescue\n\u221215 broke a wall\nTotal: 25",
            [(40, "the rescue"), (-15, "broke a wall")],
        ),
    ],
)
def test_a_line_may_hold_several_amounts(heroes, saved, line, rows):
    path = saved(f"Karma log\n{line}\n")
    assert heroes(f"import {path} --character Ada")["files"][0]["warnings"] == []
    assert history(heroes) == rows
    assert heroes(f"statement Ada --against {path}")["differences"] == []


@pytest.mark.parametrize(
    "doubtful",
    ["bribe - 20", "rescue (20)", "found the lost dog 20", "beat 3 thugs", "+5 dam +6 bus", "dam 5 bus 6"],
)
def test_a_doubtful_amount_makes_a_bad_line(heroes, saved, doubtful):
    path = saved(f"Session 1: +90 dam\nSession 2: {doubtful}\n")
    heroes.refused(f"import {path} --character Ada", because="line 2:")


def test_a_wrong_total_and_prose_are_reported(heroes, saved):
    path = saved("Session 1: dam 10, bus 5 = 20\nWhat a night\nSession 2: +1 quip\n")
    file = heroes(f"import {path} --character Ada")["files"][0]
    assert file["warnings"] == [
        {"where": "line 1", "text": "the total is given as 20, but the amounts add up to 15"}
    ]
    assert file["unread"] == [{"where": "line 2", "text": "What a night"}]
