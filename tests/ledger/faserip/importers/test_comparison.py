import pytest


@pytest.fixture
def played(heroes):
    heroes.script("""
        session start --date 2026-03-14
        award Ada 50 "saved the dam"
        award Ada 30 "stopped the heist"
        roll Ada agility --karma 10 --dice 90
        session end
        session start --date 2026-03-21
        spend Ada 20 "bribe"
        award Ada 5 "patrol"
    """)
    return heroes


def differences(table, path, more=""):
    found = table(f"statement Ada --against {path} {more}")["differences"]
    return [(it["kind"], it["row"], it["entry"], it["log"], it["ledger"]) for it in found]


def test_a_true_log_agrees_in_its_own_words_with_or_without_luck(played, saved):
    text = "Notes,Karma\nDam!,50\nheist,30\nbribed a guard,(20)\nwalked about,5\n"
    assert differences(played, saved(text)) == differences(played, saved(text + "dodge,-10\n")) == []
    assert "No differences" in played.text(f"statement Ada --against {saved(text)}")


def test_wrong_missing_and_extra_rows_are_listed(played, saved):
    path = saved("Session,Reason,Amount\n1,Saved the dam,55\n1,heist,30\n1,heist,30\n2,bribe,-20\n")
    assert differences(played, path) == [
        ("amount", 2, 5, 55, 50),
        ("only-in-log", 4, None, 30, None),
        ("only-in-ledger", None, 11, None, 5),
    ]
    assert differences(played, path, "--session 2") == [("only-in-ledger", None, 11, None, 5)]
    assert "3 differences" in played.text(f"statement Ada --against {path}")


def test_a_difference_names_its_row_in_an_export_and_its_line_in_a_text(played, saved):
    exported = played.text("export --format csv").replace(",30,", ",35,")
    assert differences(played, saved(exported)) == [("amount", 7, 6, 35, 30)]
    written = "+50 saved the dam\n+35 stopped the heist\n-20 bribe\n+5 patrol\n"
    assert differences(played, saved(written)) == [("amount", 2, 6, 35, 30)]


def test_an_imported_log_agrees_with_itself(heroes, saved):
    path = saved("Hero,Reason,Gained,Spent\nAda,Dam,50,20\nBo,Dam,7,\nAda,Nothing,0,\n")
    heroes(f"import {path}")
    assert differences(heroes, path) == []


def test_an_unreadable_row_is_named(played, saved):
    path = saved("Reason,Amount\nDam,lots\n")
    assert "Not compared, row 2" in played.text(f"statement Ada --against {path}")
